//! A Pod that waits for the scheduler: why no Node takes it, and what to do next.

use super::capacity::DriverSlots;
use super::changes::Change;
use super::finding::{Finding, Wait};
use super::{Examination, doubts, gaps};
use crate::advice::{Fix, counted};
use crate::command::{Command, Names};
use crate::kinds::Kind;
use crate::messages::{Reason, refusals};
use crate::pod::{Explanation, Outcome};
use crate::step::Step;
use import::progress;
use import::snapshot::inference::PER_POD_LABELS;
use model::cluster::{Name, Node, Pod, PodSpec};
use model::scheduler::{Decision, NodeInfo, Snapshot};

/// Each run of the scheduler visits every Pod and Node. So that the whole list takes linear time,
/// the runs stop after this many visits, and the other Pods are explained by their own status.
const VISITS: usize = 75_000;
const FEWEST_RUNS: usize = 5;

/// What would help a Pod that no Node takes, and all that are like it.
#[derive(Default)]
struct Remedies {
    /// Where its disks tie it to, in a sentence.
    whereabouts: Option<String>,
    changes: Vec<Change>,
}

impl Examination<'_> {
    pub(crate) fn unscheduled(&self, pods: &[&Pod]) -> Vec<Finding> {
        let size = self.snapshot.cluster.pods.len() + self.snapshot.nodes.len();
        let budget = (VISITS / size.max(1)).max(FEWEST_RUNS);
        let mut runs: Vec<(Explanation, Remedies)> = Vec::new();
        let mut all = Vec::new();
        for (index, pod) in pods.iter().enumerate() {
            let earlier = runs.iter().find(|(run, _)| self.are_alike(pod, run.pod));
            all.push(match earlier {
                Some((explanation, remedies)) => self.told(pod, explanation, remedies),
                None if runs.len() >= budget => self.as_recorded(pod).doubted(self.not_tried(pod)),
                None => {
                    progress::report(format_args!(
                        "Scheduling Pod {} of {}",
                        index + 1,
                        pods.len()
                    ));
                    let explanation = self.explanation(pod);
                    let remedies = self.remedies(&explanation);
                    let (explanation, remedies) = runs.push_mut((explanation, remedies));
                    self.told(pod, explanation, remedies)
                }
            });
        }
        all
    }

    fn not_tried(&self, pod: &Pod) -> Vec<String> {
        let devices = pod
            .spec
            .claims_devices
            .then(|| doubts(&Snapshot { nodes: Vec::new(), ..self.snapshot }, pod));
        let untried = self.inventory.about(pod).refusal.is_none().then(|| {
            "Too many different Pods wait for each to be tried. Explain this one alone to have \
             every Node tried."
                .into()
        });
        devices.into_iter().flatten().chain(untried).collect()
    }

    /// Whether the scheduler can't tell the two apart, as with most replicas.
    fn are_alike(&self, a: &Pod, b: &Pod) -> bool {
        fn labels(pod: &Pod) -> impl Iterator<Item = &(Name, Name)> {
            pod.labels.0.iter().filter(|(key, _)| !PER_POD_LABELS.contains(&&**key))
        }
        let cluster = self.snapshot.cluster;
        let unused_disk = |name: &Name| {
            let claim = cluster.claims.get_in(&a.namespace, name)?;
            let volume = cluster.volumes.get(claim.volume_name.as_ref()?)?;
            let is_plain =
                !(claim.lost || claim.deleting || claim.bind_pending || volume.multi_attach);
            let is_unused = !cluster.attachments.is_empty()
                && cluster.attachments.within(&volume.name).is_empty();
            (is_plain && is_unused).then_some((
                &volume.driver,
                &volume.node_affinity,
                &volume.labels,
                &claim.wants,
            ))
        };
        let same_disk = |(x, y): (&Name, &Name)| {
            x == y || unused_disk(x).is_some_and(|x| Some(x) == unused_disk(y))
        };
        (&a.namespace, &a.owner, a.spec.claims.len())
            == (&b.namespace, &b.owner, b.spec.claims.len())
            && labels(a).eq(labels(b))
            && a.spec.claims.iter().zip(&b.spec.claims).all(same_disk)
            && *a.spec == PodSpec { claims: a.spec.claims.clone(), ..(*b.spec).clone() }
    }

    fn remedies(&self, explanation: &Explanation) -> Remedies {
        let Outcome::Decided(Decision { outcome: Err(_), .. }) = explanation.outcome else {
            return Remedies::default();
        };
        let pod = explanation.pod;
        let mut changes = self.changes(pod, explanation.doubts == 0);
        let (whereabouts, add_a_node) = self.whereabouts(pod).unzip();
        changes.extend(add_a_node.flatten().map(Change::from));
        if changes.is_empty() {
            changes.extend(self.too_many_disks(pod).map(Change::from));
        }
        Remedies { whereabouts, changes }
    }

    pub(super) fn slots_if_empty(&self, node: &Node, pod: &Pod) -> Vec<DriverSlots> {
        self.slots(&NodeInfo { node, pods: Vec::new(), attachments: Vec::new() }, Some(pod))
    }

    /// No wait and no move helps a Pod that would pass the limit of an empty Node.
    fn too_many_disks(&self, pod: &Pod) -> Option<Fix> {
        let beyond = |info: &NodeInfo| {
            let slots =
                self.slots_if_empty(info.node, pod).into_iter().find(DriverSlots::exceeded)?;
            Some((slots.limit?, slots.new))
        };
        let all: Option<Vec<_>> = self.snapshot.nodes.iter().map(beyond).collect();
        let (limit, needed) = all?.into_iter().max()?;
        Some(Fix::new(format!(
            "Give it fewer claims, or use machines with a higher limit. It alone needs {}, and no \
             Node has more than {limit}.",
            counted(needed as usize, "slot")
        )))
    }

    pub(super) fn judged(&self, explanation: &Explanation) -> Finding {
        self.told(explanation.pod, explanation, &self.remedies(explanation))
    }

    fn told(&self, pod: &Pod, explanation: &Explanation, remedies: &Remedies) -> Finding {
        let (about, cluster) = (self.inventory.about(pod), self.snapshot.cluster);
        let doubts = explanation.caveats[..explanation.doubts].iter().cloned();
        // Without these, the model would only find that they are missing.
        let lacks_claims = !pod.spec.claims.is_empty() && cluster.claims.is_empty();
        if cluster.nodes.is_empty() || lacks_claims && about.refusal.is_some() {
            return self.as_recorded(pod).doubted(doubts);
        }
        let finding = match &explanation.outcome {
            Outcome::Decided(Decision { outcome: Err(message), .. }) => {
                let fixes = remedies.changes.iter().map(|change| self.fitted(change, pod));
                let mut finding = self.refused(pod, message, fixes.collect());
                finding
                    .cause
                    .extend(remedies.whereabouts.iter().flat_map(|sentence| [" ", sentence]));
                finding
            }
            _ => {
                let cause = match about.refusal {
                    Some(_) => {
                        "The scheduler refused it, but it fits by this snapshot. Something has \
                         changed since, or is not modelled."
                    }
                    None => "It fits by this snapshot, and the scheduler has not placed it yet.",
                };
                let finding = self
                    .waiting_for_claim(pod, true)
                    .unwrap_or_else(|| self.look_again(pod, cause));
                Finding { message: about.refusal.clone(), ..finding }
            }
        };
        finding.doubted(doubts)
    }

    fn look_again(&self, pod: &Pod, cause: &str) -> Finding {
        let next = Fix::new(
            "Look again. If it still waits, read its events, and check that the scheduler runs.",
        )
        .by(Command::DESCRIBE_POD, &Names::of(pod));
        Finding::new(pod, Wait::Scheduler, cause.into(), next)
            .shown_in(self.story(pod, Step::NO_NODE))
    }

    /// By the real scheduler's last message, with no run of the model.
    fn as_recorded(&self, pod: &Pod) -> Finding {
        let Some(message) = &self.inventory.about(pod).refusal else {
            let cause = "It has no Node, and its status doesn't say why.";
            let finding =
                self.waiting_for_claim(pod, false).unwrap_or_else(|| self.look_again(pod, cause));
            return finding.doubted(self.snapshot.nodes.is_empty().then(|| gaps::NODES.sentence()));
        };
        let mut finding = self.refused(pod, message, Vec::new());
        finding.caveats.push(
            "This is the real scheduler's last message, and the Pod was not tried on each Node."
                .into(),
        );
        finding
    }

    /// With no confirmed change to offer, the advice is that for the commonest reason.
    fn refused(&self, pod: &Pod, message: &str, changes: Vec<Fix>) -> Finding {
        let about = self.about(pod);
        let mut reasons = refusals(message);
        let pinned = Kind::general("scheduler/Pinned");
        let is_pin = |reason: &Reason| about.pinned && reason.kind.name == pinned.name;
        reasons.sort_by_key(|reason| (is_pin(reason), std::cmp::Reverse(reason.nodes)));
        let guide =
            reasons.first().map_or(Kind::general("FailedScheduling"), |it| it.kind).guide(&about);
        reasons.retain(|reason| !is_pin(reason));
        let lead = if about.pinned {
            "It is pinned to one Node, which doesn't take it."
        } else {
            "No Node takes it."
        };
        let cause = format!("{lead}{}", tally(&reasons));
        let finding = match (self.waiting_for_claim(pod, false), pod.nominated_node) {
            (Some(finding), _) => finding,
            (None, Some(node)) => {
                let cause = format!(
                    "{cause} But the scheduler has nominated {node} for it, and is making room \
                     there."
                );
                let guide = Kind::general("scheduler/Preempting").guide(&about);
                let doubt = "This answer leaves out preemption, so it does not say which Pods are its victims.";
                Finding::guided(pod, Wait::Scheduler, cause, guide).doubted([doubt.into()])
            }
            (None, None) if changes.is_empty() => {
                Finding::guided(pod, Wait::Scheduler, cause, guide)
            }
            (None, None) => {
                let mut changes = changes.into_iter();
                let finding =
                    Finding::new(pod, Wait::Scheduler, cause, changes.next().unwrap_or_default());
                Finding { story: guide.story, ..finding.or(changes) }
            }
        };
        Finding { message: Some(message.into()), ..finding }
    }
}

/// A sentence for each title, as several taints are several reasons.
fn tally(reasons: &[Reason]) -> String {
    let mut titles: Vec<(&str, usize)> = Vec::new();
    for reason in reasons {
        let title = if reason.kind.name == "unknown" { &reason.text } else { reason.kind.title };
        let nodes = reason.nodes.unwrap_or(0) as usize;
        match titles.iter_mut().find(|(known, _)| *known == title) {
            Some((_, sum)) => *sum += nodes,
            None => titles.push((title, nodes)),
        }
    }
    let sentence = |(title, nodes)| match nodes {
        0 => format!(" {title}."),
        _ => format!(" {title} ({}).", counted(nodes, "Node")),
    };
    titles.into_iter().map(sentence).collect()
}

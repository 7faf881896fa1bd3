//! A Pod that waits for the scheduler: why no Node takes it, and what to do next.

use super::capacity::DriverSlots;
use super::finding::{Finding, Wait, kubectl};
use super::{Examination, doubts};
use crate::cluster::{Name, Pod, PodSpec};
use crate::explain::advice::{Fix, Step, counted, word};
use crate::explain::messages::{Guide, Kind, Messages, Reason};
use crate::explain::order::Order;
use crate::explain::pod::{Explanation, Outcome};
use crate::explain::progress;
use crate::scheduler::{Decision, NodeInfo};

/// Each run of the scheduler visits every Pod. Once the runs have made this many visits, a Pod
/// that carries the real scheduler's message is explained from that.
const POD_VISITS: usize = 75_000;
const FEWEST_RUNS: usize = 5;

/// Labels that differ between the replicas of one controller.
const PER_POD_LABELS: [&str; 3] = [
    "statefulset.kubernetes.io/pod-name",
    "apps.kubernetes.io/pod-index",
    "batch.kubernetes.io/job-completion-index",
];

impl Examination<'_> {
    pub(super) fn unscheduled(&self, pods: &[&Pod]) -> Vec<Finding> {
        let budget = (POD_VISITS / self.snapshot.cluster.pods.len().max(1)).max(FEWEST_RUNS);
        let mut runs: Vec<(&Pod, Explanation, Vec<Fix>)> = Vec::new();
        let mut all = Vec::new();
        for (index, pod) in pods.iter().enumerate() {
            let earlier = runs.iter().position(|(other, ..)| self.are_alike(pod, other));
            let recorded = self.inventory.about(pod).refusal.as_ref();
            if let Some(message) = recorded.filter(|_| earlier.is_none() && runs.len() >= budget) {
                all.push(self.as_recorded(pod, message));
                continue;
            }
            if earlier.is_none() {
                progress::report(format_args!("Scheduling Pod {} of {}", index + 1, pods.len()));
                let explanation = Explanation::within(&self.snapshot, pod);
                let changes = self.changes_for(&explanation);
                runs.push((pod, explanation, changes));
            }
            let (_, explanation, changes) = &runs[earlier.unwrap_or(runs.len() - 1)];
            all.push(self.told(pod, explanation, changes.clone()));
        }
        all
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

    fn changes_for(&self, explanation: &Explanation) -> Vec<Fix> {
        match &explanation.outcome {
            Outcome::Decided(Decision { outcome: Err(_), .. }) => {
                let mut changes = self.changes(explanation.pod, explanation.doubts == 0);
                if changes.is_empty() {
                    changes.extend(self.too_many_disks(explanation.pod));
                }
                changes
            }
            _ => Vec::new(),
        }
    }

    /// No wait and no move helps a Pod that would pass the limit of an empty Node.
    fn too_many_disks(&self, pod: &Pod) -> Option<Fix> {
        let beyond = |info: &NodeInfo| {
            let empty = NodeInfo { node: info.node, pods: Vec::new(), attachments: Vec::new() };
            let slots = self.slots(&empty, Some(pod)).into_iter().find(DriverSlots::exceeded)?;
            Some((slots.limit?, slots.new))
        };
        let all: Option<Vec<_>> = self.snapshot.nodes.iter().map(beyond).collect();
        let (limit, needed) = all?.into_iter().max()?;
        Some(Fix::new(format!(
            "Give it fewer claims, or use machines with a higher limit. It alone needs {}, and no Node has more than {limit}.",
            counted(needed as usize, "slot")
        )))
    }

    pub(super) fn judged(&self, pod: &Pod, explanation: &Explanation) -> Finding {
        self.told(pod, explanation, self.changes_for(explanation))
    }

    fn told(&self, pod: &Pod, explanation: &Explanation, changes: Vec<Fix>) -> Finding {
        let about = self.inventory.about(pod);
        let mut finding = match &explanation.outcome {
            Outcome::Decided(Decision { outcome: Err(message), .. }) => {
                refused(pod, message, changes)
            }
            _ => {
                let next = Fix::new("Look again. If it still waits, read its events, and check that the scheduler runs.")
                    .by(kubectl("describe", pod));
                let cause = match about.refusal {
                    Some(_) => {
                        "The scheduler refused it, but it fits by this snapshot. Something has changed since, or is not modelled."
                    }
                    None => "It fits by this snapshot, and the scheduler has not placed it yet.",
                };
                let message = about.refusal.as_deref().map(String::from);
                Finding {
                    message,
                    story: Some(Step::NO_NODE),
                    ..Finding::new(pod, Wait::Scheduler, cause.into(), next)
                }
            }
        };
        finding.caveats.extend(about.nominated.as_ref().map(|node| {
            format!("The scheduler has nominated {node} for it, and may be evicting Pods there.")
        }));
        finding.doubted(explanation.caveats[..explanation.doubts].iter().cloned())
    }

    fn as_recorded(&self, pod: &Pod, message: &str) -> Finding {
        let mut finding = refused(pod, message, Vec::new());
        finding.caveats.push(
            "This is the real scheduler's last message. Explain this Pod alone to have every Node tried.".into(),
        );
        let devices = pod.spec.claims_devices.then(|| doubts(&self.snapshot, pod));
        finding.doubted(devices.unwrap_or_default())
    }
}

/// With no confirmed change to offer, the advice is that for the commonest reason.
fn refused(pod: &Pod, message: &str, changes: Vec<Fix>) -> Finding {
    let mut reasons = Messages::read(message).reasons;
    reasons.order_by(|reason| std::cmp::Reverse(reason.nodes));
    let commonest = reasons.first();
    let general = commonest.filter(|_| changes.is_empty()).map(|reason| general_fixes(pod, reason));
    let mut fixes = general.unwrap_or(changes).into_iter();
    let cause = format!("No Node takes it.{}", tally(&reasons));
    Finding {
        message: Some(message.into()),
        story: commonest.and_then(|reason| reason.guide.story),
        ..Finding::new(pod, Wait::Scheduler, cause, fixes.next().unwrap_or_default()).or(fixes)
    }
}

/// A sentence for each title, as several taints are several reasons.
fn tally(reasons: &[Reason]) -> String {
    let mut titles: Vec<(&str, usize)> = Vec::new();
    for reason in reasons {
        let title = if reason.kind == Kind::Unknown { &reason.text } else { reason.guide.title };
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

fn general_fixes(pod: &Pod, reason: &Reason) -> Vec<Fix> {
    let mut fixes = Guide::of(reason.kind).fixes;
    if pod.spec.claims.is_empty() {
        return fixes;
    }
    let claims = format!("kubectl describe pvc --namespace={}", word(&pod.namespace));
    match reason.kind {
        Kind::UnboundPvc | Kind::PvcNotFound | Kind::NoPvToBind => fixes[0].command = Some(claims),
        Kind::Unknown => {
            let look =
                "Look at its claims. One that is deleted, lost or not its own has to be made anew.";
            fixes[0] = Fix::new(look).by(claims);
        }
        _ => {}
    }
    fixes
}

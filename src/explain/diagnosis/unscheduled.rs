//! A Pod that waits for the scheduler: every filter that each Node fails, and who holds the slots.

use std::collections::BTreeMap;

use serde_derive::Serialize;

use super::capacity::DriverSlots;
use super::finding::{Finding, Wait, kubectl};
use super::{Examination, doubts};
use crate::cluster::*;
use crate::explain::advice::{Fix, Step, counted, some_of, word};
use crate::explain::messages::{Kind, Messages};
use crate::explain::order::Order;
use crate::explain::pod::{Explanation, Outcome, full_name};
use crate::explain::progress;
use crate::scheduler::{
    Check, DEFAULT_PROFILE, Decision, NodeInfo, NotQueued, PreFilter, Refusal, Snapshot, Verdict,
};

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

#[derive(Serialize)]
pub struct NodeVerdict {
    pub node: String,
    /// Every one, in the scheduler's order. Its message has only the first.
    pub failures: Vec<Failed>,
    /// Of the drivers whose limit the Pod would pass.
    pub slots: Vec<DriverSlots>,
    /// The command's JSON has these under `scores`.
    #[serde(skip)]
    pub scores: Vec<(&'static str, i64)>,
}

#[derive(Serialize)]
pub struct Failed {
    pub filter: &'static str,
    pub reasons: Vec<String>,
    /// The numbers or names behind the reasons.
    pub detail: Option<String>,
}

/// All the filters, where the scheduler would stop at a Node's first failure or a rejection.
pub(super) struct Checks<'a>(Vec<(&'static str, Check<'a>)>);

impl<'a> Checks<'a> {
    pub fn new(snapshot: &'a Snapshot<'a>, pod: &'a Pod) -> Self {
        let checks = DEFAULT_PROFILE.filters.iter().filter_map(|filter| {
            let check: Check = match (filter.pre_filter)(snapshot, pod) {
                PreFilter::Skip => return None,
                PreFilter::Check(check) => check,
                PreFilter::Reject(reason) => {
                    Box::new(move |_| Some(Refusal::unresolvable(&reason)))
                }
            };
            Some((filter.name, check))
        });
        Self(checks.collect())
    }

    pub fn failures(&self, info: &NodeInfo) -> Vec<Failed> {
        let mut all: Vec<Failed> = Vec::new();
        for (filter, check) in &self.0 {
            let reasons = check(info).map(|refusal| refusal.reasons).unwrap_or_default();
            // Two filters can reject a missing claim, and two checks share a filter's name.
            if !reasons.is_empty()
                && all.iter().all(|f| f.reasons != reasons && f.filter != *filter)
            {
                all.push(Failed { filter, reasons, detail: None });
            }
        }
        all
    }

    pub fn passes(&self, filter: &str, info: &NodeInfo) -> bool {
        self.0.iter().all(|(name, check)| *name != filter || check(info).is_none())
    }
}

pub(super) fn verdict(explanation: &Explanation) -> String {
    let (pod, subject) = (explanation.pod, full_name(explanation.pod));
    let decision = match &explanation.outcome {
        Outcome::Decided(decision) => decision,
        Outcome::NotQueued(NotQueued::Bound) => {
            let node = pod.node_name.as_deref().unwrap_or_default();
            return format!(
                "{subject} is already bound to {node}, so it is not waiting for the scheduler."
            );
        }
        Outcome::NotQueued(_) => {
            return format!("{subject} is not in the default scheduler's queue.");
        }
    };
    let feasible = || decision.verdicts.iter().filter(|verdict| verdict.refused.is_none());
    let best = feasible().map(Verdict::total).max();
    let release = format!("on Kubernetes {}, {subject}", explanation.version.name);
    match (&decision.outcome, feasible().filter(|verdict| Some(verdict.total()) == best).count()) {
        (Ok(node), 1) => format!("By this snapshot, {release} goes to {node}."),
        (Ok(node), tied) => format!(
            "By this snapshot, {release} goes to any of the {tied} best Nodes, such as {node}."
        ),
        (Err(_), _) => format!("By this snapshot, {release} fits no Node."),
    }
}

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

    pub(super) fn verdicts(&self, pod: &Pod, decision: &Decision) -> Vec<NodeVerdict> {
        let checks = Checks::new(&self.snapshot, pod);
        let judge = |(info, verdict): (&NodeInfo, &Verdict)| {
            let (mut failures, mut slots) = (checks.failures(info), Vec::new());
            if failures.iter().any(|failed| failed.filter == "NodeVolumeLimits") {
                slots = self.slots(info, Some(pod));
                slots.retain(DriverSlots::exceeded);
            }
            failures
                .iter_mut()
                .for_each(|failed| failed.detail = detail(failed.filter, info, pod, &slots));
            NodeVerdict {
                node: info.node.name.to_string(),
                failures,
                slots,
                scores: verdict.scores.clone(),
            }
        };
        let mut all: Vec<_> =
            self.snapshot.nodes.iter().zip(&decision.verdicts).map(judge).collect();
        all.order_by(|node| {
            (node.failures.len(), -node.scores.iter().map(|(_, points)| points).sum::<i64>())
        });
        all
    }
}

fn refused(pod: &Pod, message: &str, changes: Vec<Fix>) -> Finding {
    let mut reasons = Messages::read(message).reasons;
    reasons.order_by(|reason| std::cmp::Reverse(reason.nodes));
    let mut tally = BTreeMap::new();
    for reason in &reasons {
        let title = if reason.kind == Kind::Unknown { &reason.text } else { reason.guide.title };
        let first = tally.len();
        tally.entry(title).or_insert((first, 0)).1 += reason.nodes.unwrap_or(0) as usize;
    }
    let mut tally = Vec::from_iter(tally);
    tally.order_by(|(_, (first, _))| *first);
    let part = |(title, (_, nodes)): &(&str, (usize, usize))| match nodes {
        0 => format!(" {title}."),
        _ => format!(" {title} ({}).", counted(*nodes, "Node")),
    };
    let cause = format!("No Node takes it.{}", tally.iter().map(part).collect::<String>());
    let guide = reasons.first().map(|reason| &reason.guide);
    let claims = format!("kubectl describe pvc --namespace={}", word(&pod.namespace));
    let general = reasons.first().filter(|_| changes.is_empty()).map(|reason| {
        let mut fixes = reason.guide.fixes.clone();
        if reason.kind == Kind::Unknown && !pod.spec.claims.is_empty() {
            fixes[0] = Fix::new(
                "Look at its claims. One that is deleted, lost or not its own has to be made anew.",
            );
        }
        if matches!(
            reason.kind,
            Kind::Unknown | Kind::UnboundPvc | Kind::PvcNotFound | Kind::NoPvToBind
        ) {
            fixes[0].command = Some(claims).filter(|_| !pod.spec.claims.is_empty());
        }
        fixes
    });
    let mut fixes = general.unwrap_or(changes).into_iter();
    let finding =
        Finding::new(pod, Wait::Scheduler, cause, fixes.next().unwrap_or_default()).or(fixes);
    Finding { message: Some(message.into()), story: guide.and_then(|guide| guide.story), ..finding }
}

/// The taints that keep the Pod off, less the one that only mirrors a cordon.
pub(super) fn barring<'a>(node: &'a Node, pod: &Pod) -> Vec<&'a Taint> {
    let mirrors = |taint: &Taint| node.unschedulable && *taint.key == *UNSCHEDULABLE;
    let bars = |taint: &&Taint| taint.effect != Effect::PreferNoSchedule && !pod.tolerates(taint);
    node.taints.iter().filter(bars).filter(|taint| !mirrors(taint)).collect()
}

pub(super) fn spelled(taint: &Taint) -> String {
    let equals = if taint.value.is_empty() { "" } else { "=" };
    format!("{}{equals}{}:{:?}", taint.key, taint.value, taint.effect)
}

/// Each resource of which the Node has too little left, with how much that is.
pub(super) fn shortages<'a>(info: &NodeInfo, pod: &'a Pod) -> Vec<(&'a Name, i64, i64)> {
    let left =
        |name: &str| info.node.allocatable.get(name).saturating_sub(info.requested(name)).max(0);
    let all = pod.spec.requests.0.iter().map(|(name, wanted)| (name, *wanted, left(name)));
    all.filter(|(_, wanted, left)| wanted > left).collect()
}

/// As a manifest would have it, rounded down.
pub(super) fn amount(resource: &str, amount: i64) -> String {
    match resource {
        CPU if amount % 1000 == 0 => (amount / 1000).to_string(),
        CPU => format!("{amount}m"),
        _ if amount >= MIB && amount % (1024 * MIB) == 0 => format!("{}Gi", amount / (1024 * MIB)),
        _ if amount >= MIB => format!("{}Mi", amount / MIB),
        _ => amount.to_string(),
    }
}

fn detail(filter: &str, info: &NodeInfo, pod: &Pod, slots: &[DriverSlots]) -> Option<String> {
    let parts: Vec<_> = match filter {
        "TaintToleration" => barring(info.node, pod).into_iter().map(spelled).collect(),
        "NodeResourcesFit" => (shortages(info, pod).into_iter())
            .map(|(name, wanted, left)| {
                format!("{name} {} wanted, {} left", amount(name, wanted), amount(name, left))
            })
            .collect(),
        "NodeVolumeLimits" => (slots.iter())
            .map(|s| format!("{} held + {} new > {}", s.held, s.new, s.limit.unwrap_or_default()))
            .collect(),
        _ => Vec::new(),
    };
    (!parts.is_empty()).then(|| some_of(parts))
}

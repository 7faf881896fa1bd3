//! What the default scheduler makes of one Pod of a snapshot.

use model::cluster::{Cluster, Pod, Version};
use model::phrases::excerpt;
use model::scheduler::{DEFAULT_PROFILE, Decision, NotQueued, Snapshot, Verdict};
use serde_json::{Map, Value, json};

use super::advice::some_of;
use super::diagnosis::doubts;

/// Past this many feasible Nodes, the real scheduler stops looking.
const ALL_TRIED_UP_TO: usize = 100;

pub struct Explanation<'a> {
    pub pod: &'a Pod,
    pub version: &'static Version,
    pub outcome: Outcome,
    /// Why the real scheduler might answer otherwise.
    pub caveats: Vec<String>,
    /// How many of those, from the first, put the verdict itself in doubt.
    pub(super) doubts: usize,
}

pub enum Outcome {
    NotQueued(NotQueued),
    Decided(Decision),
}

impl<'a> Explanation<'a> {
    /// `name` is `NAMESPACE/NAME`, or a name that only one Pod has.
    pub fn of(cluster: &'a Cluster, name: &str, version: &'static Version) -> Result<Self, String> {
        Ok(Self::within(&Snapshot::new(cluster, version), find(cluster, name)?))
    }

    pub(super) fn within(snapshot: &Snapshot, pod: &'a Pod) -> Self {
        let version = snapshot.version;
        if let Some(reason) = NotQueued::of(pod) {
            let outcome = Outcome::NotQueued(reason);
            let caveats = match reason {
                NotQueued::OtherScheduler => doubts(snapshot, pod),
                _ => Vec::new(),
            };
            return Self { pod, version, outcome, doubts: caveats.len(), caveats };
        }
        let (decision, mut all) = (snapshot.schedule(&DEFAULT_PROFILE, pod), doubts(snapshot, pod));
        let doubts = all.len();
        all.extend(caveats(snapshot, pod, &decision));
        Self { pod, version, outcome: Outcome::Decided(decision), caveats: all, doubts }
    }

    /// In one sentence.
    pub(super) fn verdict(&self) -> String {
        let (pod, subject) = (self.pod, full_name(self.pod));
        let decision = match &self.outcome {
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
        let release = format!("on Kubernetes {}, {subject}", self.version.name);
        match (
            &decision.outcome,
            feasible().filter(|verdict| Some(verdict.total()) == best).count(),
        ) {
            (Ok(node), 1) => format!("By this snapshot, {release} goes to {node}."),
            (Ok(node), tied) => format!(
                "By this snapshot, {release} goes to any of the {tied} best Nodes, such as {node}."
            ),
            (Err(_), _) => format!("By this snapshot, {release} fits no Node."),
        }
    }

    pub fn to_json(&self) -> Value {
        let (node, message, feasible, scores) = match &self.outcome {
            Outcome::NotQueued(reason) => {
                let node = self.pod.node_name.as_deref();
                (node, reason.message(), Vec::from_iter(node), Map::new())
            }
            Outcome::Decided(Decision { verdicts, outcome, .. }) => {
                let feasible = verdicts.iter().filter(|verdict| verdict.refused.is_none());
                let scored = verdicts.iter().filter(|verdict| !verdict.scores.is_empty());
                let row = |verdict: &Verdict| {
                    let scores =
                        verdict.scores.iter().map(|(plugin, points)| (plugin.to_string(), *points));
                    (verdict.node.to_string(), Value::from_iter(scores))
                };
                (
                    outcome.as_deref().ok(),
                    outcome.as_ref().err().map(|error| &*error.message),
                    feasible.map(|verdict| &*verdict.node).collect(),
                    scored.map(row).collect(),
                )
            }
        };
        json!({
            "pod": full_name(self.pod),
            "kubernetes": self.version.name,
            "schedulable": node.is_some(),
            "bound": self.pod.node_name.is_some(),
            "message": message,
            "feasible": feasible,
            "node": node,
            "scores": (!scores.is_empty()).then_some(scores),
            "certain": self.doubts == 0,
            "caveats": self.caveats,
        })
    }
}

pub(super) fn full_name(pod: &Pod) -> String {
    format!("{}/{}", pod.namespace, pod.name)
}

pub(super) fn find<'a>(cluster: &'a Cluster, wanted: &str) -> Result<&'a Pod, String> {
    let some = |pods: &[&Pod]| some_of(pods.iter().map(|pod| full_name(pod)));
    let pods = cluster.pods.iter().map(|pod| &**pod);
    let found: Vec<_> = match wanted.split_once('/') {
        Some((namespace, name)) => {
            Vec::from_iter(cluster.pods.get_in(namespace, name).map(|p| &**p))
        }
        None => pods.clone().filter(|pod| *pod.name == *wanted).collect(),
    };
    match found[..] {
        [pod] => Ok(pod),
        [] => {
            let waiting: Vec<_> = pods.filter(|pod| pod.node_name.is_none()).collect();
            let hint = match waiting.len() {
                _ if cluster.pods.is_empty() => "It holds no Pods at all".into(),
                0 => "Each of its Pods has a Node".into(),
                _ => format!("Those without a Node are {}", some(&waiting)),
            };
            Err(format!("The snapshot has no Pod {}. {hint}.", excerpt(wanted)))
        }
        _ => Err(format!(
            "Several Pods are named {}. Give one of {}.",
            excerpt(wanted),
            some(&found)
        )),
    }
}

fn caveats(snapshot: &Snapshot, pod: &Pod, decision: &Decision) -> Vec<String> {
    let spec = &pod.spec;
    let feasible = decision.verdicts.iter().filter(|verdict| verdict.refused.is_none()).count();
    let outranks = || snapshot.placed().any(|(_, other)| other.spec.priority < spec.priority);
    let all = [
        (
            feasible == 0 && !spec.never_preempts && outranks(),
            "Pods of lower priority are running, and this answer leaves out evicting them (preemption).",
        ),
        (
            feasible > 1
                && pod.owner.is_some_and(|owner| snapshot.cluster.workload(owner).is_none())
                && spec.topology_spread.is_empty(),
            "The scores leave out the default spreading of a controller's Pods.",
        ),
        (
            feasible > ALL_TRIED_UP_TO,
            "With so many feasible Nodes, the real scheduler scores only a sample of them.",
        ),
    ];
    all.into_iter().filter(|(applies, _)| *applies).map(|(_, caveat)| caveat.into()).collect()
}

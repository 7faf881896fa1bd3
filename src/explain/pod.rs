//! What the default scheduler makes of one Pod of a snapshot.

use serde_json::{Map, Value, json};

use crate::cluster::{Cluster, Pod, Version};
use crate::scheduler::{DEFAULT_PROFILE, Decision, NotQueued, Snapshot, Verdict};
use crate::stories::excerpt;

/// Past this many feasible Nodes, the real scheduler stops looking.
const ALL_TRIED_UP_TO: usize = 100;

pub struct Explanation<'a> {
    pub pod: &'a Pod,
    pub version: &'static Version,
    pub outcome: Outcome,
    /// Why the real scheduler might answer otherwise.
    pub caveats: Vec<&'static str>,
}

pub enum Outcome {
    NotQueued(NotQueued),
    Decided(Decision),
}

impl<'a> Explanation<'a> {
    /// `name` is `NAMESPACE/NAME`, or a name that only one Pod has.
    pub fn of(cluster: &'a Cluster, name: &str, version: &'static Version) -> Result<Self, String> {
        let pod = find(cluster, name)?;
        let (outcome, caveats) = match NotQueued::of(pod) {
            Some(reason) => (Outcome::NotQueued(reason), Vec::new()),
            None => {
                let snapshot = Snapshot::new(cluster, version);
                let decision = snapshot.schedule(&DEFAULT_PROFILE, pod);
                let caveats = caveats(&snapshot, pod, &decision);
                (Outcome::Decided(decision), caveats)
            }
        };
        Ok(Self { pod, version, outcome, caveats })
    }

    pub fn to_json(&self) -> Value {
        let (node, message, feasible, scores) = match &self.outcome {
            Outcome::NotQueued(reason) => {
                let node = self.pod.node_name.as_deref();
                (node, reason.message(), Vec::from_iter(node), Map::new())
            }
            Outcome::Decided(Decision { verdicts, outcome }) => {
                let feasible = verdicts.iter().filter(|verdict| verdict.refused.is_none());
                let scored = verdicts.iter().filter(|verdict| !verdict.scores.is_empty());
                let row = |v: &Verdict| (v.node.to_string(), Value::from_iter(v.scores.clone()));
                (
                    outcome.as_deref().ok(),
                    outcome.as_ref().err().map(String::as_str),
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
            "caveats": self.caveats,
        })
    }
}

fn full_name(pod: &Pod) -> String {
    format!("{}/{}", pod.namespace, pod.name)
}

fn find<'a>(cluster: &'a Cluster, wanted: &str) -> Result<&'a Pod, String> {
    let some = |pods: &[&Pod]| {
        let names: Vec<_> = pods.iter().take(10).map(|pod| full_name(pod)).collect();
        names.join(", ") + if pods.len() > names.len() { " and more" } else { "" }
    };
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

fn caveats(snapshot: &Snapshot, pod: &Pod, decision: &Decision) -> Vec<&'static str> {
    let (cluster, spec) = (snapshot.cluster, &pod.spec);
    let claims =
        || spec.claims.iter().filter_map(|name| cluster.claims.get_in(&pod.namespace, name));
    let feasible = decision.verdicts.iter().filter(|verdict| verdict.refused.is_none()).count();
    let outranks = || snapshot.placed().any(|(_, other)| other.spec.priority < spec.priority);
    let mut terms =
        snapshot.placed().map(|(_, p)| p).chain([pod]).flat_map(|p| &p.spec.pod_affinity);
    let selects_namespaces =
        terms.any(|t| t.namespace_selector.as_ref().is_some_and(|s| !s.0.is_empty()));
    let all = [
        (
            cluster.nodes.is_empty(),
            "The snapshot has no Nodes. Was `nodes` left out of the command?",
        ),
        (
            !spec.claims.is_empty() && cluster.claims.is_empty(),
            "The snapshot has no PersistentVolumeClaims. Was `pvc` left out of the command?",
        ),
        (
            cluster.volumes.is_empty() && claims().any(|claim| claim.volume_name.is_some()),
            "The snapshot has no PersistentVolumes. Was `pv` left out of the command?",
        ),
        (
            cluster.storage_classes.is_empty() && claims().any(|claim| claim.volume_name.is_none()),
            "The snapshot has no StorageClasses. Was `storageclasses` left out of the command?",
        ),
        (
            !spec.claims.is_empty() && cluster.csi_nodes.is_empty(),
            "The snapshot has no CSINodes, so no volume limit applies. Was `csinodes` left out?",
        ),
        (
            selects_namespaces && cluster.namespaces.is_empty(),
            "A Pod affinity term selects Namespaces by label. Add `namespaces` to the command.",
        ),
        (spec.claims_devices, "The Pod has ResourceClaims, which are not modelled."),
        (
            feasible == 0 && !spec.never_preempts && outranks(),
            "Pods of lower priority are running, and evicting them (preemption) is not modelled.",
        ),
        (
            feasible > 1 && pod.owner.is_some() && spec.topology_spread.is_empty(),
            "The scores leave out the default spreading of a controller's Pods.",
        ),
        (
            feasible > ALL_TRIED_UP_TO,
            "With so many feasible Nodes, the real scheduler scores only a sample of them.",
        ),
    ];
    all.into_iter().filter(|(applies, _)| *applies).map(|(_, caveat)| caveat).collect()
}

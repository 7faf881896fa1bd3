//! What a snapshot says of its stuck Pods and its Nodes.

mod attention;
mod capacity;
mod changes;
mod disk;
mod failure;
mod filters;
mod finding;
mod gaps;
mod lost_node;
mod unscheduled;

use std::collections::HashMap;

use serde_derive::Serialize;
use serde_json::Value;

use super::pod::{Explanation, Outcome, find};
use super::snapshot::Inventory;
use super::time::Instant;
use crate::cluster::{Pod, Version};
use crate::scheduler::Snapshot;
pub use capacity::{Capacity, DriverSlots};
pub use failure::Failure;
pub use filters::NodeVerdict;
pub use finding::Finding;
pub use gaps::{Basis, doubts};

/// A snapshot, with the time and the release that it is judged by.
pub struct Examination<'a> {
    inventory: &'a Inventory,
    snapshot: Snapshot<'a>,
    now: Instant,
    basis: Basis,
    /// Finished Pods too, and those whose Node is gone.
    pods_on: HashMap<&'a str, Vec<&'a Pod>>,
    /// Nodes by the volumes in their status, where the snapshot has no VolumeAttachments.
    attached_to: HashMap<&'a str, Vec<&'a str>>,
}

#[derive(Serialize)]
pub struct Overview {
    #[serde(flatten)]
    pub basis: Basis,
    /// Every Pod that needs attention.
    pub pods: Vec<Finding>,
    /// The fullest first.
    pub nodes: Vec<Capacity>,
    pub if_failed: Option<Failure>,
}

#[derive(Serialize)]
pub struct PodReport {
    /// The scheduler's answer, in the shape of its recordings.
    #[serde(flatten)]
    decision: Value,
    #[serde(flatten)]
    pub basis: Basis,
    /// Absent if nothing holds the Pod up.
    pub attention: Option<Finding>,
    /// For a Pod that waits for the scheduler, the nearest miss first.
    pub nodes: Vec<NodeVerdict>,
    #[serde(skip)]
    pub verdict: String,
    #[serde(skip)]
    pub caveats: Vec<String>,
}

impl<'a> Examination<'a> {
    /// With no `version`, it is the one that the Nodes run.
    pub fn new(inventory: &'a Inventory, now: Instant, version: Option<&'static Version>) -> Self {
        let (version, basis) = Basis::of(inventory, now, version);
        let (mut pods_on, mut attached_to) = <(HashMap<_, Vec<_>>, HashMap<_, Vec<_>>)>::default();
        let cluster = &inventory.cluster;
        for pod in cluster.pods.iter() {
            if let Some(node) = &pod.node_name {
                pods_on.entry(&**node).or_default().push(&**pod);
            }
        }
        for node in cluster.nodes.iter().filter(|_| cluster.attachments.is_empty()) {
            for volume in &inventory.facts.nodes[&node.name].volumes_attached {
                attached_to.entry(&**volume).or_default().push(&*node.name);
            }
        }
        let snapshot = Snapshot::new(cluster, version);
        Self { inventory, snapshot, now, basis, pods_on, attached_to }
    }

    /// `failing` names the Node whose failure to try, in place of the biggest.
    pub fn overview(&self, failing: Option<&str>) -> Result<Overview, String> {
        let if_failed = self.if_failed(failing)?;
        let (pods, nodes) = (self.findings(), self.capacities());
        Ok(Overview { basis: self.basis.clone(), pods, nodes, if_failed })
    }

    /// `name` is `NAMESPACE/NAME`, or a name that only one Pod has.
    pub fn pod(&self, name: &str) -> Result<PodReport, String> {
        let pod = find(self.snapshot.cluster, name)?;
        let explanation = Explanation::within(&self.snapshot, pod);
        let (attention, nodes) = match &explanation.outcome {
            Outcome::Decided(decision) => {
                (Some(self.judged(pod, &explanation)), self.verdicts(pod, decision))
            }
            Outcome::NotQueued(_) => (self.finding(pod), Vec::new()),
        };
        let mut decision = explanation.to_json();
        // The basis has it too.
        decision.as_object_mut().and_then(|keys| keys.remove("kubernetes"));
        let told = |caveat: &String| attention.iter().any(|found| found.caveats.contains(caveat));
        Ok(PodReport {
            decision,
            basis: self.basis.clone(),
            verdict: explanation.verdict(),
            caveats: explanation.caveats.iter().filter(|c| !told(c)).cloned().collect(),
            attention,
            nodes,
        })
    }
}

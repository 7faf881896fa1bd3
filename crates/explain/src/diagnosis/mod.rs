//! What a snapshot says of its stuck Pods and its Nodes.

mod attention;
mod capacity;
mod changes;
mod claims;
mod common;
mod disk;
mod failure;
mod filters;
mod finding;
pub(super) mod gaps;
mod lost_node;
mod present;
mod unscheduled;

use std::cell::OnceCell;
use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value;

use super::command::{Command, Names};
use super::kinds::About;
use super::pod::{Explanation, Outcome, find};
use super::step::{Step, StoryLink};
pub use capacity::{Capacity, DriverSlots, Holder};
pub use common::CommonCause;
pub use failure::Failure;
pub use filters::NodeVerdict;
pub use finding::Finding;
pub use gaps::{Basis, GETTERS, doubts};
use import::snapshot::Inventory;
use import::time::Instant;
use model::cluster::{Pod, Version};
use model::scheduler::Snapshot;

/// A snapshot, with the time and the release that it is judged by.
pub struct Examination<'a> {
    pub(super) inventory: &'a Inventory,
    pub(super) snapshot: Snapshot<'a>,
    pub(super) now: Instant,
    pub(super) basis: Basis,
    /// Worked out only if something waits for a Node or a detach.
    present: OnceCell<present::Present>,
    /// Finished Pods too, and those whose Node is gone.
    pods_on: HashMap<&'a str, Vec<&'a Pod>>,
    /// Nodes by the volumes in their status, where the snapshot has no VolumeAttachments.
    attached_to: HashMap<&'a str, Vec<&'a str>>,
}

#[derive(Serialize)]
pub struct Overview {
    #[serde(flatten)]
    pub basis: Basis,
    /// What is wrong with Nodes, which is said before any Pod.
    #[serde(skip)]
    pub common: Vec<CommonCause>,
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
        Self { inventory, snapshot, now, basis, present: OnceCell::new(), pods_on, attached_to }
    }

    /// `failing` names the Node whose failure to try, in place of the biggest.
    pub fn overview(&self, failing: Option<&str>) -> Result<Overview, String> {
        let if_failed = self.if_failed(failing)?;
        let (pods, nodes) = (self.findings(), self.capacities());
        Ok(Overview {
            basis: self.basis.clone(),
            common: self.common_causes(&pods),
            pods,
            nodes,
            if_failed,
        })
    }

    /// The scheduler's verdict, with the doubts that hold for the whole snapshot.
    fn explanation<'p>(&self, pod: &'p Pod) -> Explanation<'p> {
        let mut explanation = Explanation::within(&self.snapshot, pod);
        if matches!(explanation.outcome, Outcome::Decided(_)) {
            explanation.caveats.splice(0..0, self.basis.doubts.iter().cloned());
            explanation.doubts += self.basis.doubts.len();
        }
        explanation
    }

    /// What advice on a Pod is fitted to.
    fn about(&self, pod: &Pod) -> About {
        let facts = self.inventory.about(pod);
        let claim = pod.spec.claims.first().filter(|_| pod.spec.claims.len() == 1).copied();
        let volume = self
            .snapshot
            .cluster
            .volumes_of(pod)
            .first()
            .filter(|_| claim.is_some())
            .map(|it| it.name);
        let container = facts.trouble.as_ref().and_then(|trouble| trouble.container);
        let terms = pod.spec.required_node_affinity.as_deref().unwrap_or_default();
        let names_its_node = matches!(terms, [term] if !term.match_fields.is_empty());
        About {
            names: Names { claim, volume, container, ..Names::of(pod) },
            shown: Some(Command::SAVE_SNAPSHOT),
            pinned: facts.is_tied_to_node() || names_its_node,
            stateful: facts.owner_kind.as_deref() == Some("StatefulSet"),
        }
    }

    fn story(&self, pod: &Pod, step: Step) -> StoryLink {
        step.link(self.about(pod).stateful)
    }

    /// `name` is `NAMESPACE/NAME`, or a name that only one Pod has.
    pub fn pod(&self, name: &str) -> Result<PodReport, String> {
        let pod = find(self.snapshot.cluster, name)?;
        let explanation = self.explanation(pod);
        let (attention, nodes) = match &explanation.outcome {
            Outcome::Decided(decision) => {
                (Some(self.judged(&explanation)), self.verdicts(pod, decision))
            }
            Outcome::NotQueued(_) => (self.finding(pod), Vec::new()),
        };
        let attention = attention.map(|found| found.doubted(self.basis.cut_off.clone()));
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

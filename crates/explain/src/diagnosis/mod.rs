//! What a snapshot says of its stuck Pods and its Nodes.

mod capacity;
mod changes;
mod common;
mod failure;
mod filters;
mod finding;
mod findings;
pub(super) mod gaps;

use std::cell::OnceCell;

pub use capacity::{Capacity, DriverSlots, Holder};
pub use common::CommonCause;
pub use failure::Failure;
pub use filters::NodeVerdict;
pub use finding::Finding;
pub use findings::Findings;
pub use gaps::{Basis, GETTERS, doubts};
use import::snapshot::Inventory;
use import::time::Instant;
use model::cluster::{Cluster, Pod, Time, Version};
use model::scheduler::Snapshot;
use model::sim::{Config, Scenario, Trace, standstill};
use serde::Serialize;
use serde_json::Value;

use super::command::{Command, Names};
use super::kinds::About;
use super::pod::{Explanation, Outcome, find};
use super::step::{Step, StoryLink};

/// A snapshot, with the time and the release that it is judged by.
pub struct Examination<'a> {
    pub(super) inventory: &'a Inventory,
    pub(super) snapshot: Snapshot<'a>,
    pub(super) now: Instant,
    pub(super) basis: Basis,
    /// The model is started from the snapshot only once a Pod is to be diagnosed.
    standstill: OnceCell<Trace>,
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
        let snapshot = Snapshot::new(&inventory.cluster, version);
        Self { inventory, snapshot, now, basis, standstill: OnceCell::new() }
    }

    pub(crate) fn scenario(&self, cluster: Cluster) -> Scenario {
        let config = Config { version: self.snapshot.version, ..Config::default() };
        let mut scenario = Scenario::running(config, cluster, Time::ZERO);
        // A trace may grow to about the size of the snapshot's own text.
        scenario.limits.work += 1000 * scenario.cluster.pods.len();
        scenario
    }

    /// A clock that the snapshot shows has started, even if it is read as of an earlier time.
    fn zero(&self) -> Instant {
        self.now.max(self.inventory.facts.newest.unwrap_or(self.now))
    }

    fn standstill(&self) -> &Trace {
        self.standstill
            .get_or_init(|| standstill(&self.scenario(self.inventory.objects_at(self.zero()))))
    }

    /// Whether the snapshot lacks any of the Pod's disks, or the model does not follow their attachment.
    fn has_unknown_disks(&self, pod: &Pod) -> bool {
        self.snapshot.cluster.volumes_of(pod).len() < pod.spec.claims.len()
            || !pod.spec.inline_disks.is_empty()
    }

    /// Says why the real scheduler might decide otherwise for the Pod.
    fn doubts_of_decision(&self, pod: &Pod) -> Vec<String> {
        [self.basis.doubts.clone(), doubts(&self.snapshot, pod)].concat()
    }

    /// `failing` names the Node whose failure to try, in place of the biggest.
    pub fn overview(&self, failing: Option<&str>) -> Result<Overview, String> {
        let if_failed = self.if_failed(failing)?;
        let pods = Findings::of(self).all();
        let nodes = self.capacities();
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

    /// Returns the kind of a Pod's controller, which the model may lack.
    pub(crate) fn owner_kind(&self, pod: &Pod) -> &'static str {
        let known = self
            .inventory
            .cluster
            .current(pod)
            .and_then(|pod| self.inventory.about(pod).owner_kind);
        known.map_or("controller", |kind| kind.as_str())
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
            ..About::default()
        }
    }

    fn story(&self, pod: &Pod, step: Step) -> StoryLink {
        step.link(self.about(pod).stateful)
    }

    /// `name` is `NAMESPACE/NAME`, or a name that only one Pod has.
    pub fn pod(&self, name: &str) -> Result<PodReport, String> {
        let pod = find(self.snapshot.cluster, name).map_err(|error| error.to_string())?;
        let explanation = self.explanation(pod);
        let attention = Findings::of(self).of_pod(pod);
        let nodes = match &explanation.outcome {
            Outcome::Decided(decision) => self.verdicts(pod, decision),
            Outcome::NotQueued(_) => Vec::new(),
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

//! This runs a profile's plugins in order (`pkg/scheduler/schedule_one.go`, v1.34).

use std::cmp::Reverse;

use super::message::{PostFilter, fit_error};
use super::trial::Trial;
use super::{Failure, FitError, Plugin, Refusal, Rejection};
use crate::cluster::{Cluster, Name, Node, Pod, Version, VolumeAttachment};

pub const MAX_SCORE: i64 = 100;

pub struct Profile {
    pub filters: &'static [&'static Filter],
    pub scorers: &'static [&'static Scorer],
}

pub struct Filter {
    pub plugin: Plugin,
    pub pre_filter: for<'a> fn(&'a Snapshot<'a>, &'a Pod) -> PreFilter<'a>,
    /// These events make the queue try again a Pod that this filter refused.
    pub requeue_on: &'static [ClusterEvent],
}

/// A Node passes if this returns no refusal.
pub type Check<'a> = Box<dyn Fn(&NodeInfo) -> Vec<Refusal> + 'a>;

pub enum PreFilter<'a> {
    /// The filter has nothing to say of this Pod.
    Skip,
    Check(Check<'a>),
    /// No Node will do, for a reason that lies with the Pod. No filter is run.
    Reject(Rejection),
}

impl<'a> PreFilter<'a> {
    /// Makes a check that has at most one thing against a Node.
    pub(super) fn check(check: impl Fn(&NodeInfo) -> Option<Refusal> + 'a) -> Self {
        Self::Check(Box::new(move |info| Vec::from_iter(check(info))))
    }

    pub(super) fn refuse_if(refusal: Refusal, fails: impl Fn(&NodeInfo) -> bool + 'a) -> Self {
        Self::check(move |info| if fails(info) { Some(refusal.clone()) } else { None })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClusterEvent {
    NodeAdded,
    NodeUpdated,
    AssignedPodDeleted,
    /// An assigned Pod that had claims was deleted.
    VolumeUserDeleted,
    /// A CSINode was added, or its count rose.
    VolumeLimitRaised,
    VolumeAttachmentDeleted,
    NodeDeleted,
    /// A Pod that the waiting one's rules select was bound, or a bound Pod's labels changed.
    AssignedPodChanged,
    /// This and the next concern one of the waiting Pod's own claims.
    ClaimAdded,
    ClaimUpdated,
    /// A volume or a class was added or changed.
    StorageChanged,
}

pub struct Scorer {
    pub plugin: Plugin,
    pub weight: i64,
    /// Returns from 0 to 100 for each feasible Node, or `None` to skip the Pod.
    pub score: fn(&Snapshot, &Pod, &[&NodeInfo]) -> Option<Vec<i64>>,
}

#[derive(Clone)]
pub struct NodeInfo<'a> {
    pub node: &'a Node,
    /// These are assigned and not finished. Terminating Pods are among them.
    pub pods: Vec<&'a Pod>,
    pub attachments: Vec<&'a VolumeAttachment>,
}

impl NodeInfo<'_> {
    pub fn requested(&self, resource: &str) -> i64 {
        let mut sum: i64 = 0;
        for pod in &self.pods {
            sum = sum.saturating_add(pod.spec.requests.get(resource));
        }
        sum
    }
}

/// This is the cluster as the scheduler sees it, grouped by Node.
pub struct Snapshot<'a> {
    pub cluster: &'a Cluster,
    pub version: &'static Version,
    pub nodes: Vec<NodeInfo<'a>>,
}

#[derive(Debug, PartialEq)]
pub struct Verdict {
    pub node: Name,
    /// This is from the first filter that failed. Later ones are not run.
    pub refused: Option<Failure>,
    /// These are weighted points by plugin. There are none unless two or more Nodes are feasible.
    pub scores: Vec<(Plugin, i64)>,
}

impl Verdict {
    pub fn total(&self) -> i64 {
        self.scores.iter().map(|(_, points)| points).sum()
    }
}

#[derive(Debug, PartialEq)]
pub struct Decision {
    pub verdicts: Vec<Verdict>,
    /// A tie goes to the first Node by name, where the real scheduler picks at random.
    pub outcome: Result<Name, FitError>,
    /// If the fault lies with the Pod then no Node was tried, and every verdict gives that fault.
    pub rejection: Option<Rejection>,
}

impl<'a> Snapshot<'a> {
    pub fn new(cluster: &'a Cluster, version: &'static Version) -> Self {
        let info = |node| NodeInfo { node, pods: Vec::new(), attachments: Vec::new() };
        let mut nodes: Vec<_> = cluster.nodes.iter().map(|node| info(&**node)).collect();
        for pod in cluster.pods.iter().filter(|pod| !pod.is_finished()) {
            if let Some(node) = pod.node_name
                && let Ok(index) = cluster.nodes.position("", &node)
            {
                nodes[index].pods.push(pod);
            }
        }
        for attachment in cluster.attachments.iter() {
            if let Ok(index) = cluster.nodes.position("", &attachment.node) {
                nodes[index].attachments.push(attachment);
            }
        }
        Self { cluster, version, nodes }
    }

    pub fn schedule(&self, profile: &Profile, pod: &Pod) -> Decision {
        self.schedule_beside(profile, pod, &[])
    }

    /// Schedules a Pod while preemption is making room for the `nominated` ones.
    pub fn schedule_beside(&self, profile: &Profile, pod: &Pod, nominated: &[&Pod]) -> Decision {
        let trial = Trial::new(self, profile, pod, nominated);
        let mut verdicts = Vec::with_capacity(self.nodes.len());
        for (index, info) in self.nodes.iter().enumerate() {
            let refused = match &trial {
                Ok(trial) => trial.refusal(index, None),
                Err((plugin, rejection)) => Some(Failure::rejection(*plugin, *rejection)),
            };
            verdicts.push(Verdict { node: info.node.name, refused, scores: Vec::new() });
        }
        self.score(profile, pod, &mut verdicts);
        let rejection = trial.err().map(|(_, rejection)| rejection);
        let outcome = match select_host(pod, &verdicts) {
            Some(node) => Ok(node),
            None => Err(fit_error(pod, &verdicts, rejection, self.version, &PostFilter::NoVictims)),
        };
        Decision { verdicts, outcome, rejection }
    }

    /// Returns the checks to put to each Node, in order, or else the first rejection.
    pub fn pre_filter<'b>(
        &'b self,
        profile: &Profile,
        pod: &'b Pod,
    ) -> Result<Vec<(Plugin, Check<'b>)>, (Plugin, Rejection)> {
        let mut checks = Vec::new();
        for filter in profile.filters {
            match (filter.pre_filter)(self, pod) {
                PreFilter::Skip => {}
                PreFilter::Check(check) => checks.push((filter.plugin, check)),
                PreFilter::Reject(reason) => return Err((filter.plugin, reason)),
            }
        }
        Ok(checks)
    }

    /// Returns every Pod that holds a place, with its Node.
    pub fn placed(&self) -> impl Iterator<Item = (&'a Node, &'a Pod)> {
        self.nodes.iter().flat_map(|info| info.pods.iter().map(|pod| (info.node, *pod)))
    }

    fn score(&self, profile: &Profile, pod: &Pod, verdicts: &mut [Verdict]) {
        let mut feasible_nodes = Vec::new();
        let mut feasible_verdicts = Vec::new();
        for (info, verdict) in self.nodes.iter().zip(verdicts) {
            if verdict.refused.is_none() {
                feasible_nodes.push(info);
                feasible_verdicts.push(verdict);
            }
        }
        if feasible_nodes.len() < 2 {
            return;
        }
        for scorer in profile.scorers {
            let Some(scores) = (scorer.score)(self, pod, &feasible_nodes) else { continue };
            for (verdict, score) in feasible_verdicts.iter_mut().zip(scores) {
                verdict.scores.push((scorer.plugin, score * scorer.weight));
            }
        }
    }
}

/// The Node that was nominated for the Pod is taken before any other, whatever the scores.
fn select_host(pod: &Pod, verdicts: &[Verdict]) -> Option<Name> {
    let feasible = verdicts.iter().filter(|verdict| verdict.refused.is_none());
    let best = feasible.min_by_key(|verdict| {
        let is_nominated = pod.nominated_node == Some(verdict.node);
        Reverse((is_nominated, verdict.total()))
    });
    best.map(|verdict| verdict.node)
}

/// Scales raw scores so that the highest is 100 (`plugins/helper/normalize_score.go`).
pub(super) fn normalize(scores: &[i64]) -> Vec<i64> {
    let highest = scores.iter().copied().fold(1, i64::max);
    scores.iter().map(|score| MAX_SCORE * score / highest).collect()
}

//! This follows `tainttoleration/taint_toleration.go`, v1.34.

use super::framework::normalize;
use super::{
    ClusterEvent, Filter, MAX_SCORE, NodeInfo, Plugin, PreFilter, Refusal, Scorer, Snapshot,
};
use crate::cluster::{Effect, Node, Pod, Taint};

pub static FILTER: Filter = Filter {
    plugin: Plugin::TaintToleration,
    pre_filter,
    requeue_on: &[ClusterEvent::NodeAdded, ClusterEvent::NodeUpdated],
};

pub static SCORER: Scorer = Scorer { plugin: Plugin::TaintToleration, weight: 3, score };

/// Lists the taints that keep the Pod off the Node.
pub fn untolerated<'a>(pod: &Pod, node: &'a Node) -> impl Iterator<Item = &'a Taint> {
    let taints = node.taints.iter();
    taints.filter(|taint| taint.effect != Effect::PreferNoSchedule && !pod.tolerates(taint))
}

fn pre_filter<'a>(_: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    PreFilter::check(|info| untolerated(pod, info.node).next().cloned().map(Refusal::Taint))
}

fn score(_: &Snapshot, pod: &Pod, nodes: &[&NodeInfo]) -> Option<Vec<i64>> {
    let counts: Vec<_> = nodes.iter().map(|info| count_disliked(pod, info.node)).collect();
    Some(normalize(&counts).iter().map(|share| MAX_SCORE - share).collect())
}

fn count_disliked(pod: &Pod, node: &Node) -> i64 {
    let soft = node.taints.iter().filter(|taint| taint.effect == Effect::PreferNoSchedule);
    soft.filter(|taint| !pod.tolerates(taint)).count() as i64
}

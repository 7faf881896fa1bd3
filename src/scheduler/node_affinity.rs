//! `nodeaffinity/node_affinity.go`, v1.34.

use super::{ClusterEvent, Filter, NodeInfo, PreFilter, Refusal, Scorer, Snapshot, normalize};
use crate::cluster::{Node, Pod};

pub static FILTER: Filter = Filter {
    name: "NodeAffinity",
    pre_filter,
    requeue_on: &[ClusterEvent::NodeAdded, ClusterEvent::NodeUpdated],
};

pub static SCORER: Scorer = Scorer { name: "NodeAffinity", weight: 2, score };

pub(super) fn matches(pod: &Pod, node: &Node) -> bool {
    let required = pod.spec.required_node_affinity.as_ref();
    node.labels.includes(&pod.spec.node_selector)
        && required.is_none_or(|terms| terms.iter().any(|term| term.matches(node)))
}

fn pre_filter<'a>(_: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    if pod.spec.node_selector.0.is_empty() && pod.spec.required_node_affinity.is_none() {
        return PreFilter::Skip;
    }
    PreFilter::Check(Box::new(|info| {
        (!matches(pod, info.node))
            .then(|| Refusal::unresolvable("node(s) didn't match Pod's node affinity/selector"))
    }))
}

fn score(_: &Snapshot, pod: &Pod, nodes: &[&NodeInfo]) -> Option<Vec<i64>> {
    let preferred = &pod.spec.preferred_node_affinity;
    let weights = |info: &&NodeInfo| {
        preferred.iter().filter(|(_, term)| term.matches(info.node)).map(|(weight, _)| weight).sum()
    };
    (!preferred.is_empty()).then(|| normalize(nodes.iter().map(weights).collect(), false))
}

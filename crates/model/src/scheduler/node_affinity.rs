//! This follows `nodeaffinity/node_affinity.go`, v1.34.

use super::framework::normalize;
use super::{
    ClusterEvent, Filter, NodeInfo, Plugin, PreFilter, Refusal, Rejection, Scorer, Snapshot,
};
use crate::cluster::{Name, Node, NodeSelectorTerm, Operator, Pod};

pub static FILTER: Filter = Filter {
    plugin: Plugin::NodeAffinity,
    pre_filter,
    requeue_on: &[ClusterEvent::NodeAdded, ClusterEvent::NodeUpdated],
};

/// This is the PreFilter's short list of Nodes, which upstream applies before any filter.
pub static NAMED_NODES: Filter = Filter { pre_filter: named_nodes, ..FILTER };

pub static SCORER: Scorer = Scorer { plugin: Plugin::NodeAffinity, weight: 2, score };

pub fn matches(pod: &Pod, node: &Node) -> bool {
    node.labels.includes(&pod.spec.node_selector) && pod.spec.is_affine_to(node)
}

fn pre_filter<'a>(_: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    if pod.spec.node_selector.0.is_empty() && pod.spec.required_node_affinity.is_none() {
        return PreFilter::Skip;
    }
    PreFilter::refuse_if(Refusal::NodeAffinity, |info| !matches(pod, info.node))
}

fn named_nodes<'a>(_: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    let terms = pod.spec.required_node_affinity.as_deref().unwrap_or_default();
    if terms.is_empty() {
        return PreFilter::Skip;
    }
    let mut names = Vec::new();
    for term in terms {
        // One term that names no Node leaves every Node in the running.
        let Some(named) = names_in(term) else { return PreFilter::Skip };
        names.extend(named);
    }
    if names.is_empty() {
        return PreFilter::Reject(Rejection::ConflictingNodeNames);
    }
    PreFilter::refuse_if(Refusal::NotNamed, move |info| !names.contains(&info.node.name))
}

/// Returns the names that are in every one of the term's lists, or `None` if it has no list.
fn names_in(term: &NodeSelectorTerm) -> Option<Vec<Name>> {
    let mut lists = term.match_fields.iter().filter(|rule| rule.operator == Operator::In);
    let mut names = lists.next()?.values.clone();
    for list in lists {
        names.retain(|name| list.values.contains(name));
    }
    Some(names)
}

fn score(_: &Snapshot, pod: &Pod, nodes: &[&NodeInfo]) -> Option<Vec<i64>> {
    let preferred = &pod.spec.preferred_node_affinity;
    if preferred.is_empty() {
        return None;
    }
    let mut sums = Vec::new();
    for info in nodes {
        let matching = preferred.iter().filter(|(_, term)| term.matches(info.node));
        sums.push(matching.map(|(weight, _)| weight).sum());
    }
    Some(normalize(&sums))
}

//! `podtopologyspread/filtering.go` and `scoring.go`, v1.34.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    ClusterEvent, Filter, MAX_SCORE, NodeInfo, Plugin, PreFilter, Refusal, Scorer, Snapshot,
    node_affinity, taint_toleration,
};
use crate::cluster::{HOSTNAME, Kind, Node, Pod, SpreadConstraint, ZONE};

pub static FILTER: Filter = Filter {
    plugin: Plugin::PodTopologySpread,
    pre_filter,
    requeue_on: &[
        ClusterEvent::NodeAdded,
        ClusterEvent::NodeUpdated,
        ClusterEvent::NodeDeleted,
        ClusterEvent::AssignedPodDeleted,
        ClusterEvent::AssignedPodChanged,
    ],
};

pub static SCORER: Scorer = Scorer { plugin: Plugin::PodTopologySpread, weight: 2, score };

fn constraints(pod: &Pod, required: bool) -> Vec<&SpreadConstraint> {
    pod.spec.topology_spread.iter().filter(|constraint| constraint.required == required).collect()
}

fn has_keys(node: &Node, constraints: &[&SpreadConstraint]) -> bool {
    constraints.iter().all(|constraint| node.labels.get(&constraint.topology_key).is_some())
}

/// An empty selector counts no Pod, although it matches all.
fn matching_pods(info: &NodeInfo, pod: &Pod, constraint: &SpreadConstraint) -> i64 {
    let Some(selector) = constraint.selector.as_ref().filter(|s| !s.0.is_empty()) else { return 0 };
    let peers = info.pods.iter().filter(|other| other.namespace == pod.namespace);
    peers.filter(|other| !other.terminating && selector.matches(&other.labels)).count() as i64
}

/// Matching Pods by domain. A Node takes part only if it has the keys of all the constraints.
fn count_by_domain<'a>(
    snapshot: &'a Snapshot,
    pod: &Pod,
    constraint: &SpreadConstraint,
    all: &[&SpreadConstraint],
) -> BTreeMap<&'a str, i64> {
    let mut counts = BTreeMap::new();
    for info in snapshot.nodes.iter().filter(|info| has_keys(info.node, all)) {
        if let Some(domain) = info.node.labels.get(&constraint.topology_key)
            && (!constraint.honors_node_affinity || node_affinity::matches(pod, info.node))
            && (!constraint.honors_taints
                || taint_toleration::untolerated(pod, info.node).next().is_none())
        {
            *counts.entry(domain).or_default() += matching_pods(info, pod, constraint);
        }
    }
    counts
}

fn pre_filter<'a>(snapshot: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    let all = constraints(pod, true);
    if all.is_empty() {
        return PreFilter::Skip;
    }
    let with_most_allowed = |constraint: &&'a SpreadConstraint| {
        let counts = count_by_domain(snapshot, pod, constraint, &all);
        let enough_domains = counts.len() as i64 >= constraint.min_domains;
        let fewest = counts.values().copied().min().filter(|_| enough_domains).unwrap_or(0);
        let itself = constraint.selector.as_ref().is_some_and(|s| s.matches(&pod.labels));
        (&constraint.topology_key, counts, fewest + constraint.max_skew - i64::from(itself))
    };
    let limits: Vec<_> = all.iter().map(with_most_allowed).collect();
    PreFilter::check(move |info| {
        limits.iter().find_map(|(key, counts, most)| match info.node.labels.get(key) {
            None => Some(Refusal::SpreadLabelMissing),
            Some(domain) if counts.get(domain).unwrap_or(&0) > most => Some(Refusal::Spread),
            Some(_) => None,
        })
    })
}

/// `systemDefaultConstraints` in `plugin.go`, for a Pod that has none of its own. They select the
/// other Pods of its ReplicaSet or StatefulSet (`DefaultSelector` in `helper/spread.go`).
fn system_default_constraints(snapshot: &Snapshot, pod: &Pod) -> Vec<SpreadConstraint> {
    let owner = pod.owner.filter(|owner| owner.kind != Kind::DaemonSet);
    let owner = owner.and_then(|owner| snapshot.cluster.workload(owner));
    let Some(owner) = owner.filter(|_| pod.spec.topology_spread.is_empty()) else {
        return Vec::new();
    };
    let constraint = |(key, max_skew): (&str, i64)| SpreadConstraint {
        required: false,
        max_skew,
        min_domains: 1,
        selector: Some(owner.selector.clone()),
        topology_key: key.into(),
        label_keys: Vec::new(),
        honors_node_affinity: true,
        honors_taints: false,
    };
    [(HOSTNAME, 3), (ZONE, 5)].map(constraint).into()
}

fn score(snapshot: &Snapshot, pod: &Pod, nodes: &[&NodeInfo]) -> Option<Vec<i64>> {
    let (own, defaults) = (constraints(pod, false), system_default_constraints(snapshot, pod));
    if own.is_empty() && defaults.is_empty() {
        return None;
    }
    // A Node that lacks a key of the Pod's own constraints is left out, and scores nothing.
    let mut crowding: Vec<_> =
        nodes.iter().map(|n| has_keys(n.node, &own).then_some(0.0)).collect();
    for constraint in own.iter().copied().chain(&defaults) {
        let key = &*constraint.topology_key;
        let counts = match key {
            HOSTNAME => BTreeMap::new(),
            _ => count_by_domain(snapshot, pod, constraint, &own),
        };
        let scored = nodes.iter().filter(|info| has_keys(info.node, &own));
        let domains = match key {
            HOSTNAME => scored.count(),
            _ => scored.map(|info| info.node.labels.get(key)).collect::<BTreeSet<_>>().len(),
        };
        for (info, sum) in nodes.iter().zip(&mut crowding) {
            let (Some(sum), Some(domain)) = (sum, info.node.labels.get(key)) else { continue };
            let count = match key {
                HOSTNAME => matching_pods(info, pod, constraint),
                _ => counts.get(domain).copied().unwrap_or(0),
            };
            *sum += count as f64 * ((domains + 2) as f64).ln() + (constraint.max_skew - 1) as f64;
        }
    }
    let crowding: Vec<_> = crowding.iter().map(|sum| sum.map(|sum| sum.round() as i64)).collect();
    let least = crowding.iter().flatten().copied().min().unwrap_or(0);
    let most = crowding.iter().flatten().copied().fold(0, i64::max);
    let scale = |sum| if most == 0 { MAX_SCORE } else { MAX_SCORE * (most + least - sum) / most };
    Some(crowding.iter().map(|sum| sum.map_or(0, scale)).collect())
}

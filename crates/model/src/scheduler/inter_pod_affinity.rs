//! `interpodaffinity/filtering.go` and `scoring.go`, v1.34.

use std::collections::BTreeMap;

use super::{
    ClusterEvent, Filter, MAX_SCORE, NodeInfo, Plugin, PreFilter, Refusal, Scorer, Snapshot,
};
use crate::cluster::{Cluster, Labels, Node, Pod, PodAffinityTerm};

pub static FILTER: Filter = Filter {
    plugin: Plugin::InterPodAffinity,
    pre_filter,
    requeue_on: &[
        ClusterEvent::NodeAdded,
        ClusterEvent::NodeUpdated,
        ClusterEvent::AssignedPodDeleted,
        ClusterEvent::AssignedPodChanged,
    ],
};

pub static SCORER: Scorer = Scorer { plugin: Plugin::InterPodAffinity, weight: 2, score };

/// What a placed Pod's required affinity is worth to a Pod that it matches.
const HARD_POD_AFFINITY_WEIGHT: i64 = 1;

/// Sums by topology key and value.
#[derive(Default)]
struct Domains<'a>(BTreeMap<(&'a str, &'a str), i64>);

impl<'a> Domains<'a> {
    fn add(&mut self, term: &'a PodAffinityTerm, node: &'a Node, amount: i64) {
        if let Some(value) = node.labels.get(&term.topology_key) {
            *self.0.entry((&term.topology_key, value)).or_default() += amount;
        }
    }

    fn at(&self, node: &Node) -> i64 {
        node.labels.0.iter().filter_map(|(key, value)| self.0.get(&(&**key, &**value))).sum()
    }
}

fn selects(cluster: &Cluster, term: &PodAffinityTerm, pod: &Pod) -> bool {
    let selects_namespace = || {
        let selector = term.namespace_selector.as_ref()?;
        Some(match cluster.namespaces.get(&pod.namespace) {
            Some(namespace) => selector.matches(&namespace.labels),
            // The one label that every Namespace has.
            None => {
                selector.matches(&Labels::of(&[("kubernetes.io/metadata.name", &pod.namespace)]))
            }
        })
    };
    (term.namespaces.contains(&pod.namespace) || selects_namespace() == Some(true))
        && term.selector.as_ref().is_some_and(|selector| selector.matches(&pod.labels))
}

fn required(pod: &Pod, anti: bool) -> impl Iterator<Item = &PodAffinityTerm> {
    pod.spec.pod_affinity.iter().filter(move |term| term.weight.is_none() && term.anti == anti)
}

fn pre_filter<'a>(snapshot: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    let cluster = snapshot.cluster;
    // One Pod must satisfy all the affinity terms at once.
    let is_companion = |other| required(pod, false).all(|term| selects(cluster, term, other));
    let [mut wanted, mut shunned, mut unwelcome] = <[Domains; 3]>::default();
    for (node, other) in snapshot.placed() {
        if is_companion(other) {
            required(pod, false).for_each(|term| wanted.add(term, node, 1));
        }
        for term in required(pod, true).filter(|term| selects(cluster, term, other)) {
            shunned.add(term, node, 1);
        }
        for term in required(other, true).filter(|term| selects(cluster, term, pod)) {
            unwelcome.add(term, node, 1);
        }
    }
    if unwelcome.0.is_empty() && pod.spec.pod_affinity.iter().all(|term| term.weight.is_some()) {
        return PreFilter::Skip;
    }
    // Or else a group that is drawn only to itself could never start.
    let first_of_its_kind = wanted.0.is_empty() && is_companion(pod);
    PreFilter::check(move |info| {
        let satisfied = |term: &PodAffinityTerm| {
            let key = &*term.topology_key;
            let value = info.node.labels.get(key);
            value.is_some_and(|value| first_of_its_kind || wanted.0.contains_key(&(key, value)))
        };
        if !required(pod, false).all(satisfied) {
            Some(Refusal::PodAffinity)
        } else if shunned.at(info.node) > 0 {
            Some(Refusal::PodAntiAffinity)
        } else if unwelcome.at(info.node) > 0 {
            Some(Refusal::ExistingAntiAffinity)
        } else {
            None
        }
    })
}

fn score(snapshot: &Snapshot, pod: &Pod, nodes: &[&NodeInfo]) -> Option<Vec<i64>> {
    let mut domains = Domains::default();
    for (node, other) in snapshot.placed() {
        let own = pod.spec.pod_affinity.iter().map(|term| (term, term.weight, other));
        let theirs = other.spec.pod_affinity.iter().map(|term| {
            (term, term.weight.or((!term.anti).then_some(HARD_POD_AFFINITY_WEIGHT)), pod)
        });
        for (term, weight, target) in own.chain(theirs) {
            if let Some(weight) = weight.filter(|_| selects(snapshot.cluster, term, target)) {
                domains.add(term, node, if term.anti { -weight } else { weight });
            }
        }
    }
    let sums: Vec<_> = nodes.iter().map(|info| domains.at(info.node)).collect();
    let (least, most) = (*sums.iter().min()?, *sums.iter().max()?);
    // In floating point as upstream, which rounds some shares down that integers would not.
    let scale =
        |sum| (MAX_SCORE as f64 * ((sum - least) as f64 / (most - least).max(1) as f64)) as i64;
    (!domains.0.is_empty()).then(|| sums.into_iter().map(scale).collect())
}

//! This follows `noderesources/fit.go` and `least_allocated.go`, v1.34.

use super::{
    ClusterEvent, Filter, MAX_SCORE, NodeInfo, Plugin, PreFilter, Refusal, Scorer, Snapshot,
};
use crate::cluster::{CPU, MEMORY, PODS, Pod, Resources};

pub static FILTER: Filter = Filter {
    plugin: Plugin::NodeResourcesFit,
    pre_filter,
    requeue_on: &[ClusterEvent::NodeAdded, ClusterEvent::AssignedPodDeleted],
};

pub static SCORER: Scorer = Scorer { plugin: Plugin::NodeResourcesFit, weight: 1, score };

fn pre_filter<'a>(_: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    PreFilter::Check(Box::new(|info| insufficient_resources(info, pod)))
}

fn insufficient_resources(info: &NodeInfo, pod: &Pod) -> Vec<Refusal> {
    let mut refusals = Vec::new();
    if info.pods.len() as i64 >= info.node.allocatable.get(PODS) {
        refusals.push(Refusal::TooManyPods);
    }
    for &(resource, wanted) in &pod.spec.requests.0 {
        let allocatable = info.node.allocatable.get(&resource);
        if wanted > 0 && wanted > allocatable.saturating_sub(info.requested(&resource)) {
            let is_oversized = wanted > allocatable;
            refusals.push(Refusal::Insufficient { resource, is_oversized });
        }
    }
    refusals
}

fn score(_: &Snapshot, pod: &Pod, nodes: &[&NodeInfo]) -> Option<Vec<i64>> {
    // Upstream overlooks the incoming Pod's Pod-level requests here, though not a placed Pod's.
    let requests = pod.spec.container_requests.as_ref().unwrap_or(&pod.spec.non_zero_requests);
    Some(nodes.iter().map(|info| least_allocated(info, requests)).collect())
}

/// Returns the mean of the shares of CPU and memory that would be left.
fn least_allocated(info: &NodeInfo, requests: &Resources) -> i64 {
    let mut sum = 0;
    let mut count = 0;
    for resource in [CPU, MEMORY] {
        let allocatable = info.node.allocatable.get(resource);
        if allocatable <= 0 {
            continue;
        }
        let mut free = allocatable.saturating_sub(requests.get(resource));
        for placed in &info.pods {
            free = free.saturating_sub(placed.spec.non_zero_requests.get(resource));
        }
        sum += free.max(0).saturating_mul(MAX_SCORE) / allocatable;
        count += 1;
    }
    sum / count.max(1)
}

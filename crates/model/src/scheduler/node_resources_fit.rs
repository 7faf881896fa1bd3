//! `noderesources/fit.go` and `least_allocated.go`, v1.34.

use super::{
    ClusterEvent, Filter, MAX_SCORE, NodeInfo, Plugin, PreFilter, Refusal, Scorer, Snapshot,
};
use crate::cluster::{CPU, MEMORY, PODS, Pod};

pub static FILTER: Filter = Filter {
    plugin: Plugin::NodeResourcesFit,
    pre_filter,
    requeue_on: &[ClusterEvent::NodeAdded, ClusterEvent::AssignedPodDeleted],
};

pub static SCORER: Scorer = Scorer { plugin: Plugin::NodeResourcesFit, weight: 1, score };

fn pre_filter<'a>(_: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    PreFilter::Check(Box::new(|info| {
        let mut refusals = Vec::new();
        if info.pods.len() as i64 >= info.node.allocatable.get(PODS) {
            refusals.push(Refusal::TooManyPods);
        }
        for &(resource, wanted) in &pod.spec.requests.0 {
            let allocatable = info.node.allocatable.get(&resource);
            if wanted > 0 && wanted > allocatable.saturating_sub(info.requested(&resource)) {
                refusals
                    .push(Refusal::Insufficient { resource, is_oversized: wanted > allocatable });
            }
        }
        refusals
    }))
}

fn score(_: &Snapshot, pod: &Pod, nodes: &[&NodeInfo]) -> Option<Vec<i64>> {
    // Upstream overlooks the incoming Pod's Pod-level requests here, though not a placed Pod's.
    let own = pod.spec.container_requests.as_ref().unwrap_or(&pod.spec.non_zero_requests);
    let least_allocated = |info: &&NodeInfo| {
        let (mut sum, mut count) = (0, 0);
        for resource in [CPU, MEMORY] {
            let allocatable = info.node.allocatable.get(resource);
            if allocatable > 0 {
                let all = info.pods.iter().map(|pod| &pod.spec.non_zero_requests).chain([own]);
                let free = all.fold(allocatable, |free, r| free.saturating_sub(r.get(resource)));
                sum += free.max(0).saturating_mul(MAX_SCORE) / allocatable;
                count += 1;
            }
        }
        sum / count.max(1)
    };
    Some(nodes.iter().map(least_allocated).collect())
}

//! This follows `noderesources/balanced_allocation.go`, v1.34.

use super::{MAX_SCORE, NodeInfo, Plugin, Scorer, Snapshot};
use crate::cluster::{CPU, MEMORY, Pod};

pub static SCORER: Scorer =
    Scorer { plugin: Plugin::NodeResourcesBalancedAllocation, weight: 1, score };

fn score(snapshot: &Snapshot, pod: &Pod, nodes: &[&NodeInfo]) -> Option<Vec<i64>> {
    let has_requests = pod.spec.requests.get(CPU) > 0 || pod.spec.requests.get(MEMORY) > 0;
    if !has_requests && !snapshot.version.balances_without_requests {
        return None;
    }
    Some(nodes.iter().map(|info| balance(info, pod)).collect())
}

fn balance(info: &NodeInfo, pod: &Pod) -> i64 {
    let deviation = match (share_taken(info, pod, CPU), share_taken(info, pod, MEMORY)) {
        (Some(cpu), Some(memory)) => (cpu - memory).abs() / 2.0,
        _ => 0.0,
    };
    ((1.0 - deviation) * MAX_SCORE as f64) as i64
}

/// Returns how much of a resource would be requested with the Pod there, if the Node has any.
fn share_taken(info: &NodeInfo, pod: &Pod, resource: &str) -> Option<f64> {
    let allocatable = info.node.allocatable.get(resource);
    if allocatable <= 0 {
        return None;
    }
    let requested = info.requested(resource).saturating_add(pod.spec.requests.get(resource));
    Some((requested as f64 / allocatable as f64).min(1.0))
}

//! `noderesources/balanced_allocation.go`, v1.34.

use super::{MAX_SCORE, NodeInfo, Plugin, Scorer, Snapshot};
use crate::cluster::{CPU, MEMORY, Pod};

pub static SCORER: Scorer =
    Scorer { plugin: Plugin::NodeResourcesBalancedAllocation, weight: 1, score };

fn score(snapshot: &Snapshot, pod: &Pod, nodes: &[&NodeInfo]) -> Option<Vec<i64>> {
    let requests = &pod.spec.requests;
    let balance = |info: &&NodeInfo| {
        let share = |resource| {
            let allocatable = info.node.allocatable.get(resource);
            let requested = info.requested(resource).saturating_add(requests.get(resource));
            (allocatable > 0).then(|| (requested as f64 / allocatable as f64).min(1.0))
        };
        let spread = share(CPU).zip(share(MEMORY)).map_or(0.0, |(a, b)| (a - b).abs() / 2.0);
        ((1.0 - spread) * MAX_SCORE as f64) as i64
    };
    let has_requests = requests.get(CPU) > 0 || requests.get(MEMORY) > 0;
    (has_requests || snapshot.version.balances_without_requests)
        .then(|| nodes.iter().map(balance).collect())
}

//! `volumezone/volume_zone.go`, v1.34.

use super::{ClusterEvent, Filter, Plugin, PreFilter, Refusal, Rejection, Snapshot};
use crate::cluster::{Pod, ZONE};

pub static FILTER: Filter = Filter {
    plugin: Plugin::VolumeZone,
    pre_filter,
    requeue_on: &[
        ClusterEvent::NodeAdded,
        ClusterEvent::NodeUpdated,
        ClusterEvent::ClaimAdded,
        ClusterEvent::ClaimUpdated,
        ClusterEvent::StorageChanged,
    ],
};

const REGION: &str = "topology.kubernetes.io/region";

/// Each label of a volume, and the one that may stand in for it on a Node.
const TOPOLOGY_LABELS: [(&str, &str); 4] = [
    ("failure-domain.beta.kubernetes.io/zone", ZONE),
    ("failure-domain.beta.kubernetes.io/region", REGION),
    (ZONE, ZONE),
    (REGION, REGION),
];

fn pre_filter<'a>(snapshot: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    let (cluster, mut wanted) = (snapshot.cluster, Vec::new());
    // VolumeBinding has by now rejected the claims that are missing or should have a volume.
    let claims = pod.spec.named_claims().filter_map(|c| cluster.claims.get_in(&pod.namespace, c));
    for name in claims.filter_map(|claim| claim.volume_name.as_ref()) {
        let Some(volume) = cluster.volumes.get(name) else {
            return PreFilter::Reject(Rejection::VolumeNotFound(*name));
        };
        for (key, successor) in TOPOLOGY_LABELS {
            let values = volume.labels.get(key).map(|list| list.split("__").collect::<Vec<_>>());
            // A list with an empty item is ignored.
            wanted.extend(values.filter(|list| !list.contains(&"")).map(|v| (key, successor, v)));
        }
    }
    if wanted.is_empty() {
        return PreFilter::Skip;
    }
    PreFilter::refuse_if(Refusal::VolumeZone, move |info| {
        let labels = &info.node.labels;
        let has_topology = TOPOLOGY_LABELS.iter().any(|(key, _)| labels.get(key).is_some());
        let fits = wanted.iter().all(|(key, successor, values)| {
            labels.get(key).or(labels.get(successor)).is_some_and(|value| values.contains(&value))
        });
        has_topology && !fits
    })
}

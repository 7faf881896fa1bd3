//! This follows `volumezone/volume_zone.go`, v1.34.

use super::{ClusterEvent, Filter, Plugin, PreFilter, Refusal, Rejection, Snapshot};
use crate::cluster::{Labels, PersistentVolume, Pod, ZONE};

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

/// This has each label of a volume, and the one that may stand in for it on a Node.
const TOPOLOGY_LABELS: [(&str, &str); 4] = [
    ("failure-domain.beta.kubernetes.io/zone", ZONE),
    ("failure-domain.beta.kubernetes.io/region", REGION),
    (ZONE, ZONE),
    (REGION, REGION),
];

/// This is one topology label of a volume.
struct Topology<'a> {
    key: &'static str,
    stand_in: &'static str,
    values: Vec<&'a str>,
}

impl Topology<'_> {
    fn allows(&self, labels: &Labels) -> bool {
        let value = labels.get(self.key).or(labels.get(self.stand_in));
        value.is_some_and(|value| self.values.contains(&value))
    }
}

fn topologies_of(volume: &PersistentVolume) -> Vec<Topology<'_>> {
    let mut topologies = Vec::new();
    for (key, stand_in) in TOPOLOGY_LABELS {
        let Some(list) = volume.labels.get(key) else { continue };
        let values: Vec<_> = list.split("__").collect();
        // Upstream ignores a list that has an empty item.
        if !values.contains(&"") {
            topologies.push(Topology { key, stand_in, values });
        }
    }
    topologies
}

/// A Node with no topology label at all may be in any zone.
fn is_elsewhere(labels: &Labels, wanted: &[Topology]) -> bool {
    let has_topology = TOPOLOGY_LABELS.iter().any(|(key, _)| labels.get(key).is_some());
    has_topology && !wanted.iter().all(|topology| topology.allows(labels))
}

fn pre_filter<'a>(snapshot: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    let cluster = snapshot.cluster;
    let mut wanted = Vec::new();
    for claim_name in pod.spec.named_claims() {
        // VolumeBinding has by now rejected the claims that are missing or should have a volume.
        let Some(claim) = cluster.claims.get_in(&pod.namespace, claim_name) else { continue };
        let Some(volume_name) = claim.volume_name else { continue };
        let Some(volume) = cluster.volumes.get(&volume_name) else {
            return PreFilter::Reject(Rejection::VolumeNotFound(volume_name));
        };
        wanted.extend(topologies_of(volume));
    }
    if wanted.is_empty() {
        return PreFilter::Skip;
    }
    PreFilter::refuse_if(Refusal::VolumeZone, move |info| is_elsewhere(&info.node.labels, &wanted))
}

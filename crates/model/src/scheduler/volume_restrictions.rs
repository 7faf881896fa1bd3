//! This follows `volumerestrictions/volume_restrictions.go`, v1.34.

use super::{ClusterEvent, Filter, NodeInfo, Plugin, PreFilter, Refusal, Rejection, Snapshot};
use crate::cluster::{InlineDisk, PersistentVolumeClaim, Pod, Sharing};

pub static FILTER: Filter = Filter {
    plugin: Plugin::VolumeRestrictions,
    pre_filter,
    requeue_on: &[
        ClusterEvent::NodeAdded,
        ClusterEvent::AssignedPodDeleted,
        ClusterEvent::ClaimAdded,
    ],
};

fn conflict(a: &InlineDisk, b: &InlineDisk) -> bool {
    a.driver == b.driver
        && a.handle == b.handle
        && (a.monitors.is_empty() || a.monitors.iter().any(|monitor| b.monitors.contains(monitor)))
        && (a.sharing == Sharing::Exclusive || b.sharing == Sharing::Exclusive)
}

fn is_in_use(info: &NodeInfo, wanted: &InlineDisk) -> bool {
    let mut held = info.pods.iter().flat_map(|pod| &pod.spec.inline_disks);
    held.any(|disk| conflict(wanted, disk))
}

/// Returns whether the claim is ReadWriteOncePod, and a placed Pod has it.
fn is_taken(snapshot: &Snapshot, claim: &PersistentVolumeClaim) -> bool {
    if !claim.wants.access_modes.iter().any(|mode| mode.as_str() == "ReadWriteOncePod") {
        return false;
    }
    let neighbours = snapshot.placed().filter(|(_, pod)| pod.namespace == claim.namespace);
    neighbours.flat_map(|(_, pod)| pod.spec.named_claims()).any(|name| *name == claim.name)
}

/// ReadWriteOnce is not enforced here, or by any other filter.
fn pre_filter<'a>(snapshot: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    let mut has_taken_claim = false;
    for name in pod.spec.named_claims() {
        let Some(claim) = snapshot.cluster.claims.get_in(&pod.namespace, name) else {
            return PreFilter::Reject(Rejection::ClaimNotFound(*name));
        };
        has_taken_claim |= is_taken(snapshot, claim);
    }
    if pod.spec.inline_disks.is_empty() && !has_taken_claim {
        return PreFilter::Skip;
    }
    PreFilter::check(move |info| {
        if pod.spec.inline_disks.iter().any(|disk| is_in_use(info, disk)) {
            Some(Refusal::InlineDiskInUse)
        } else if has_taken_claim {
            Some(Refusal::ReadWriteOncePodInUse)
        } else {
            None
        }
    })
}

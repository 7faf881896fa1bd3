//! `volumerestrictions/volume_restrictions.go`, v1.34.

use super::volume_binding::not_found;
use super::{ClusterEvent, Filter, PreFilter, Refusal, Snapshot};
use crate::cluster::{InlineDisk, Pod, Sharing};

pub static FILTER: Filter = Filter {
    name: "VolumeRestrictions",
    pre_filter,
    requeue_on: &[
        ClusterEvent::NodeAdded,
        ClusterEvent::AssignedPodDeleted,
        ClusterEvent::ClaimAdded,
    ],
};

fn conflict(a: &InlineDisk, b: &InlineDisk) -> bool {
    (a.driver, &a.handle) == (b.driver, &b.handle)
        && (a.monitors.is_empty() || a.monitors.iter().any(|monitor| b.monitors.contains(monitor)))
        && (a.sharing == Sharing::Exclusive || b.sharing == Sharing::Exclusive)
}

/// ReadWriteOnce is not enforced here, or by any other filter.
fn pre_filter<'a>(snapshot: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    let mut taken = false;
    for name in pod.spec.named_claims() {
        let Some(claim) = snapshot.cluster.claims.get_in(&pod.namespace, name) else {
            return PreFilter::Reject(not_found("persistentvolumeclaim", name));
        };
        taken |= claim.wants.access_modes.iter().any(|mode| **mode == *"ReadWriteOncePod")
            && snapshot.placed().any(|(_, other)| {
                other.namespace == pod.namespace && other.spec.named_claims().any(|c| c == name)
            });
    }
    let wanted = &pod.spec.inline_disks;
    if wanted.is_empty() && !taken {
        return PreFilter::Skip;
    }
    PreFilter::Check(Box::new(move |info| {
        let mut held = info.pods.iter().flat_map(|pod| &pod.spec.inline_disks);
        if held.any(|held| wanted.iter().any(|wanted| conflict(wanted, held))) {
            return Some(Refusal::resolvable("node(s) had no available disk"));
        }
        taken.then(|| Refusal::resolvable(snapshot.version.read_write_once_pod_reason))
    }))
}

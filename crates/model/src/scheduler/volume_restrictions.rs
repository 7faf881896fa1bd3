//! `volumerestrictions/volume_restrictions.go`, v1.34.

use super::{ClusterEvent, Filter, Plugin, PreFilter, Refusal, Rejection, Snapshot};
use crate::cluster::{InlineDisk, Pod, Sharing};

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
    (a.driver, &a.handle) == (b.driver, &b.handle)
        && (a.monitors.is_empty() || a.monitors.iter().any(|monitor| b.monitors.contains(monitor)))
        && (a.sharing == Sharing::Exclusive || b.sharing == Sharing::Exclusive)
}

/// ReadWriteOnce is not enforced here, or by any other filter.
fn pre_filter<'a>(snapshot: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    let mut taken = false;
    for name in pod.spec.named_claims() {
        let Some(claim) = snapshot.cluster.claims.get_in(&pod.namespace, name) else {
            return PreFilter::Reject(Rejection::ClaimNotFound(*name));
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
    PreFilter::check(move |info| {
        let mut held = info.pods.iter().flat_map(|pod| &pod.spec.inline_disks);
        if held.any(|held| wanted.iter().any(|wanted| conflict(wanted, held))) {
            Some(Refusal::InlineDiskInUse)
        } else if taken {
            Some(Refusal::ReadWriteOncePodInUse)
        } else {
            None
        }
    })
}

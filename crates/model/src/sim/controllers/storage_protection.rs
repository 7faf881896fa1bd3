//! These finalizers keep a claim while a Pod uses it, and a volume while it is bound
//! (`pkg/controller/volume/pvcprotection/` and `pvprotection/`).

use crate::cluster::VolumePhase;
use crate::sim::indexer::Group;
use crate::sim::{Key, What, World};

pub fn sync(world: &mut World) {
    let claims = world.claims_in(Group::Terminating);
    for claim in claims.iter().filter(|claim| claim.finalizers.is_empty()) {
        if claim.unprotected || world.cluster.users_of(claim).next().is_none() {
            world.remove(claim.reference(), None);
        }
    }
    let volumes = world.volumes_in(Group::Terminating);
    for volume in volumes.iter().filter(|volume| volume.finalizers.is_empty()) {
        // The external-attacher has a finalizer on it too.
        let is_attached = !world.cluster.attachments.within(&volume.name).is_empty();
        let is_held = volume.phase == VolumePhase::Bound || is_attached;
        if volume.unprotected || !is_held {
            let cause =
                world.latest(&[What::Detached, What::VolumeReleased], Key::Volume(&volume.name));
            world.remove(volume.reference(), cause);
        }
    }
}

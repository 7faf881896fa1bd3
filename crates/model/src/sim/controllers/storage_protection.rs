//! `pkg/controller/volume/pvcprotection/` and `pvprotection/`: the finalizers that keep a claim
//! while a Pod uses it, and a volume while it is bound.

use crate::cluster::{Kind, Reference, VolumePhase};
use crate::sim::{Key, What, World};

pub fn sync(world: &mut World) {
    let cluster = world.cluster.clone();
    for claim in cluster.claims.iter().filter(|it| it.terminating && it.finalizers.is_empty()) {
        if claim.unprotected || cluster.users_of(claim).next().is_none() {
            world.remove(claim.reference(), None);
        }
    }
    for volume in cluster.volumes.iter().filter(|it| it.terminating && it.finalizers.is_empty()) {
        // The external-attacher has a finalizer on it too.
        let is_held = volume.phase == VolumePhase::Bound
            || !cluster.attachments.within(&volume.name).is_empty();
        if volume.unprotected || !is_held {
            let cause =
                world.latest(&[What::Detached, What::VolumeReleased], Key::Volume(&volume.name));
            world.remove(Reference::global(Kind::PersistentVolume, volume.name), cause);
        }
    }
}

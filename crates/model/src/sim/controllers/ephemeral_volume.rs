//! This makes a claim for each generic ephemeral volume
//! (`pkg/controller/volume/ephemeral/controller.go`).

use crate::cluster::{PersistentVolumeClaim, Pod};
use crate::sim::indexer::Group;
use crate::sim::{Key, What, World};

pub fn sync(world: &mut World) {
    for pod in world.pods_in(Group::WithEphemeralVolumes).iter().filter(|pod| !pod.terminating) {
        create_missing_claims(world, pod);
    }
}

fn create_missing_claims(world: &mut World, pod: &Pod) {
    for (name, template) in pod.spec.ephemeral_claims.iter().zip(&pod.spec.ephemeral_templates) {
        if world.cluster.claims.get_in(&pod.namespace, name).is_some() {
            continue;
        }
        let mut claim = PersistentVolumeClaim::clone(template);
        claim.namespace = pod.namespace;
        claim.name = *name;
        claim.owner = Some(pod.reference());
        claim.owner_pod_uid = Some(pod.uid);
        let cause = world.latest(&[What::PodCreated], Key::Pod(pod.uid));
        world.create_claim(claim, cause);
    }
}

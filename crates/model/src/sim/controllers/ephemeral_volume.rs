//! `pkg/controller/volume/ephemeral/controller.go`: a claim for each generic ephemeral volume.

use crate::cluster::{Meta, PersistentVolumeClaim};
use crate::sim::{Key, What, World};

pub fn sync(world: &mut World) {
    let pods = world.cluster.pods.clone();
    for pod in pods.iter().filter(|pod| !pod.spec.ephemeral_claims.is_empty() && !pod.terminating) {
        for (name, template) in pod.spec.ephemeral_claims.iter().zip(&pod.spec.ephemeral_templates)
        {
            if world.cluster.claims.get_in(&pod.namespace, name).is_none() {
                let claim = PersistentVolumeClaim {
                    meta: Meta {
                        namespace: pod.namespace,
                        name: *name,
                        owner: Some(pod.reference()),
                        ..template.meta.clone()
                    },
                    controller: Some(pod.uid),
                    ..(**template).clone()
                };
                world.create_claim(claim, world.latest(&[What::PodCreated], Key::Pod(pod.uid)));
            }
        }
    }
}

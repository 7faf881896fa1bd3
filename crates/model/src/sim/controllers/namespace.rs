//! This follows `pkg/controller/namespace/deletion/namespaced_resources_deleter.go`.

use crate::cluster::{Kind, Name, Reference, Time};
use crate::sim::api_server::Cascade;
use crate::sim::{About, Key, Wait, What, World};

/// This is `namespaceDeletionGracePeriod`, in which every API server hears of the deletion.
const GRACE_PERIOD: Time = Time::seconds(5);

pub fn sync(world: &mut World) {
    for namespace in
        world.cluster.namespaces.clone().iter().filter(|namespace| namespace.terminating)
    {
        let reference = Reference::global(Kind::Namespace, namespace.name);
        let cause = world.latest(&[What::Terminating], Key::Object(reference));
        let due = world.time_of(cause).map_or(world.now, |deleted_at| deleted_at + GRACE_PERIOD);
        if !world.has_reached(Wait::NamespaceGrace, &About::object(reference), due) {
            continue;
        }
        let content = next_to_delete(world, namespace.name);
        if content.is_empty() {
            world.remove(reference, cause);
        }
        for object in content {
            world.delete(object, Cascade::Background, cause);
        }
    }
}

/// Pods go first where the release has it so, and nothing else goes while one of them is left.
fn next_to_delete(world: &World, namespace: Name) -> Vec<Reference> {
    let pods = world.cluster.list(Kind::Pod, Some(namespace));
    if world.config.version.deletes_pods_first && !pods.is_empty() {
        return pods;
    }
    let kinds = Kind::WRITABLE.iter().copied().filter(|kind| kind.is_namespaced());
    kinds.flat_map(|kind| world.cluster.list(kind, Some(namespace))).collect()
}

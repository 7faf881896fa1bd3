//! `pkg/controller/garbagecollector/garbagecollector.go`: an object goes when its owner has gone.

use crate::cluster::{Cluster, Kind, Reference, Uid};
use crate::sim::api_server::Cascade;
use crate::sim::{Key, What, World};

/// The finalizer that keeps an owner until its dependents have gone.
pub const FOREGROUND: &str = "foregroundDeletion";

/// An object that has an owner.
struct Dependent {
    object: Reference,
    owner: Reference,
    /// Of an owner that is a Pod, whose name may be used again.
    uid: Option<Uid>,
    terminating: bool,
}

fn dependents(cluster: &Cluster) -> impl Iterator<Item = Dependent> {
    let of = |object, owner: Option<Reference>, uid, terminating| {
        Some(Dependent { object, owner: owner?, uid, terminating })
    };
    let sets = cluster
        .replica_sets
        .iter()
        .map(move |it| of(it.reference(), it.owner, None, it.terminating));
    let pods =
        cluster.pods.iter().map(move |it| of(it.reference(), it.owner, None, it.terminating));
    let claims = cluster
        .claims
        .iter()
        .map(move |it| of(it.reference(), it.owner, it.controller, it.terminating));
    sets.chain(pods).chain(claims).flatten()
}

pub fn sync(world: &mut World) {
    if !may_have_garbage(world) {
        return;
    }
    let cluster = world.cluster.clone();
    for Dependent { object, owner, uid, .. } in dependents(&cluster).filter(|it| !it.terminating) {
        let cascade = match (owner.kind, cluster.workload(owner)) {
            (Kind::Pod, _) => {
                let pod = cluster.pods.get_in(&owner.namespace, &owner.name);
                pod.is_none_or(|pod| Some(pod.uid) != uid).then_some(Cascade::Background)
            }
            (_, Some(it)) => {
                it.finalizers.contains(&FOREGROUND.into()).then_some(Cascade::Foreground)
            }
            // An owner that is not modelled may well exist.
            (kind, None) => Kind::WORKLOADS.contains(&kind).then_some(Cascade::Background),
        };
        if let Some(cascade) = cascade {
            let cause =
                world.latest(&[What::Gone, What::Terminating, What::PodGone], Key::Object(owner));
            world.delete(object, cascade, cause);
        }
    }
    let workloads = Kind::WORKLOADS.iter().filter_map(|kind| cluster.workloads(*kind));
    for workload in workloads.flat_map(|store| store.iter()).filter(|it| it.terminating) {
        let reference = workload.reference();
        let is_awaited = dependents(&world.cluster).any(|it| it.owner == reference);
        let workload = world.update_workload(workload, |it| {
            it.finalizers.retain(|name| is_awaited || **name != *FOREGROUND);
        });
        if workload.finalizers.is_empty() {
            world.remove(reference, None);
        }
    }
}

/// Spares most passes the search: an owner has gone or is going, or a new Pod names one that has.
fn may_have_garbage(world: &World) -> bool {
    let (cluster, seen) = (&world.cluster, world.seen());
    let mut stores =
        Kind::WORKLOADS.iter().filter_map(|it| cluster.workloads(*it).zip(seen.workloads(*it)));
    let lost_workload = stores.any(|(now, before)| {
        now.iter().any(|it| it.terminating)
            || now.changes_since(before).iter().any(|(_, is)| is.is_none())
    });
    let owns_claims = || cluster.claims.iter().any(|claim| claim.controller.is_some());
    let pods = cluster.pods.changes_since(&seen.pods);
    lost_workload
        || pods.iter().any(|(was, is)| {
            was.is_none()
                && is.and_then(|pod| pod.owner).is_some_and(|it| cluster.workload(it).is_none())
        })
        || pods.iter().any(|(was, is)| was.is_some_and(|was| is.is_none_or(|is| is.uid != was.uid)))
            && owns_claims()
}

pub fn orphan_dependents(world: &mut World, owner: Reference) {
    let (cluster, owner) = (world.cluster.clone(), Some(owner));
    for set in cluster.replica_sets.iter().filter(|set| set.owner == owner) {
        world.update_workload(set, |set| set.owner = None);
    }
    for pod in cluster.pods.iter().filter(|pod| pod.owner == owner) {
        world.update_pod(pod, |pod| pod.owner = None);
    }
    for claim in cluster.claims.iter().filter(|claim| claim.owner == owner) {
        world.update_claim(claim, |claim| (claim.owner, claim.controller) = (None, None));
    }
}

//! An object goes when its owner has gone (`pkg/controller/garbagecollector/garbagecollector.go`).

use std::rc::Rc;

use crate::cluster::{Cluster, Kind, Meta, Reference, Uid, Workload};
use crate::sim::api_server::Cascade;
use crate::sim::{Key, What, World};

/// This finalizer keeps an owner until its dependents have gone.
pub const FOREGROUND: &str = "foregroundDeletion";

/// This is an object that has an owner.
struct Dependent {
    object: Reference,
    owner: Reference,
    /// An owner that is a Pod has this too, as its name may be used again.
    owner_uid: Option<Uid>,
    terminating: bool,
}

impl Dependent {
    fn of(kind: Kind, meta: &Meta, owner_uid: Option<Uid>) -> Option<Self> {
        let object = Reference::new(kind, meta.namespace, meta.name);
        Some(Self { object, owner: meta.owner?, owner_uid, terminating: meta.terminating })
    }

    /// Returns how it is to be deleted, if its owner has gone or waits for it to go.
    fn cascade(&self, cluster: &Cluster) -> Option<Cascade> {
        if let Some(owner) = cluster.workload(self.owner) {
            let is_waiting = owner.finalizers.iter().any(|name| name.as_str() == FOREGROUND);
            return if is_waiting { Some(Cascade::Foreground) } else { None };
        }
        let is_owner_gone = if self.owner.kind == Kind::Pod {
            let pod = cluster.pods.get_in(&self.owner.namespace, &self.owner.name);
            pod.is_none_or(|pod| Some(pod.uid) != self.owner_uid)
        } else {
            // An owner of a kind that is not modelled may well exist.
            Kind::WORKLOADS.contains(&self.owner.kind)
        };
        if is_owner_gone { Some(Cascade::Background) } else { None }
    }
}

fn dependents(cluster: &Cluster) -> impl Iterator<Item = Dependent> {
    let sets = cluster.replica_sets.iter().map(|set| Dependent::of(Kind::ReplicaSet, set, None));
    let pods = cluster.pods.iter().map(|pod| Dependent::of(Kind::Pod, pod, None));
    let claims = cluster.claims.iter();
    let claims =
        claims.map(|claim| Dependent::of(Kind::PersistentVolumeClaim, claim, claim.owner_pod_uid));
    sets.chain(pods).chain(claims).flatten()
}

pub fn sync(world: &mut World) {
    // These two tests spare most passes the search through every object.
    if !is_losing_a_workload(world) && !may_pods_leave_garbage(world) {
        return;
    }
    let cluster = world.cluster.clone();
    for dependent in dependents(&cluster).filter(|dependent| !dependent.terminating) {
        if let Some(cascade) = dependent.cascade(&cluster) {
            let deletions = [What::Gone, What::Terminating, What::PodGone];
            let cause = world.latest(&deletions, Key::Object(dependent.owner));
            world.delete(dependent.object, cascade, cause);
        }
    }
    for workload in cluster.all_workloads().filter(|workload| workload.terminating) {
        finish_deletion(world, workload);
    }
}

/// Takes off the foreground finalizer once no dependent is left, and removes a workload with none.
fn finish_deletion(world: &mut World, workload: &Rc<Workload>) {
    let reference = workload.reference();
    let has_dependents = dependents(&world.cluster).any(|dependent| dependent.owner == reference);
    let workload = world.update_workload(workload, |workload| {
        if !has_dependents {
            workload.finalizers.retain(|name| name.as_str() != FOREGROUND);
        }
    });
    if workload.finalizers.is_empty() {
        world.remove(reference, None);
    }
}

fn is_losing_a_workload(world: &World) -> bool {
    for kind in Kind::WORKLOADS {
        let Some(workloads) = world.cluster.workloads(kind) else { continue };
        let Some(seen) = world.seen().workloads(kind) else { continue };
        let is_one_going = workloads.iter().any(|workload| workload.terminating);
        if is_one_going || workloads.changes_since(seen).iter().any(|(_, new)| new.is_none()) {
            return true;
        }
    }
    false
}

/// Returns whether a new Pod names a missing owner, or a Pod has gone that may have owned a claim.
fn may_pods_leave_garbage(world: &World) -> bool {
    let cluster = &world.cluster;
    let mut has_a_pod_gone = false;
    for (old, new) in cluster.pods.changes_since(&world.seen().pods) {
        if let Some(old) = old {
            has_a_pod_gone |= new.is_none_or(|new| new.uid != old.uid);
        } else if let Some(owner) = new.and_then(|pod| pod.owner)
            && cluster.workload(owner).is_none()
        {
            return true;
        }
    }
    has_a_pod_gone && cluster.claims.iter().any(|claim| claim.owner_pod_uid.is_some())
}

pub fn orphan_dependents(world: &mut World, owner: Reference) {
    let cluster = world.cluster.clone();
    for set in cluster.replica_sets.iter().filter(|set| set.owner == Some(owner)) {
        world.update_workload(set, |set| set.owner = None);
    }
    for pod in cluster.pods.iter().filter(|pod| pod.owner == Some(owner)) {
        world.update_pod(pod, |pod| pod.owner = None);
    }
    for claim in cluster.claims.iter().filter(|claim| claim.owner == Some(owner)) {
        world.update_claim(claim, |claim| {
            claim.owner = None;
            claim.owner_pod_uid = None;
        });
    }
}

//! Creating, updating and deleting objects, with grace periods and finalizers
//! (`k8s.io/apiserver/pkg/registry/generic/registry/store.go` and `pkg/registry/rest/delete.go`).

pub mod admission;
pub mod error;
pub mod eviction;

use std::rc::Rc;

use crate::cluster::{
    AnyObject, Containers, Kind, Meta, Name, Namespace, Node, OUT_OF_SERVICE,
    PersistentVolumeClaim, Phase, Pod, Reference, Time, Uid, Workload,
};
use crate::scheduler::ClusterEvent;
use crate::sim::controllers::garbage_collector;
use crate::sim::node::machine;
use crate::sim::scheduling::scheduling_queue;
use crate::sim::{About, ApiError, Key, NodeSize, What, World};

/// What becomes of an object's dependents when it is deleted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cascade {
    Background,
    Foreground,
    Orphan,
}

impl World {
    /// False if there is no such Node, or the edit changes nothing.
    pub fn update_node(&mut self, name: &str, edit: impl FnOnce(&mut Node)) -> bool {
        let Some(old) = self.cluster.nodes.get(name) else { return false };
        let mut node = Node::clone(old);
        edit(&mut node);
        let changed = node != **old;
        if changed {
            self.cluster.nodes.put(node);
            scheduling_queue::notify(self, ClusterEvent::NodeUpdated);
        }
        changed
    }

    /// As a user does it, so with a record of what changed.
    pub fn edit_node(&mut self, name: &Name, edit: impl FnOnce(&mut Node)) -> bool {
        let Some(old) = self.cluster.nodes.get(name).cloned() else { return false };
        if !self.update_node(name, edit) {
            return false;
        }
        let Some(new) = self.cluster.nodes.get(name) else { return false };
        let what = match (old.unschedulable, new.unschedulable) {
            (false, true) => What::Cordoned,
            (true, false) => What::Uncordoned,
            _ if new.has_taint(OUT_OF_SERVICE) && !old.has_taint(OUT_OF_SERVICE) => {
                What::TaintedOutOfService
            }
            _ if new.taints.iter().any(|taint| !old.taints.contains(taint)) => What::Tainted,
            _ if new.taints.len() < old.taints.len() => What::Untainted,
            _ => What::NodeUpdated,
        };
        self.record(what, About::node(name), None);
        true
    }

    pub fn delete_node(&mut self, name: &Name) {
        if self.cluster.nodes.get(name).is_some() {
            self.cluster.nodes.remove("", name);
            // The garbage collector follows the CSINode's owner reference.
            self.cluster.csi_nodes.remove("", name);
            self.record(What::NodeDeleted, About::node(name), None);
            let message = format!("Node {name} event: Removing Node {name} from Controller");
            self.event(Reference::global(Kind::Node, *name), "RemovingNode", message);
            scheduling_queue::notify(self, ClusterEvent::NodeDeleted);
        }
    }

    pub fn update_pod(&mut self, pod: &Pod, edit: impl FnOnce(&mut Pod)) -> Rc<Pod> {
        let mut pod = pod.clone();
        edit(&mut pod);
        self.work += 40;
        self.cluster.pods.put(pod)
    }

    /// An error is admission's refusal.
    pub fn create_pod(&mut self, mut pod: Pod, cause: Option<usize>) -> Result<Rc<Pod>, ApiError> {
        admission::admit_pod(&self.cluster, &mut pod)?;
        self.pods_made += 1;
        (pod.uid, pod.created_at) = (Uid(self.pods_made), self.now);
        let node = pod.node_name.take().or(pod.spec.node_name);
        let pod = self.cluster.pods.put(pod);
        self.record(What::PodCreated, About::pod(&pod), cause);
        self.work += 150;
        Ok(node.map_or(pod.clone(), |node| self.bind(&pod, &node, None)))
    }

    pub fn bind(&mut self, pod: &Pod, node: &Name, cause: Option<usize>) -> Rc<Pod> {
        let pod =
            self.update_pod(pod, |pod| (pod.node_name, pod.nominated_node) = (Some(*node), None));
        self.record(What::PodBound, About::pod(&pod), cause);
        pod
    }

    pub fn delete_pod(&mut self, pod: &Rc<Pod>, cause: Option<usize>) {
        self.delete_pod_within(pod, None, cause);
    }

    /// A graceful delete, by default with the Pod's own grace period. It only marks a Pod that has
    /// a Node: the kubelet does the rest.
    pub fn delete_pod_within(&mut self, pod: &Rc<Pod>, grace: Option<Time>, cause: Option<usize>) {
        let is_immediate = grace.or(pod.spec.grace_period) == Some(Time::ZERO);
        if pod.node_name.is_none() || pod.is_finished() || is_immediate {
            self.remove_pod(pod, cause);
        } else if !pod.terminating {
            let now = Some(self.now);
            let pod = self.update_pod(pod, |pod| {
                (pod.terminating, pod.deleted_at, pod.stalled) = (true, now, false);
                pod.deletion_grace = grace;
            });
            self.record(What::PodTerminating, About::pod(&pod), cause);
        } else if let Some((grace, deleted_at)) = grace.zip(pod.deleted_at)
            && Some(deleted_at + grace) < pod.grace_ends()
        {
            self.update_pod(pod, |pod| pod.deletion_grace = Some(grace));
        }
    }

    /// A delete with no grace period. Even that does not get past a finalizer.
    pub fn remove_pod(&mut self, pod: &Rc<Pod>, cause: Option<usize>) {
        if !pod.terminating {
            self.record(What::PodTerminating, About::pod(pod), cause);
        }
        if pod.finalizers.is_empty() {
            self.cluster.pods.remove(&pod.namespace, &pod.name);
            self.record(What::PodGone, About::pod(pod), cause);
            self.release(pod);
        } else if !pod.grace_over {
            let deleted_at = pod.deleted_at.or(Some(self.now));
            self.update_pod(pod, |pod| {
                (pod.terminating, pod.grace_over, pod.deleted_at) = (true, true, deleted_at);
            });
        }
    }

    /// Removes a Pod that is known to have stopped. One that a finalizer keeps is marked as finished,
    /// and so gives up its place and its volumes all the same.
    pub fn finish_pod(&mut self, pod: &Rc<Pod>, phase: Phase, cause: Option<usize>) {
        if pod.finalizers.is_empty() || pod.is_finished() {
            return self.remove_pod(pod, cause);
        }
        let pod = self.update_pod(pod, |pod| {
            (pod.phase, pod.containers) = (phase, Containers::Unreported);
            (pod.containers_ready, pod.ready) = (false, false);
        });
        self.release(&pod);
        self.remove_pod(&pod, cause);
    }

    /// Tells the scheduler that a Pod no longer holds its place.
    pub fn release(&mut self, pod: &Pod) {
        if pod.node_name.or(pod.nominated_node).is_some() {
            scheduling_queue::notify_of_room(self, pod);
        }
    }

    pub fn create_claim(&mut self, mut claim: PersistentVolumeClaim, cause: Option<usize>) {
        admission::admit_claim(&self.cluster, &mut claim);
        self.claims_made += 1;
        let uid = crate::cluster::hash(&[&claim.name, &format!("{}", self.now.0)]);
        claim.uid = format!("{uid:08x}-{:04x}", self.claims_made).into();
        claim.created_at = self.now;
        self.record(What::Created, About::object(claim.reference()), cause);
        self.cluster.claims.put(claim);
    }

    pub fn update_claim(
        &mut self,
        claim: &PersistentVolumeClaim,
        edit: impl FnOnce(&mut PersistentVolumeClaim),
    ) {
        let mut claim = claim.clone();
        edit(&mut claim);
        self.cluster.claims.put(claim);
    }

    /// Writes only if the edit changes something.
    pub fn update_workload(
        &mut self,
        old: &Rc<Workload>,
        edit: impl FnOnce(&mut Workload),
    ) -> Rc<Workload> {
        let mut new = Workload::clone(old);
        edit(&mut new);
        if new == **old {
            return old.clone();
        }
        self.work += 60;
        self.cluster.put_workload(new)
    }

    /// Of an object that does not exist yet. A Node gets a machine, and a namespace is made as needed.
    pub fn create(&mut self, mut object: AnyObject) -> Result<(), ApiError> {
        let reference = object.reference();
        if reference.kind.is_namespaced() {
            admission::namespace_lifecycle(&self.cluster, reference)?;
            if self.cluster.namespaces.get(&reference.namespace).is_none() {
                let namespace = Namespace { meta: Meta::named(reference.namespace) };
                self.cluster.namespaces.put(admission::with_name_label(namespace));
            }
        }
        match object {
            AnyObject::Pod(pod) => return self.create_pod(pod, None).map(drop),
            AnyObject::Claim(claim) => self.create_claim(claim, None),
            AnyObject::Node(node) => machine::join(self, node, NodeSize::default().slots),
            _ => {
                match &mut object {
                    AnyObject::Workload(workload) => workload.created_at = self.now,
                    AnyObject::StorageClass(class) => class.created_at = self.now,
                    AnyObject::Namespace(it) => *it = admission::with_name_label(it.clone()),
                    AnyObject::PriorityClass(it) => {
                        admission::admit_priority_class(&self.cluster, it)?
                    }
                    _ => {}
                }
                self.cluster.put(object);
                self.record(What::Created, About::object(reference), None);
            }
        }
        Ok(())
    }

    /// Replaces an object with an edited copy; false if that changes nothing. One that is being
    /// deleted goes with its last finalizer.
    pub fn update(&mut self, mut object: AnyObject) -> bool {
        let reference = object.reference();
        if let AnyObject::Namespace(it) = &mut object {
            *it = admission::with_name_label(it.clone());
        }
        let Some(old) = self.cluster.find(reference).filter(|old| *old != object) else {
            return false;
        };
        match (old, object) {
            (_, AnyObject::Node(node)) => drop(self.edit_node(&reference.name, |old| *old = node)),
            (_, AnyObject::Pod(pod)) => {
                let pod = self.cluster.pods.put(pod);
                let cause = self.record(What::Updated, About::pod(&pod), None);
                if pod.grace_over {
                    self.remove_pod(&pod, cause);
                }
            }
            (AnyObject::Workload(old), AnyObject::Workload(new)) => {
                let is_rollout = old.template.hash != new.template.hash;
                let what = if is_rollout { What::TemplateChanged } else { What::Updated };
                self.cluster.put_workload(new);
                self.record(what, About::object(reference), None);
            }
            (_, object) => {
                self.cluster.put(object);
                self.record(What::Updated, About::object(reference), None);
            }
        }
        true
    }

    /// Marks an object that has finalizers, for whoever holds those to finish with, and removes any other.
    pub fn delete(&mut self, reference: Reference, cascade: Cascade, cause: Option<usize>) {
        let Some(mut object) = self.cluster.find(reference) else { return };
        if cascade == Cascade::Orphan {
            garbage_collector::orphan_dependents(self, reference);
        }
        let marked = match &mut object {
            AnyObject::Node(node) => return self.delete_node(&node.name),
            AnyObject::Pod(pod) => return self.delete_pod(&Rc::new(pod.clone()), cause),
            AnyObject::Claim(claim) => &mut claim.terminating,
            AnyObject::Volume(volume) => &mut volume.terminating,
            AnyObject::Namespace(namespace) => &mut namespace.terminating,
            AnyObject::Workload(workload) => {
                if cascade == Cascade::Foreground && !workload.terminating {
                    workload.finalizers.push(garbage_collector::FOREGROUND.into());
                }
                if workload.finalizers.is_empty() {
                    return self.remove(reference, cause);
                }
                &mut workload.terminating
            }
            _ => return self.remove(reference, cause),
        };
        if !std::mem::replace(marked, true) {
            self.cluster.put(object);
            self.record(What::Terminating, About::object(reference), cause);
        }
    }

    pub fn remove(&mut self, reference: Reference, cause: Option<usize>) {
        self.cluster.remove(reference);
        let cause = cause.or(self.latest(&[What::Terminating], Key::Object(reference)));
        self.record(What::Gone, About::object(reference), cause);
    }
}

//! This keeps objects in groups, as an informer's indexes do (`client-go/tools/cache`). Without it,
//! every pass of every actor would read every object to find the few that concern it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::World;
use crate::cluster::{
    Containers, LabelSelector, Name, Object, PersistentVolume, PersistentVolumeClaim, Pod,
    Reference, Store, VolumeAttachment, VolumePhase, Workload,
};

/// This is what some objects of one kind have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Group {
    OwnedBy(Reference),
    /// They are in this namespace, and have no owner.
    OrphansIn(Name),
    Labelled {
        namespace: Name,
        key: Name,
        value: Name,
    },
    /// These are the attachments to a Node, or the Pods there that have not finished.
    OnNode(Name),
    /// These Pods have no Node, and have not finished.
    Unassigned,
    /// Preemption is making room for these Pods.
    Nominated,
    /// These Pods have no container that runs.
    NotRunning,
    WithEphemeralVolumes,
    /// These claims or volumes are not Bound.
    Unbound,
    /// These claims or volumes are being deleted.
    Terminating,
    /// These attachments are being attached or detached.
    InTransit,
}

fn by_owner(namespace: Name, owner: Option<Reference>) -> Group {
    owner.map_or(Group::OrphansIn(namespace), Group::OwnedBy)
}

fn groups_of_pod(pod: &Pod) -> Vec<Group> {
    let mut groups = vec![by_owner(pod.namespace, pod.owner)];
    if !pod.is_finished() {
        groups.push(pod.node_name.map_or(Group::Unassigned, Group::OnNode));
    }
    if pod.nominated_node.is_some() {
        groups.push(Group::Nominated);
    }
    if pod.containers != Containers::Running {
        groups.push(Group::NotRunning);
    }
    if !pod.spec.ephemeral_claims.is_empty() {
        groups.push(Group::WithEphemeralVolumes);
    }
    groups
}

fn labels_of_pod(pod: &Pod) -> Vec<Group> {
    let namespace = pod.namespace;
    pod.labels.0.iter().map(|&(key, value)| Group::Labelled { namespace, key, value }).collect()
}

fn groups_of_storage(is_bound: bool, is_terminating: bool) -> Vec<Group> {
    let mut groups = Vec::new();
    if !is_bound {
        groups.push(Group::Unbound);
    }
    if is_terminating {
        groups.push(Group::Terminating);
    }
    groups
}

fn groups_of_attachment(attachment: &VolumeAttachment) -> Vec<Group> {
    let mut groups = vec![Group::OnNode(attachment.node)];
    if attachment.detaching || !attachment.attached {
        groups.push(Group::InTransit);
    }
    groups
}

/// An index catches up with its store when it is asked, so one that is never asked costs nothing.
struct Index<T> {
    groups_of: fn(&T) -> Vec<Group>,
    /// These are the objects as they were at the last question.
    seen: Store<T>,
    groups: HashMap<Group, Store<T>>,
}

impl<T: Object> Index<T> {
    fn new(groups_of: fn(&T) -> Vec<Group>) -> RefCell<Self> {
        RefCell::new(Self { groups_of, seen: Store::default(), groups: HashMap::new() })
    }

    fn get(&mut self, store: &Store<T>, group: Group) -> Store<T> {
        let seen = std::mem::replace(&mut self.seen, store.clone());
        for (old, new) in store.changes_since(&seen) {
            if let Some(old) = old {
                self.remove(old);
            }
            if let Some(new) = new {
                self.add(new);
            }
        }
        self.groups.get(&group).cloned().unwrap_or_default()
    }

    fn remove(&mut self, object: &T) {
        let (scope, name) = object.key();
        for group in (self.groups_of)(object) {
            self.groups.entry(group).or_default().remove(scope, name);
        }
    }

    fn add(&mut self, object: &Rc<T>) {
        for group in (self.groups_of)(object) {
            self.groups.entry(group).or_default().put_shared(object.clone());
        }
    }
}

pub struct Indexer {
    pods: RefCell<Index<Pod>>,
    /// This is kept apart because only a cluster that has budgets needs it.
    pods_by_label: RefCell<Index<Pod>>,
    replica_sets: RefCell<Index<Workload>>,
    claims: RefCell<Index<PersistentVolumeClaim>>,
    volumes: RefCell<Index<PersistentVolume>>,
    attachments: RefCell<Index<VolumeAttachment>>,
}

impl Default for Indexer {
    fn default() -> Self {
        Self {
            pods: Index::new(groups_of_pod),
            pods_by_label: Index::new(labels_of_pod),
            replica_sets: Index::new(|set: &Workload| vec![by_owner(set.namespace, set.owner)]),
            claims: Index::new(|claim: &PersistentVolumeClaim| {
                groups_of_storage(claim.is_bound(), claim.terminating)
            }),
            volumes: Index::new(|volume: &PersistentVolume| {
                groups_of_storage(volume.phase == VolumePhase::Bound, volume.terminating)
            }),
            attachments: Index::new(groups_of_attachment),
        }
    }
}

/// Each of these returns the objects as they are now, so the caller may write while it reads them.
impl World {
    pub fn pods_in(&self, group: Group) -> Store<Pod> {
        self.indexer.pods.borrow_mut().get(&self.cluster.pods, group)
    }

    pub fn pods_of(&self, owner: &Workload) -> Store<Pod> {
        self.pods_in(Group::OwnedBy(owner.reference()))
    }

    pub fn replica_sets_in(&self, group: Group) -> Store<Workload> {
        self.indexer.replica_sets.borrow_mut().get(&self.cluster.replica_sets, group)
    }

    pub fn claims_in(&self, group: Group) -> Store<PersistentVolumeClaim> {
        self.indexer.claims.borrow_mut().get(&self.cluster.claims, group)
    }

    pub fn volumes_in(&self, group: Group) -> Store<PersistentVolume> {
        self.indexer.volumes.borrow_mut().get(&self.cluster.volumes, group)
    }

    pub fn attachments_in(&self, group: Group) -> Store<VolumeAttachment> {
        self.indexer.attachments.borrow_mut().get(&self.cluster.attachments, group)
    }

    pub fn selected_pods(&self, namespace: Name, selector: &LabelSelector) -> Vec<Rc<Pod>> {
        let mut index = self.indexer.pods_by_label.borrow_mut();
        let mut groups = Vec::new();
        for rule in &selector.0 {
            if let Some(value) = rule.only_value() {
                let group = Group::Labelled { namespace, key: rule.key, value };
                groups.push(index.get(&self.cluster.pods, group));
            }
        }
        let mut pods = match groups.iter().min_by_key(|pods| pods.len()) {
            Some(smallest) => smallest.to_vec(),
            None => self.cluster.pods.within(&namespace).to_vec(),
        };
        // A group is itself the answer to a selector that has no other rule.
        if selector.0.len() > 1 || groups.is_empty() {
            pods.retain(|pod| selector.matches(&pod.labels));
        }
        pods
    }
}

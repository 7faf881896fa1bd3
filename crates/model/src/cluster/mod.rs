//! The API objects that decide where a Pod can run, as plain data.

mod any_object;
mod hash;
mod kind;
mod meta;
mod name;
mod node;
mod placement;
mod pod;
pub mod quantity;
mod resources;
mod selector;
mod storage;
mod store;
pub mod syntax;
mod table;
mod time;
mod version;
mod workload;

use std::collections::HashMap;
use std::rc::Rc;

pub use hash::hash;
pub use kind::Reference;
pub use meta::Meta;
pub use name::Name;
pub use node::{
    Effect, HOSTNAME, NOT_READY, Node, OUT_OF_SERVICE, Taint, Toleration, UNREACHABLE,
    UNSCHEDULABLE, ZONE,
};
pub use placement::{HostPort, Namespace, PodAffinityTerm, SpreadConstraint};
pub use pod::{Containers, DEFAULT_GRACE_PERIOD, Phase, Pod, PodSpec, Readiness, Uid};
pub use quantity::Quantity;
pub use resources::{CPU, MEMORY, MIB, PODS, Resources};
pub use selector::{LabelSelector, Labels, NodeSelectorTerm, Operator, Requirement};
pub use storage::{
    AttachError, AttachFault, ClaimRef, CsiDriver, CsiNode, CsiNodeDriver, InlineDisk,
    NO_PROVISIONER, PersistentVolume, PersistentVolumeClaim, Sharing, Storage, StorageClass,
    VolumeAttachment, VolumePhase,
};
pub use store::{Object, Store};
pub use table::{AnyObject, Cluster, Kind};
pub use time::Time;
pub use version::Version;
pub use workload::{
    Amount, BudgetStatus, PodDisruptionBudget, PriorityClass, Progress, Rollout, Stateful,
    Strategy, Template, Workload, WorkloadStatus,
};

/// The label that tells a Deployment's ReplicaSets, and their Pods, apart.
pub const POD_TEMPLATE_HASH: &str = "pod-template-hash";
/// The same for the Pods of a StatefulSet or a DaemonSet.
pub const REVISION_HASH: &str = "controller-revision-hash";

/// The labels by which one replica differs from the next.
pub const PER_POD_LABELS: [&str; 3] =
    [POD_NAME, POD_INDEX, "batch.kubernetes.io/job-completion-index"];
pub const POD_NAME: &str = "statefulset.kubernetes.io/pod-name";
pub const POD_INDEX: &str = "apps.kubernetes.io/pod-index";

impl Cluster {
    pub fn pod(&self, uid: Uid) -> Option<&Rc<Pod>> {
        self.pods.iter().find(|pod| pod.uid == uid)
    }

    /// In whichever namespace comes first.
    pub fn pod_named(&self, name: &str) -> Option<&Rc<Pod>> {
        self.pods.iter().find(|pod| *pod.name == *name)
    }

    /// The object as it is now, unless it has gone or another has its name.
    pub fn current(&self, pod: &Pod) -> Option<&Rc<Pod>> {
        self.pods.get_in(&pod.namespace, &pod.name).filter(|now| now.uid == pod.uid)
    }

    pub fn pods_by_owner(&self) -> HashMap<Reference, Vec<&Pod>> {
        let mut all = HashMap::<_, Vec<_>>::new();
        for (owner, pod) in self.pods.iter().filter_map(|pod| Some((pod.owner?, &**pod))) {
            all.entry(owner).or_default().push(pod);
        }
        all
    }

    /// How many Pods there would be, once every workload had its own.
    pub fn pods_wanted(&self) -> u64 {
        let scaled = self.deployments.iter().chain(&*self.replica_sets).chain(&*self.stateful_sets);
        let replicas = scaled.filter(|it| it.owner.is_none()).map(|it| u64::from(it.replicas));
        let bare = self.pods.iter().filter(|pod| pod.owner.is_none()).count();
        // A Deployment's own ReplicaSet can be scaled by hand too.
        let largest = self.replica_sets.iter().map(|it| u64::from(it.replicas)).fold(0, u64::max);
        largest
            .max(replicas.sum::<u64>() + (bare + self.daemon_sets.len() * self.nodes.len()) as u64)
    }

    /// The volumes bound to a Pod's claims.
    pub fn volumes_of(&self, pod: &Pod) -> Vec<&PersistentVolume> {
        let volume = |claim: &Name| {
            let claim = self.claims.get_in(&pod.namespace, claim)?;
            self.volumes.get(claim.volume_name.as_ref()?)
        };
        pod.spec.claims.iter().filter_map(volume).map(|volume| &**volume).collect()
    }

    /// The names of a Pod's volumes that must be attached before it can start.
    pub fn attachable_volumes(&self, pod: &Pod) -> Vec<Name> {
        let volumes = self.volumes_of(pod).into_iter();
        volumes
            .filter(|volume| !volume.driver.is_empty() && self.attach_required(volume))
            .map(|volume| volume.name)
            .collect()
    }

    /// The Pods that keep a claim from being deleted: those that have a Node, even finished ones
    /// (`podUsesPVC` in `pkg/controller/volume/pvcprotection`).
    pub fn users_of(&self, claim: &PersistentVolumeClaim) -> impl Iterator<Item = &Rc<Pod>> {
        let name = claim.name;
        self.pods.within(&claim.namespace).iter().filter(move |pod| {
            let is_shut_down = pod.grace_over && pod.spec.ephemeral_claims.contains(&name);
            pod.node_name.is_some() && pod.spec.claims.contains(&name) && !is_shut_down
        })
    }

    pub fn is_namespace_terminating(&self, name: &str) -> bool {
        self.namespaces.get(name).is_some_and(|namespace| namespace.terminating)
    }

    pub fn uses(&self, pod: &Pod, volume: &str) -> bool {
        self.volumes_of(pod).iter().any(|own| *own.name == *volume)
    }

    pub fn class_of(&self, claim: &PersistentVolumeClaim) -> Option<&StorageClass> {
        self.storage_classes.get(&claim.wants.class).map(|class| &**class)
    }

    /// Of several, the newest (`GetDefaultClass` in `pkg/volume/util/storageclass.go`).
    pub fn default_class(&self) -> Option<&StorageClass> {
        let defaults = self.storage_classes.iter().filter(|class| class.is_default);
        defaults.rev().max_by_key(|class| class.created_at).map(|class| &**class)
    }

    /// A driver with no CSIDriver object is taken to attach.
    pub fn attach_required(&self, volume: &PersistentVolume) -> bool {
        self.csi_drivers.get(&volume.driver).is_none_or(|driver| driver.attach_required)
    }

    /// The ceiling that the scheduler believes. `None` is no ceiling; zero admits nothing.
    pub fn volume_limit(&self, node: &str, driver: &str) -> Option<u32> {
        self.csi_nodes.get(node)?.drivers.iter().find(|entry| *entry.name == *driver)?.count
    }
}

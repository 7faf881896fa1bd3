//! This is the table of the actors, with what wakes each of them.

use super::controllers::{
    attach_detach, daemon_set, deployment, disruption, ephemeral_volume, garbage_collector,
    namespace, node_lifecycle, persistent_volume, pod_gc, stateful_set, storage_protection,
    taint_eviction,
};
use super::node::{csi_driver, kubelet, provisioner};
use super::scheduling::scheduling_queue;
use super::{Actor, World, kubectl};
use crate::cluster::Kind::{
    self, CsiNode, DaemonSet, Deployment, Node, PersistentVolume, PersistentVolumeClaim, Pod,
    PodDisruptionBudget, PriorityClass, ReplicaSet, StatefulSet, StorageClass, VolumeAttachment,
};

/// This is what wakes an actor, besides its own clocks.
#[derive(Clone, Copy)]
pub enum Watch {
    Objects(&'static [Kind]),
    ObjectsAndMachines(&'static [Kind]),
    Everything,
}

pub type Pass = fn(&mut World);

/// These are in order of precedence: after any of them acts, the search starts again from the top.
pub const ACTORS: &[(Actor, Pass, Watch)] = {
    use Watch::{Everything, Objects, ObjectsAndMachines};
    &[
        (Actor::CsiDriver, csi_driver::sync, ObjectsAndMachines(&[VolumeAttachment])),
        (
            Actor::Provisioner,
            provisioner::sync,
            Objects(&[PersistentVolumeClaim, PersistentVolume, VolumeAttachment, StorageClass]),
        ),
        (
            Actor::Kubelet,
            kubelet::sync,
            ObjectsAndMachines(&[Pod, Node, CsiNode, VolumeAttachment, PersistentVolumeClaim]),
        ),
        (Actor::NodeLifecycle, node_lifecycle::sync, ObjectsAndMachines(&[Node])),
        (Actor::NodeTainting, node_lifecycle::sync_taints, Objects(&[Node])),
        (Actor::TaintEviction, taint_eviction::sync, Objects(&[Pod, Node])),
        (Actor::PodGc, pod_gc::sync, Objects(&[Pod, Node])),
        (Actor::Namespace, namespace::sync, Everything),
        (
            Actor::GarbageCollector,
            garbage_collector::sync,
            Objects(&[Pod, Deployment, ReplicaSet, StatefulSet, DaemonSet, PersistentVolumeClaim]),
        ),
        (
            Actor::StorageProtection,
            storage_protection::sync,
            Objects(&[Pod, PersistentVolumeClaim, PersistentVolume, VolumeAttachment]),
        ),
        (
            Actor::ReplicaSet,
            deployment::sync,
            Objects(&[Pod, Deployment, ReplicaSet, PriorityClass]),
        ),
        (
            Actor::StatefulSet,
            stateful_set::sync,
            Objects(&[Pod, StatefulSet, PersistentVolumeClaim, PriorityClass]),
        ),
        (Actor::DaemonSet, daemon_set::sync, Objects(&[Pod, DaemonSet, Node, PriorityClass])),
        (Actor::EphemeralVolume, ephemeral_volume::sync, Objects(&[Pod, PersistentVolumeClaim])),
        (
            Actor::VolumeBinder,
            persistent_volume::sync,
            Objects(&[PersistentVolumeClaim, PersistentVolume, StorageClass]),
        ),
        (
            Actor::Disruption,
            disruption::sync,
            Objects(&[Pod, PodDisruptionBudget, Deployment, ReplicaSet, StatefulSet]),
        ),
        (Actor::Scheduler, scheduling_queue::sync, Everything),
        (
            Actor::AttachDetach,
            attach_detach::sync,
            ObjectsAndMachines(&[Pod, Node, VolumeAttachment, PersistentVolumeClaim]),
        ),
        (Actor::Kubectl, kubectl::sync, Everything),
    ]
};

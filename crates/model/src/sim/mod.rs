//! The control plane as a deterministic simulation that jumps from one deadline to the next.
//!
//! Each actor is a level-triggered loop, as upstream: it looks at the world and does what is due.

mod action;
mod api_server;
mod clocks;
mod controllers;
mod history;
mod indexer;
mod kubectl;
mod node;
mod repetition;
mod run;
mod scenario;
mod scheduling;
mod standstill;
mod trace;
mod vocabulary;
mod world;

pub use action::Action;
pub use api_server::admission::DEFAULT_TOLERATION;
pub use api_server::error::{ApiError, Denial, StatusReason};
pub use api_server::eviction::{Shortfall, shortfall};
pub use controllers::attach_detach::MAX_WAIT_FOR_UNMOUNT;
pub use controllers::daemon_set::target_node;
pub use controllers::pod_gc::{
    LONGEST_FOR_ORPHAN, QUARANTINE as SHORTEST_FOR_ORPHAN, SWEEP as POD_GC_SWEEP,
};
use controllers::{
    attach_detach, daemon_set, deployment, disruption, ephemeral_volume, garbage_collector,
    namespace, node_lifecycle, persistent_volume, pod_gc, stateful_set, storage_protection,
    taint_eviction,
};
pub use kubectl::{
    ACCIDENTS, Applied, Command, CommandError, DEFAULT_CLASS, Dialect, DrainRefusal,
    EVICTION_RETRY, Inquiry, KUBECTL, NodeSize, Patch, PatchType, Patched, Resource, SpecEdit,
    Style, Takes, Usage, is_kubectl_verb, shell,
};
pub use node::attach_limit::{LIMIT_EXCEEDED, MOUNT_TIMEOUT};
pub use node::kubelet::POD_STOP;
pub use node::machine::{Condition, HEARTBEAT, LocalPod, Machine};
pub use node::provisioner::PROVISION_TAKES;
use node::{csi_driver, kubelet, provisioner};
pub use run::simulate;
pub use scenario::{Config, DRIVER, Hardware, Limits, MachineType, NAMESPACE, Scenario, Step};
pub use scheduling::schedule_one::VERDICT_WORK;
use scheduling::scheduling_queue;
pub use standstill::standstill;
pub use trace::{
    About, Attempt, BudgetRefusal, Change, Clock, CommandKind, CreateRefusal, Ending, Event,
    Invocation, Key, Moment, PlayedStep, State, Trace,
};
pub use vocabulary::{Actor, Wait, What};
use world::World;

use crate::cluster::Kind::{
    self, CsiNode, DaemonSet, Deployment, Node, PersistentVolume, PersistentVolumeClaim, Pod,
    PodDisruptionBudget, PriorityClass, ReplicaSet, StatefulSet, StorageClass, VolumeAttachment,
};

/// What wakes an actor, besides its own clocks.
#[derive(Clone, Copy)]
enum Watch {
    Objects(&'static [Kind]),
    ObjectsAndMachines(&'static [Kind]),
    Everything,
}

type Pass = fn(&mut World);

/// In order of precedence: after any of them acts, the search starts again from the top.
const ACTORS: &[(Actor, Pass, Watch)] = {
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

//! The control plane as a deterministic simulation that jumps from one deadline to the next.
//!
//! Each actor is a level-triggered loop, as upstream: it looks at the world and does what is due.

mod action;
mod admission;
mod api_error;
mod api_server;
mod attach_detach;
mod attach_limit;
mod clocks;
mod controller_utils;
mod csi_driver;
mod daemon_set;
mod deployment;
mod disruption;
mod ephemeral_volume;
mod eviction;
mod garbage_collector;
mod history;
mod indexer;
mod kubectl;
mod kubelet;
mod machine;
mod namespace;
mod node_lifecycle;
mod persistent_volume;
mod pod_gc;
mod provisioner;
mod repetition;
mod replica_set;
mod run;
mod scenario;
mod schedule_one;
mod scheduling_queue;
mod standstill;
mod stateful_set;
mod storage_protection;
mod taint_eviction;
mod trace;
mod vocabulary;
mod world;

pub use action::Action;
pub use admission::DEFAULT_TOLERATION;
pub use api_error::{ApiError, Denial, StatusReason};
pub use attach_detach::MAX_WAIT_FOR_UNMOUNT;
pub use attach_limit::{LIMIT_EXCEEDED, MOUNT_TIMEOUT};
pub use daemon_set::target_node;
pub use eviction::{Shortfall, shortfall};
pub use kubectl::{
    ACCIDENTS, Applied, Command, CommandError, DEFAULT_CLASS, Dialect, DrainRefusal,
    EVICTION_RETRY, Inquiry, KUBECTL, NodeSize, Patch, PatchType, Patched, Resource, SpecEdit,
    Style, Takes, Usage, is_kubectl_verb, shell,
};
pub use kubelet::POD_STOP;
pub use machine::{Condition, HEARTBEAT, LocalPod, Machine};
pub use pod_gc::{LONGEST_FOR_ORPHAN, QUARANTINE as SHORTEST_FOR_ORPHAN, SWEEP as POD_GC_SWEEP};
pub use provisioner::PROVISION_TAKES;
pub use run::simulate;
pub use scenario::{Config, DRIVER, Hardware, Limits, MachineType, NAMESPACE, Scenario, Step};
pub use schedule_one::VERDICT_WORK;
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

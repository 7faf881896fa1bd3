//! This is kube-scheduler's decision for one Pod: a verdict for each Node, the scores and the
//! message. Each plugin has a file, under its upstream name in `pkg/scheduler/framework/plugins/`.

mod balanced_allocation;
mod default_preemption;
mod framework;
mod image_locality;
mod inter_pod_affinity;
mod message;
pub mod node_affinity;
mod node_ports;
mod node_resources_fit;
mod node_unschedulable;
pub mod node_volume_limits;
mod pod_topology_spread;
mod refusal;
mod scheduling_gates;
pub mod taint_toleration;
mod trial;
pub mod volume_binding;
mod volume_restrictions;
mod volume_zone;

pub use default_preemption::Preemption;
pub use framework::{
    Check, ClusterEvent, Decision, Filter, MAX_SCORE, NodeInfo, PreFilter, Profile, Scorer,
    Snapshot, Verdict,
};
pub use message::FitError;
pub use refusal::{Failure, Plugin, Refusal, Rejection};
pub use scheduling_gates::NotQueued;

/// This is `pkg/scheduler/apis/config/v1/default_plugins.go`, less DynamicResources. NodeName is
/// left out too: a Pod that names its Node never reaches the queue.
pub static DEFAULT_PROFILE: Profile = Profile {
    filters: &[
        &node_affinity::NAMED_NODES,
        &node_unschedulable::FILTER,
        &taint_toleration::FILTER,
        &node_affinity::FILTER,
        &node_ports::FILTER,
        &node_resources_fit::FILTER,
        &volume_restrictions::FILTER,
        &node_volume_limits::FILTER,
        &node_volume_limits::NODE_STATUS_LIMITS,
        &volume_binding::FILTER,
        &volume_zone::FILTER,
        &pod_topology_spread::FILTER,
        &inter_pod_affinity::FILTER,
    ],
    scorers: &[
        &taint_toleration::SCORER,
        &node_affinity::SCORER,
        &node_resources_fit::SCORER,
        &pod_topology_spread::SCORER,
        &inter_pod_affinity::SCORER,
        &balanced_allocation::SCORER,
        &image_locality::SCORER,
    ],
};

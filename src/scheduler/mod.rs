//! kube-scheduler's decision for one Pod: a verdict per Node, the scores and the message.
//! One file per plugin, under its upstream name in `pkg/scheduler/framework/plugins/`.

mod balanced_allocation;
mod framework;
mod message;
mod node_affinity;
mod node_resources_fit;
mod node_unschedulable;
pub mod node_volume_limits;
mod taint_toleration;

pub use framework::*;

/// The default profile, less the plugins that have nothing to say of any story's Pod. The player
/// links only these.
pub static STORY_PROFILE: Profile = Profile {
    filters: &[
        &node_unschedulable::FILTER,
        &taint_toleration::FILTER,
        &node_affinity::FILTER,
        &node_resources_fit::FILTER,
        &node_volume_limits::FILTER,
    ],
    scorers: &[
        &taint_toleration::SCORER,
        &node_affinity::SCORER,
        &node_resources_fit::SCORER,
        &balanced_allocation::SCORER,
    ],
};

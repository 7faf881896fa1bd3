//! The stories: each gives a cluster, actions and words, and takes every fact from the trace.

pub mod attach_limits;
pub mod detach_on_node_failure;
pub mod rollout;
mod settings;
pub mod web_app;

pub use settings::*;

use crate::cluster::Time;
use crate::sim::{Change, Scenario, Trace};

pub type Milestones = Vec<(&'static str, Option<Time>)>;

/// A story without its words: enough to run it and say what happened when.
pub struct Premise {
    pub id: &'static str,
    pub settings: &'static [Setting],
    pub scenario: fn(&Settings) -> Scenario,
    pub milestones: fn(&Trace) -> Milestones,
}

pub static PREMISES: &[&Premise] =
    &[&attach_limits::PREMISE, &detach_on_node_failure::PREMISE, &rollout::PREMISE];

fn milestones(changes: &[(&'static str, Option<&Change>)]) -> Milestones {
    changes.iter().map(|(name, change)| (*name, change.map(|change| change.at.time))).collect()
}

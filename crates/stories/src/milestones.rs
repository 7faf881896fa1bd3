//! The turning points of a run, which `stuckpod timeline` prints and a real cluster is compared on.

use model::cluster::Time;
use model::sim::{Change, Trace, What};

/// Each milestone has its name, and its time if it came.
pub type Milestones = Vec<(&'static str, Option<Time>)>;

pub fn of(changes: &[(&'static str, Option<&Change>)]) -> Milestones {
    let mut milestones = Vec::new();
    for (name, change) in changes {
        milestones.push((*name, change.map(|change| change.at.time)));
    }
    milestones
}

/// Returns the milestones of a story's only new Pod.
pub fn of_new_pod(trace: &Trace) -> Milestones {
    of(&[
        ("web-created", trace.any(What::PodCreated)),
        ("web-unschedulable", trace.any(What::PodUnschedulable)),
        ("web-bound", trace.any(What::PodBound)),
        ("web-running", trace.any(What::PodRunning)),
    ])
}

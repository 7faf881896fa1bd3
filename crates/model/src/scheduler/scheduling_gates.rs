//! This says which Pods the queue takes (`schedulinggates/scheduling_gates.go` and
//! `pkg/scheduler/eventhandlers.go`, v1.34).

use crate::cluster::Pod;

/// This is why the default scheduler does not look at a Pod. None of these posts an Event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NotQueued {
    Bound,
    Gated,
    OtherScheduler,
    /// It has finished, or is being deleted.
    Ended,
}

impl NotQueued {
    pub fn of(pod: &Pod) -> Option<Self> {
        if pod.node_name.is_some() {
            Some(Self::Bound)
        } else if !pod.is_active() {
            Some(Self::Ended)
        } else if pod.spec.is_gated() {
            Some(Self::Gated)
        } else if pod.spec.other_scheduler.is_some() {
            Some(Self::OtherScheduler)
        } else {
            None
        }
    }

    /// Returns the message of the PodScheduled condition, which the API server writes.
    pub fn message(self) -> Option<&'static str> {
        match self {
            Self::Gated => Some("Scheduling is blocked due to non-empty scheduling gates"),
            Self::Bound | Self::OtherScheduler | Self::Ended => None,
        }
    }
}

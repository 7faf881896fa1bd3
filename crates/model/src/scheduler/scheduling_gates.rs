//! Which Pods the queue takes (`schedulinggates/scheduling_gates.go` and
//! `pkg/scheduler/eventhandlers.go`, v1.34).

use crate::cluster::Pod;

/// Why the default scheduler does not look at a Pod. None of these posts an Event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NotQueued {
    Bound,
    Gated,
    OtherScheduler,
    /// Finished, or being deleted.
    Ended,
}

impl NotQueued {
    pub fn of(pod: &Pod) -> Option<Self> {
        match &pod.spec {
            _ if pod.node_name.is_some() => Some(Self::Bound),
            _ if pod.terminating || pod.is_finished() => Some(Self::Ended),
            spec if spec.is_gated() => Some(Self::Gated),
            spec => spec.other_scheduler.as_ref().map(|_| Self::OtherScheduler),
        }
    }

    /// The PodScheduled condition's. It is the API server that writes it.
    pub fn message(self) -> Option<&'static str> {
        (self == Self::Gated).then_some("Scheduling is blocked due to non-empty scheduling gates")
    }
}

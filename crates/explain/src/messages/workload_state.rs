//! What a workload's own counts of its Pods say, in any shape of text.

use super::object::WorkloadKind;
use super::paste::Paste;
use crate::kinds::{ProblemKind, Stage};

/// A count is `None` where the text doesn't show it.
#[derive(Clone, Copy)]
pub struct PodCounts {
    pub wanted: u32,
    pub made: Option<u32>,
    pub ready: Option<u32>,
}

impl PodCounts {
    /// A Job's Pods end, so all that its counts can show is that it has never made one.
    pub fn of_job(made: u32) -> Self {
        Self { wanted: 1, made: Some(made), ready: None }
    }

    pub fn trouble(self, workload: WorkloadKind) -> Option<ProblemKind> {
        // A StatefulSet holds back each Pod until the one before it is ready.
        let makes_pods_in_turn = workload == WorkloadKind::StatefulSet;
        let due = if makes_pods_in_turn { self.wanted.min(1) } else { self.wanted };
        if self.made.is_some_and(|made| made < due) {
            Some(ProblemKind::PodsNotMade)
        } else if self.ready.is_some_and(|ready| ready < self.wanted) {
            Some(ProblemKind::PodsNotReady)
        } else {
            None
        }
    }

    /// Returns the stage that the workload has reached. With all its Pods up, a refusal is over.
    pub fn reached(self, workload: WorkloadKind) -> Option<Stage> {
        // A Deployment's old Pods can all be ready while its new ones are refused.
        let counts_old_pods = workload == WorkloadKind::Deployment;
        let is_whole = self.ready.is_some_and(|ready| ready >= self.wanted);
        if is_whole && !counts_old_pods { Some(Stage::Claim) } else { None }
    }

    /// `quote` is the text that the counts come from.
    pub fn read(self, paste: &mut Paste, subject: usize, workload: WorkloadKind, quote: &str) {
        paste.subjects[subject].reached = self.reached(workload);
        if let Some(kind) = self.trouble(workload) {
            paste.add_status(subject, kind, quote);
        }
    }
}

/// Returns whether a workload's condition of this type and status reports trouble.
pub fn is_failing(condition: &str, status: &str) -> bool {
    matches!((condition, status), ("ReplicaFailure" | "Failed", "True") | ("Progressing", "False"))
}

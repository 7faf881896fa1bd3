//! The rows of workloads, which are mere numbers without their heading.

use super::readiness;
use crate::kinds::ProblemKind;
use crate::messages::object::WorkloadKind;
use crate::messages::paste::Subject;
use crate::messages::workload_state::PodCounts;

#[derive(Clone, Copy, PartialEq)]
pub enum WorkloadTable {
    Deployments,
    /// Up to v1.12, Deployments had a column for each count.
    EarlyDeployments,
    ReplicaSets,
    StatefulSets,
    DaemonSets,
    Jobs,
}

impl WorkloadTable {
    pub fn with_heading(line: &str) -> Option<Self> {
        let titles: Vec<_> =
            line.split_whitespace().skip_while(|title| title.starts_with("NAME")).collect();
        match titles[..] {
            ["READY", "UP-TO-DATE", ..] => Some(Self::Deployments),
            ["DESIRED", "CURRENT", "UP-TO-DATE", ..] => Some(Self::EarlyDeployments),
            ["DESIRED", "CURRENT", "READY", "AGE", ..] => Some(Self::ReplicaSets),
            ["DESIRED", "CURRENT", "READY", ..] => Some(Self::DaemonSets),
            ["READY", "AGE", ..] => Some(Self::StatefulSets),
            ["STATUS", "COMPLETIONS", ..] | ["COMPLETIONS", ..] | ["DESIRED", "SUCCESSFUL", ..] => {
                Some(Self::Jobs)
            }
            _ => None,
        }
    }

    pub fn kind(self) -> WorkloadKind {
        match self {
            Self::Deployments | Self::EarlyDeployments => WorkloadKind::Deployment,
            Self::ReplicaSets => WorkloadKind::ReplicaSet,
            Self::StatefulSets => WorkloadKind::StatefulSet,
            Self::DaemonSets => WorkloadKind::DaemonSet,
            Self::Jobs => WorkloadKind::Job,
        }
    }

    /// Returns whether a line with these columns after its name is a row of this table.
    pub fn has_row(self, columns: &[&str]) -> bool {
        match (self, columns) {
            (Self::Jobs, [first, second, ..]) => {
                let has_status = first.starts_with(char::is_uppercase);
                let completions = if has_status { second } else { first };
                readiness(completions).is_some() || number(first).and(number(second)).is_some()
            }
            _ => self.counts(columns).is_some(),
        }
    }

    /// Records what the row says of the workload, and returns its trouble if it has one.
    pub fn read(self, columns: &[&str], workload: &mut Subject) -> Option<ProblemKind> {
        if self == Self::Jobs && columns.first() == Some(&"Failed") {
            return Some(ProblemKind::JobFailed);
        }
        let counts = self.counts(columns)?;
        workload.reached = counts.reached(self.kind());
        counts.trouble(self.kind())
    }

    fn counts(self, columns: &[&str]) -> Option<PodCounts> {
        match (self, columns) {
            (Self::Deployments, [ready, up_to_date, ..]) => {
                let pods = readiness(ready)?;
                // Old Pods that are not ready are in no column, so only a lack of all others shows.
                let has_none = pods.ready == 0 && number(up_to_date)? == 0;
                let made = if has_none { Some(0) } else { None };
                Some(PodCounts { wanted: pods.all, made, ready: Some(pods.ready) })
            }
            (Self::StatefulSets, [ready, ..]) => {
                let pods = readiness(ready)?;
                Some(PodCounts { wanted: pods.all, made: None, ready: Some(pods.ready) })
            }
            (Self::EarlyDeployments, [desired, current, _, ready, ..])
            | (Self::ReplicaSets | Self::DaemonSets, [desired, current, ready, ..]) => {
                Some(PodCounts {
                    wanted: number(desired)?,
                    made: Some(number(current)?),
                    ready: Some(number(ready)?),
                })
            }
            _ => None,
        }
    }
}

fn number(column: &str) -> Option<u32> {
    column.parse().ok()
}

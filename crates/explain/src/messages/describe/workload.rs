//! `kubectl describe` of a workload: its counts of Pods, and its conditions.

use super::Description;
use crate::kinds::ProblemKind;
use crate::messages::object::WorkloadKind;
use crate::messages::paste::Paste;
use crate::messages::workload_state::{PodCounts, is_failing};

const REPLICAS: &str = "Replicas";
const PODS: &str = "Pods Status";
const PODS_OF_JOB: &str = "Pods Statuses";
const NODES_WANTED: &str = "Desired Number of Nodes Scheduled";
const NODES_WITH_A_POD: &str = "Current Number of Nodes Scheduled";
const NODES_WITH_A_READY_POD: &str = "Number of Nodes Scheduled with Available Pods";

/// A description doesn't name its kind, but each kind words its counts in its own way.
pub fn kind(description: &Description) -> Option<WorkloadKind> {
    let counts = |label| count(description, REPLICAS, label).is_some();
    if description.has_key(&[PODS_OF_JOB]) {
        Some(WorkloadKind::Job)
    } else if description.has_key(&[NODES_WANTED]) {
        Some(WorkloadKind::DaemonSet)
    } else if counts("current") {
        Some(WorkloadKind::ReplicaSet)
    } else if counts("updated") || description.rows().any(|row| is_rollout_condition(&row)) {
        Some(WorkloadKind::Deployment)
    } else if counts("total") {
        Some(WorkloadKind::StatefulSet)
    } else {
        None
    }
}

fn is_rollout_condition(row: &[&str]) -> bool {
    matches!(row, ["Progressing" | "ReplicaFailure", "True" | "False", _])
}

/// Returns the number before a label, in a value such as `3 desired | 0 total`.
fn count(description: &Description, key: &str, label: &str) -> Option<u32> {
    let words: Vec<_> = description.get(key)?.split_whitespace().collect();
    words.windows(2).find(|pair| pair[1] == label)?[0].parse().ok()
}

pub fn read(description: &Description, kind: WorkloadKind, paste: &mut Paste, subject: usize) {
    for row in description.rows() {
        if let [condition, status, _reason] = row[..]
            && is_rollout_condition(&row)
            && is_failing(condition, status)
        {
            let trouble = if condition == "Progressing" {
                ProblemKind::RolloutStalled
            } else {
                ProblemKind::ReplicaFailure
            };
            paste.add_status(subject, trouble, &row.join(" "));
        }
    }
    let workload = description.get("Name").unwrap_or("The Job");
    if description.get("Suspend") == Some("true") {
        paste.facts.push(format!("{workload} is suspended, so it makes no Pods."));
    } else if let Some(counts) = pod_counts(description, kind) {
        counts.read(paste, subject, kind, &quote_of_counts(description));
    }
}

fn pod_counts(description: &Description, kind: WorkloadKind) -> Option<PodCounts> {
    let replicas = |label| count(description, REPLICAS, label);
    let number = |key| description.get(key)?.parse().ok();
    match kind {
        WorkloadKind::Deployment => Some(PodCounts {
            // Early releases don't print how many are desired.
            wanted: replicas("desired").or(replicas("total"))?,
            made: replicas("total"),
            ready: replicas("available"),
        }),
        // These don't count their ready Pods, but no more are ready than run.
        WorkloadKind::ReplicaSet | WorkloadKind::StatefulSet => Some(PodCounts {
            wanted: replicas("desired")?,
            made: replicas("current").or(replicas("total")),
            ready: count(description, PODS, "Running"),
        }),
        WorkloadKind::DaemonSet => Some(PodCounts {
            wanted: number(NODES_WANTED)?,
            made: number(NODES_WITH_A_POD),
            ready: number(NODES_WITH_A_READY_POD),
        }),
        WorkloadKind::Job => {
            // Earlier releases say Running for Active.
            let labels = ["Active", "Running", "Succeeded", "Failed"];
            let counts = labels.iter().filter_map(|label| count(description, PODS_OF_JOB, label));
            Some(PodCounts::of_job(counts.reduce(u32::saturating_add)?))
        }
    }
}

fn quote_of_counts(description: &Description) -> String {
    let keys =
        [REPLICAS, NODES_WANTED, NODES_WITH_A_POD, NODES_WITH_A_READY_POD, PODS, PODS_OF_JOB];
    let fields = description.fields().filter(|(key, _)| keys.contains(key));
    let lines: Vec<_> = fields.map(|(key, value)| format!("{key}: {value}")).collect();
    lines.join(", ")
}

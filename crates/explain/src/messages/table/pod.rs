//! A row of `kubectl get pods` (`printPod` in `pkg/printers/internalversion/printers.go`).

use import::snapshot::status::MANY_RESTARTS;

use super::{Readiness, readiness};
use crate::kinds::{ProblemKind, Stage};
use crate::messages::event_row::is_age;
use crate::messages::mentions::name;
use crate::messages::paste::Subject;
use crate::squashed::Squashed;

pub fn is_row(columns: &[&str]) -> bool {
    let [ready, status, rest @ ..] = columns else { return false };
    readiness(ready).is_some()
        && status.starts_with(char::is_uppercase)
        && rest.first().is_none_or(|restarts| restarts.parse::<u32>().is_ok())
}

/// Records what the row says of the Pod, and returns its trouble if it has one.
pub fn read(columns: &[&str], pod: &mut Subject) -> Option<ProblemKind> {
    let [ready, status, rest @ ..] = columns else { return None };
    let containers = readiness(ready)?;
    let init_status = status.strip_prefix("Init:");
    let restarts = rest.first().and_then(|count| count.parse().ok());
    // With `-o wide`, the address and the Node follow the age.
    let node = rest.iter().copied().skip_while(|column| !is_age(column)).nth(2).and_then(name);
    pod.about.names.node = pod.about.names.node.or(node);
    pod.about.has_several_containers |= containers.all > 1 || init_status.is_some();
    pod.is_partly_ready = containers.is_partial();
    pod.relapses = *status == "Running" && restarts >= Some(MANY_RESTARTS);

    let (reached, trouble) = meaning_of(init_status.unwrap_or(status), containers);
    pod.reached = reached;
    // A Pod stops counting as ready when its Node does.
    pod.knows_its_node = trouble.is_none();
    trouble
}

impl Readiness {
    fn is_partial(self) -> bool {
        0 < self.ready && self.ready < self.all
    }
}

/// Returns the stage that a Pod with this STATUS has reached, and its trouble.
fn meaning_of(status: &str, containers: Readiness) -> (Option<Stage>, Option<ProblemKind>) {
    // The STATUS `Init:1/2` counts the init containers that have finished.
    if let Some(finished) = readiness(status) {
        let kind =
            if finished.ready == 0 { ProblemKind::Initializing } else { ProblemKind::InitRunning };
        return (Some(Stage::Attach), Some(kind));
    }
    match status {
        "Running" if containers.ready == containers.all => (Some(Stage::Drain), None),
        // kubectl prints one of these, by its release, if a container has completed and one runs.
        "NotReady" | "Completed" if containers.is_partial() => {
            (Some(Stage::Run), Some(ProblemKind::LikelyJobSidecar))
        }
        "Completed" | "Succeeded" => (Some(Stage::Drain), None),
        "Pending" => (None, Some(ProblemKind::Pending)),
        "SchedulingGated" => (None, Some(ProblemKind::SchedulingGated)),
        "ContainerCreating" | "PodInitializing" => {
            (Some(Stage::Attach), Some(ProblemKind::ContainerCreating))
        }
        "Running" | "NotReady" => (Some(Stage::Run), Some(ProblemKind::NotReady)),
        "Terminating" => (Some(Stage::Stop), Some(ProblemKind::Terminating)),
        "Unknown" => (None, Some(ProblemKind::NodeNotReady)),
        "ContainerStatusUnknown" => (None, Some(ProblemKind::Evicted)),
        "Error" | "Failed" => (Some(Stage::Image), Some(ProblemKind::ContainerFailed)),
        // Any other STATUS is the kubelet's own reason.
        reason => {
            let kind = ProblemKind::of_reason(reason, &Squashed::new(reason));
            (Some(Stage::Image), Some(kind.unwrap_or(ProblemKind::UnknownWarning)))
        }
    }
}

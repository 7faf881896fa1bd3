//! A run as lines that a person can read.

use std::collections::{BTreeMap, BTreeSet};

use model::cluster::{Name, Time};
use model::phrases::plural;
use model::scheduler::Verdict;
use model::sim::{Actor, Change, Moment, Trace, What};

use super::chain::narrate;

/// What happens from time zero to a moment. A command starts with `$`, and its output with `|`.
pub fn timeline(trace: &Trace, until: Moment) -> Vec<(Moment, String)> {
    let mut lines = Vec::new();
    for command in &trace.commands {
        lines.push((command.started, format!("$ {}", command.written)));
        lines.extend(command.output.iter().map(|(at, line)| (*at, format!("| {line}"))));
        let failure = command.ended.filter(|(_, status)| *status != 0);
        lines.extend(failure.map(|(at, status)| (at, format!("| exit status {status}"))));
    }
    let since_zero = trace.changes.iter().filter(|change| change.at.time >= Time::ZERO);
    lines.extend(since_zero.filter_map(|change| Some((change.at, sentence(trace, change)?))));
    // A retry that fails in the same words is no news.
    let mut last = BTreeMap::new();
    for event in trace.events.iter().filter(|event| event.warning && event.at.time >= Time::ZERO) {
        if last.insert((event.namespace, &event.object), &event.message) != Some(&event.message) {
            lines.push((
                event.at,
                format!("Warning {} {}: {}", event.reason, event.object, event.message),
            ));
        }
    }
    lines.retain(|(at, _)| at.time >= Time::ZERO && at.state <= until.state);
    lines.sort_by_key(|(at, _)| at.state);
    lines
}

/// `None` for what is routine, or is said by a command's output or by an Event.
fn sentence(trace: &Trace, change: &Change) -> Option<String> {
    let (about, cluster) = (&change.about, &trace.state(change.at).cluster);
    let object =
        about.object.map(|it| format!("{} {}", it.kind.name(), it.name)).unwrap_or_default();
    // A generated volume is easier to tell by its claim.
    let volume = about.volume.and_then(|name| cluster.volumes.get(&name));
    let disk =
        volume.and_then(|it| it.claim_ref).map(|claim| format!("The volume of {}", claim.name));
    let (disk, node) =
        (disk.or(about.volume.map(|name| name.to_string())), about.node.unwrap_or_default());
    match (change.what, change.actor) {
        (What::NodeAdded | What::NodeCutOff | What::NodePoweredOff | What::NodeBack, _) => {
            Some(narrate(change))
        }
        (What::PodTerminating | What::PodGone, _) => Some(narrate(change)),
        (_, Actor::User) => None,
        (What::Attached, _) => Some(format!("{} was attached to {node}", disk?)),
        (What::Detached, _) => Some(format!("{} came off {node}", disk?)),
        (What::BudgetChanged, _) => {
            let budget =
                about.object.and_then(|it| cluster.budgets.get_in(&it.namespace, &it.name))?;
            Some(format!("{object} now allows {}", plural(budget.status.allowed, "disruption")))
        }
        (What::ProgressDeadlineExceeded, _) => {
            Some(format!("The progress deadline of {object} passed"))
        }
        (
            What::DriverAnswered
            | What::CsiNodeWritten
            | What::PodUnschedulable
            | What::PodAdmitted
            | What::PodStopped
            | What::PodEvicted
            | What::EvictionRefused
            | What::MultiAttach
            | What::AttachStarted
            | What::DetachStarted
            | What::Provisioned
            | What::CommandEnded,
            _,
        ) => None,
        _ => Some(narrate(change)),
    }
}

/// The workloads and bare Pods for which the scheduler had equal Nodes to choose from. The model
/// takes the first by name, where the real one picks at random.
pub fn ties(trace: &Trace) -> BTreeSet<Name> {
    let tied = trace.attempts.iter().filter(|attempt| {
        let feasible = attempt.decision.verdicts.iter().filter(|verdict| verdict.refused.is_none());
        let best = feasible.clone().map(Verdict::total).max();
        feasible.filter(|verdict| Some(verdict.total()) == best).count() > 1
    });
    let pods = tied.filter_map(|attempt| trace.state(attempt.at).cluster.pod(attempt.pod));
    pods.map(|pod| pod.workload().map_or(pod.name, |owner| owner.name)).collect()
}

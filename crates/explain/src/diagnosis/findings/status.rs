//! What a Pod's own status and Events show, where the model knows of nothing that holds it up.

use import::snapshot::facts::Event;
use import::snapshot::running::STARTING_SECONDS;
use import::snapshot::status::{BACK_OFF_RESET_SECONDS, Trouble};
use model::cluster::{Phase, Pod};

use super::Findings;
use crate::advice::Fix;
use crate::command::{Command, Names};
use crate::diagnosis::finding::{Finding, WaitingFor};
use crate::diagnosis::gaps;
use crate::kinds::{Kind, Stage};
use crate::squashed::Squashed;

pub fn finding(findings: &Findings, pod: &Pod) -> Option<Finding> {
    let facts = findings.inventory.about(pod);
    match facts.trouble.as_deref() {
        // A Job's Pod that fails by its own error is not Kubernetes' doing.
        Some(trouble)
            if pod.is_finished() && Kind::of_trouble(trouble) == Kind::ContainerFailed =>
        {
            None
        }
        Some(_) if may_only_need_time(findings, pod) => None,
        Some(trouble) => Some(of_trouble(findings, pod, trouble)),
        None if pod.is_finished() => None,
        None if pod.phase == Phase::Pending && facts.pending => Some(not_started(findings, pod)),
        None => relapse(findings, pod),
    }
}

/// A restart ends no trouble that keeps coming back.
fn relapse(findings: &Findings, pod: &Pod) -> Option<Finding> {
    let trouble = findings.inventory.about(pod).relapse.as_deref()?;
    if trouble.running.flatten()? < findings.now.plus(-BACK_OFF_RESET_SECONDS) {
        return None;
    }
    Some(of_trouble(findings, pod, trouble))
}

/// Whether the Pod is not ready, but has only just started and has no warning about it.
pub fn may_only_need_time(findings: &Findings, pod: &Pod) -> bool {
    let Some(trouble) = &findings.inventory.about(pod).trouble else { return false };
    let Some(started) = trouble.running else { return false };
    let is_new = started.is_none_or(|started| findings.now.plus(-STARTING_SECONDS) < started);
    is_new
        && pod.phase == Phase::Running
        && Kind::of_trouble(trouble) == Kind::NotReady
        && telling_warning(findings, pod, &[Stage::Run]).is_none()
}

/// Of the Pod's warnings in these stages, returns the latest that is a cause, or else the one that
/// tells most.
pub fn telling_warning<'a>(
    findings: &Findings<'a>,
    pod: &Pod,
    stages: &[Stage],
) -> Option<(Kind, &'a Event)> {
    let warnings = findings.inventory.warnings(pod);
    most_telling(warnings, |kind| stages.contains(&kind.stage()))
}

/// `events` has the latest first.
pub fn most_telling<'a>(
    events: impl Iterator<Item = &'a Event>,
    counts: impl Fn(Kind) -> bool,
) -> Option<(Kind, &'a Event)> {
    let mut counted = Vec::new();
    for event in events {
        if let Some(kind) = Kind::of_message(Some(&event.reason), &Squashed::new(&event.message))
            && counts(kind)
        {
            counted.push((kind, event));
        }
    }
    // A kind that follows from no other is a cause, and `None` sorts before every other rank.
    counted
        .into_iter()
        .min_by_key(|(kind, _)| if kind.follows().is_empty() { None } else { Some(*kind) })
}

/// Goes by the status, or by a warning that says more of the same.
fn of_trouble(findings: &Findings, pod: &Pod, trouble: &Trouble) -> Finding {
    let of_status = Kind::of_trouble(trouble);
    let stages: &[_] = if of_status.follows().is_empty() { &[] } else { &[of_status.stage()] };
    let (kind, message) = match telling_warning(findings, pod, stages) {
        Some((kind, event)) if kind < of_status => (kind, &event.message),
        _ => (of_status, &trouble.message),
    };
    let cause = format!("{} ({}).", kind.title(), trouble.summary);
    let mut finding = Finding::guided(
        pod,
        WaitingFor::Other,
        cause,
        kind.guide(&findings.examination.about(pod)),
    );
    if trouble.running.is_none() {
        finding.status = trouble.status.clone();
    }
    if !message.is_empty() {
        finding.message = Some(message.clone());
    }
    finding
}

/// The Pod has its Node, and no container has got anywhere.
fn not_started(findings: &Findings, pod: &Pod) -> Finding {
    let mut doubts = gaps::disk_doubts(&findings.examination.snapshot, pod);
    let on_the_node =
        telling_warning(findings, pod, &[Stage::Mount, Stage::Sandbox, Stage::Image, Stage::Start]);
    // Its disks are attached as far as the snapshot shows, so a warning about that may be over.
    let of_a_disk = telling_warning(findings, pod, &[Stage::Attach])
        .filter(|(_, event)| !doubts.is_empty() || *event.reason == *"FailedMount");
    let warnings = on_the_node.into_iter().chain(of_a_disk);
    let finding = match warnings.max_by_key(|(kind, event)| (kind.follows().is_empty(), event.at)) {
        Some((kind, event)) => {
            let cause = format!("It has a Node, and has not started. {}.", kind.title());
            let guide = kind.guide(&findings.examination.about(pod));
            Finding::guided(pod, WaitingFor::Other, cause, guide).quoting(Some(&event.message))
        }
        None => unexplained(findings, pod),
    };
    if !findings.inventory.facts.has_events {
        doubts.push(gaps::EVENTS);
    }
    finding.doubted(doubts.into_iter().map(gaps::Missing::sentence))
}

fn unexplained(findings: &Findings, pod: &Pod) -> Finding {
    let mut cause = String::from("It has a Node, and has not started.");
    if let Some(created) = findings.inventory.about(pod).created {
        cause += &format!(" It was created at {}.", created.seen_from(findings.now));
    }
    let next =
        Fix::new("If it stays so, read its events.").by(Command::DESCRIBE_POD, &Names::of(pod));
    let guess = "Nothing in the snapshot shows why. It may be pulling an image, or mounting.";
    Finding::new(pod, WaitingFor::Other, cause, next).doubted([guess.into()])
}

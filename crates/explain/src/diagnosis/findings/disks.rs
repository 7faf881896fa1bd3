//! A Pod that has its Node, and waits for a disk.

use import::snapshot::facts::AttachmentFacts;
use import::time::Instant;
use model::cluster::{Name, Pod};
use report::{DiskHold, DiskWait};

use super::{Findings, force_detach, lost_node};
use crate::advice::{Fix, STOPPING_RISK};
use crate::command::{Command, Names};
use crate::diagnosis::changes::trial;
use crate::diagnosis::finding::{Finding, HeldDisk, WaitClock, WaitingFor};
use crate::diagnosis::gaps;
use crate::kinds::{Guide, Kind};
use crate::pod::full_name;
use crate::step::Step;

pub fn finding(findings: &Findings, pod: &Pod, wait: &DiskWait) -> Finding {
    let mut finding = match &wait.hold {
        DiskHold::InUse(user) => in_use(findings, pod, wait, user),
        DiskHold::Mounted if findings.inventory.is_lost(&wait.node) => {
            force_detach::finding(findings, pod, wait)
        }
        DiskHold::Mounted => not_unmounted(findings, pod, wait),
        DiskHold::DetachDue => detach_due(findings, pod, wait),
        DiskHold::Detaching => detaching(findings, pod, wait),
        DiskHold::Attaching | DiskHold::AttachRefused(_) => attaching(findings, pod, wait),
    };
    for DiskWait { volume, node, hold } in findings.situation.disk_waits(pod) {
        if !matches!(hold, DiskHold::Attaching | DiskHold::AttachRefused(_)) {
            finding.disks.push(held(findings, volume, node));
        }
    }
    let snapshot = &findings.examination.snapshot;
    let mut doubts = gaps::disk_doubts(snapshot, pod);
    if snapshot.cluster.csi_drivers.is_empty() && finding.wait == WaitingFor::Attach {
        doubts.push(gaps::CSI_DRIVERS);
    }
    finding.doubted(doubts.into_iter().map(gaps::Missing::sentence))
}

/// Lists the Pod's disks that are attached to its own Node.
pub fn held_by(findings: &Findings, pod: &Pod) -> Vec<HeldDisk> {
    let Some(node) = pod.node_name else { return Vec::new() };
    let cluster = findings.situation.cluster();
    let mut volumes = cluster.attachable_volumes(pod);
    volumes.retain(|volume| cluster.attachments.get_in(volume, &node).is_some());
    volumes.into_iter().map(|volume| held(findings, volume, node)).collect()
}

fn held(findings: &Findings, volume: Name, node: Name) -> HeldDisk {
    let users = findings.situation.users_of(volume, node).filter(|pod| pod.wants_volumes());
    HeldDisk {
        volume: volume.to_string(),
        node: node.to_string(),
        pods: users.map(|pod| full_name(pod)).collect(),
    }
}

pub fn attachment<'a>(findings: &Findings<'a>, wait: &DiskWait) -> Option<&'a AttachmentFacts> {
    findings.inventory.facts.attachments.get(&(wait.volume, wait.node))
}

/// Fits the advice of a kind to the attachment.
fn guide(findings: &Findings, pod: &Pod, wait: &DiskWait, kind: Kind) -> Guide {
    let mut about = findings.examination.about(pod);
    about.names.attachment = attachment(findings, wait).map(|facts| facts.name);
    about.names.volume = Some(wait.volume);
    kind.guide(&about)
}

fn since(findings: &Findings, at: Option<Instant>) -> String {
    at.map(|at| format!(" since {}", at.seen_from(findings.now))).unwrap_or_default()
}

fn attaching(findings: &Findings, pod: &Pod, wait: &DiskWait) -> Finding {
    let DiskWait { volume, node, .. } = wait;
    let facts = attachment(findings, wait);
    let mut warnings = findings.inventory.warnings(pod).map(|event| &event.message);
    let warning =
        warnings.find(|words| words.contains("Attach failed") && words.contains(&**volume));
    let error = facts.and_then(|facts| facts.attach_error.as_ref()).or(warning);
    let kind = error.map(|error| Kind::of_attach_error(error));
    let cause = match (kind, facts) {
        (Some(kind), _) => format!("The attach of {volume} to {node} fails. {}.", kind.title()),
        (None, _) if matches!(wait.hold, DiskHold::AttachRefused(_)) => {
            format!("The attach of {volume} to {node} fails.")
        }
        (None, Some(facts)) => {
            format!("{volume} has been attaching to {node}{}.", since(findings, facts.created))
        }
        (None, None) => format!(
            "No attach of {volume} to {node} has been asked for, as far as the snapshot shows."
        ),
    };
    let guide = guide(findings, pod, wait, kind.unwrap_or(Kind::of_disk_hold(&wait.hold)));
    Finding::guided(pod, WaitingFor::Attach, cause, guide).quoting(error.map(String::as_str)).timed(
        WaitClock::none("The attach is tried until it works, and a bound Pod is never moved."),
    )
}

fn detaching(findings: &Findings, pod: &Pod, wait: &DiskWait) -> Finding {
    let DiskWait { volume, node, .. } = wait;
    let facts = attachment(findings, wait);
    let error = facts.and_then(|facts| facts.detach_error.as_deref());
    let since = since(findings, facts.and_then(|facts| facts.deleted));
    let mut cause = format!("{volume} has been detaching from {node}{since}.");
    let (kind, clock) = if error.is_some() {
        cause += " The detach fails, with the error below.";
        (Kind::DetachFailed, "The detach is tried for ever, whether or not it can work.")
    } else {
        (Kind::of_disk_hold(&wait.hold), "It takes as long as the driver takes.")
    };
    if findings.inventory.is_lost(node) {
        cause += &format!(" That Node {}.", lost_node::how_lost(findings.examination, node));
    }
    let guide = guide(findings, pod, wait, kind);
    Finding::guided(pod, WaitingFor::Detach, cause, guide)
        .quoting(error)
        .timed(WaitClock::none(clock))
}

pub fn unwanted(DiskWait { volume, node, .. }: &DiskWait) -> String {
    format!("It needs {volume}, which is still attached to {node}, though no Pod there wants it.")
}

fn detach_due(findings: &Findings, pod: &Pod, wait: &DiskWait) -> Finding {
    let next = Fix::new("Wait. If no detach starts, read the log of kube-controller-manager.")
        .weighed("Usually seconds.", "None.");
    Finding::new(pod, WaitingFor::Detach, unwanted(wait), next)
        .timed(WaitClock::none("Nothing holds the detach back, so it should start at once."))
        .shown_in(findings.examination.story(pod, Step::DISK_MOVES))
}

fn not_unmounted(findings: &Findings, pod: &Pod, wait: &DiskWait) -> Finding {
    let next = Fix::new(
        "Wait. If it lasts, look for a failing unmount in the logs of the kubelet and the driver \
         on that Node.",
    )
    .weighed("Usually seconds.", "None.");
    Finding::new(
        pod,
        WaitingFor::Unmount,
        unwanted(wait) + " Its kubelet has not confirmed the unmount.",
        next,
    )
    .timed(WaitClock::none("A detach is never forced from a Node that is Ready."))
    .shown_in(findings.examination.story(pod, Step::DOUBT))
}

fn in_use(findings: &Findings, pod: &Pod, wait: &DiskWait, user: &Pod) -> Finding {
    let DiskWait { volume, node, .. } = wait;
    let cause = format!("It needs {volume}, which {} holds on {node}.", user.name);
    if findings.inventory.is_lost(node)
        && let Some(diagnosis) = findings.diagnose(user)
    {
        let cause =
            format!("{cause} That Node {}.", lost_node::how_lost(findings.examination, node));
        return lost_node::removal(findings, user, *node, &diagnosis).holding_up(pod, cause);
    }
    if let Some(end) = findings.inventory.about(user).grace_ends {
        return user_is_stopping(findings, pod, user, end, cause);
    }
    let finding = match rollout_between(findings, pod, user) {
        Some(deployment) => in_rollout(pod, deployment, cause)
            .shown_in(findings.examination.story(pod, Step::DEADLOCK)),
        None => {
            shared_claim(pod, user, cause).shown_in(findings.examination.story(pod, Step::ONE_NODE))
        }
    };
    finding.timed(WaitClock::none("A disk is never taken from a Pod that runs on a Ready Node."))
}

fn user_is_stopping(
    findings: &Findings,
    pod: &Pod,
    user: &Pod,
    end: Instant,
    cause: String,
) -> Finding {
    let name = user.name;
    let text = format!(
        "The grace period of {name} ends at {}. The unmount and the detach follow.",
        end.seen_from(findings.now)
    );
    let next = Fix::new(format!("Wait for {name} to stop. If it outstays that, read its events."))
        .by(Command::DESCRIBE_POD, &Names::of(user))
        .tried_by(Vec::new())
        .weighed("The rest of its grace period, then the detach and the attach.", "None.");
    Finding::new(pod, WaitingFor::PodStop, cause + " That Pod is stopping.", next)
        .timed(WaitClock::ends(None, Some(end), text))
        .shown_in(findings.examination.story(pod, Step::DISK_MOVES))
}

fn shared_claim(pod: &Pod, user: &Pod, cause: String) -> Finding {
    let stop = Fix::new(format!(
        "If {} should not have the disk, scale down or delete what runs it.",
        user.name
    ))
    .by(Command::DESCRIBE_POD, &Names::of(user))
    .tried_by(vec![trial::stop(user)])
    .weighed("That Pod stops.", STOPPING_RISK);
    let share =
        Fix::new("If both need storage, give each its own claim, or keep them on one Node.")
            .weighed("A change to their templates.", "A new claim starts empty.");
    Finding::new(pod, WaitingFor::DiskInUse, cause, stop).with_alternatives([share])
}

/// Returns the Deployment, if the two Pods are of different ReplicaSets of one. Only the
/// ReplicaSets' names show this.
fn rollout_between(findings: &Findings, new: &Pod, old: &Pod) -> Option<Name> {
    let deployment_and_hash = |pod: &Pod| {
        if findings.inventory.about(pod).owner_kind.as_deref() != Some("ReplicaSet") {
            return None;
        }
        pod.owner?.name.as_str().rsplit_once('-')
    };
    let (deployment, hash) = deployment_and_hash(new)?;
    let (old_deployment, old_hash) = deployment_and_hash(old)?;
    if deployment == old_deployment && hash != old_hash { Some(deployment.into()) } else { None }
}

fn in_rollout(pod: &Pod, deployment: Name, cause: String) -> Finding {
    let names = Names { deployment: Some(deployment), ..Names::of(pod) };
    let recreate =
        Fix::new("Have the Deployment stop the old Pod first, with the Recreate strategy.")
            .by(Command::RECREATE, &names)
            .weighed(
                "No Pod serves while the disk moves, now and in every later rollout.",
                "None to the data on the disk. The old Pod's emptyDir data goes with it.",
            );
    let undo = Fix::new("Roll back, and keep the old Pod.")
        .by(Command::UNDO_ROLLOUT, &names)
        .weighed("The new version doesn't ship.", "None.");
    let cause = cause + " This looks like a rolling update, in which each Pod waits for the other.";
    Finding::new(pod, WaitingFor::DiskInUse, cause, recreate).with_alternatives([undo])
}

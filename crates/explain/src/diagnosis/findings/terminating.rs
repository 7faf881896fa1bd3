//! A Terminating Pod whose Node is well. It needs attention once its grace period is over.

use model::cluster::{Name, Pod};

use super::status::telling_warning;
use super::{Findings, disks};
use crate::advice::{FORCE_DELETE, Fix, some_of};
use crate::command::{Command, Names};
use crate::diagnosis::finding::{Finding, WaitClock, WaitingFor};
use crate::diagnosis::gaps;
use crate::kinds::{Kind, Stage};

pub fn kept(findings: &Findings, pod: &Pod, kind: Kind, finalizers: &[Name]) -> Option<Finding> {
    let ended = grace_ended(findings, pod)?;
    let cause = format!(
        "Its grace period ended at {ended}, but it has finalizers: {}.",
        some_of(finalizers)
    );
    let guide = kind.guide(&findings.examination.about(pod));
    Some(overdue(findings, pod, Finding::guided(pod, WaitingFor::Finalizer, cause, guide)))
}

pub fn not_stopped(findings: &Findings, pod: &Pod) -> Option<Finding> {
    let cause = format!(
        "Its grace period ended at {}, and its kubelet has not confirmed that its containers are \
         stopped and its volumes unmounted.",
        grace_ended(findings, pod)?
    );
    let finding = match telling_warning(findings, pod, &[Stage::Stop]) {
        Some((kind, event)) if kind.is_failure_to_stop() => {
            let guide = kind.guide(&findings.examination.about(pod));
            Finding::guided(pod, WaitingFor::PodStop, format!("{cause} {}.", kind.title()), guide)
                .quoting(Some(&event.message))
        }
        _ => {
            let names = Names::of(pod);
            let ask = Fix::new("Read its events, and then the kubelet's log on its Node.")
                .by(Command::DESCRIBE_POD, &names);
            Finding::new(pod, WaitingFor::PodStop, cause, ask)
                .with_alternatives([FORCE_DELETE.about(&names)])
        }
    };
    Some(overdue(findings, pod, finding))
}

fn grace_ended(findings: &Findings, pod: &Pod) -> Option<String> {
    let end = findings.inventory.about(pod).grace_ends?;
    if end < findings.now { Some(end.seen_from(findings.now)) } else { None }
}

fn overdue(findings: &Findings, pod: &Pod, mut finding: Finding) -> Finding {
    finding.disks = disks::held_by(findings, pod);
    if findings.inventory.cluster.nodes.is_empty() {
        finding = finding.doubted([gaps::NODES.sentence()]);
    }
    finding.timed(WaitClock::none("Nothing removes the Pod by itself."))
}

//! What the state of a claim, a volume or a VolumeAttachment says, as a description or as YAML.

use model::cluster::Name;

use super::paste::Paste;
use crate::command::Names;
use crate::kinds::{Kind, Stage};

/// `phase` is as kubectl shows it, so it can be Terminating.
pub fn claim(paste: &mut Paste, subject: usize, phase: &str) {
    let reason = format!("claim/{phase}");
    if Kind::knows(&reason) {
        paste.state(subject, &reason, &format!("Status: {phase}"));
    }
    paste.subjects[subject].reached =
        matches!(phase, "Bound" | "Terminating").then_some(Stage::Schedule);
}

/// `terms` are those of its node affinity, in words.
pub fn volume(paste: &mut Paste, subject: usize, phase: &str, policy: &str, terms: &[String]) {
    let reason = format!("volume/{phase}");
    if Kind::knows(&reason) {
        paste.state(subject, &reason, &format!("Status: {phase}"));
    }
    let names = paste.subjects[subject].about.names;
    let volume = names.volume.as_deref().unwrap_or("The volume");
    let reach = match terms {
        [] => "has no node affinity, so the scheduler takes any Node to reach it".into(),
        _ => format!("can be reached only from a Node with {}", terms.join(", or ")),
    };
    let fate = if policy == "Delete" { " Its disk is deleted when its claim is." } else { "" };
    paste.facts.push(format!("{volume} {reach}.{fate}"));
}

pub struct AttachmentState<'a> {
    pub volume: Option<Name>,
    pub node: Option<Name>,
    pub attached: bool,
    pub terminating: bool,
    pub attach_error: Option<&'a str>,
    pub detach_error: Option<&'a str>,
}

impl AttachmentState<'_> {
    pub fn read(&self, paste: &mut Paste, subject: usize) {
        paste.name(subject, Names { volume: self.volume, node: self.node, ..Names::default() });
        let names = paste.subjects[subject].about.names;
        paste.attachments.extend(self.volume.map(|volume| ((volume, self.attached), names)));
        let [volume, node] = [self.volume, self.node].map(Option::unwrap_or_default);
        if self.attached && !self.terminating && self.detach_error.is_none() {
            let fact = format!("{volume} is attached to {node}, and no detach has been asked for.");
            return paste.facts.push(fact);
        }
        match (self.detach_error, self.attach_error) {
            (Some(error), _) => paste.state(subject, "attachment/DetachError", error),
            _ if self.terminating => {
                paste.state(subject, "attachment/Detaching", &format!("{volume} is leaving {node}"))
            }
            (_, Some(error)) => paste.state(subject, "FailedAttachVolume", error),
            _ => paste.state(
                subject,
                "attachment/Pending",
                &format!("{volume} is not attached to {node}"),
            ),
        };
    }
}

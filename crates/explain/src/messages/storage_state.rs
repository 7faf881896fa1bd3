//! What the state of a claim, a volume or a VolumeAttachment says, in any shape of text.
//!
//! A phase here is as kubectl shows it, so it can be Terminating.

use model::cluster::Name;

use super::paste::Paste;
use crate::command::Names;
use crate::kinds::{ProblemKind, Stage};

pub fn kind_of_claim_phase(phase: &str) -> Option<ProblemKind> {
    match phase {
        "Pending" => Some(ProblemKind::ClaimPending),
        "Lost" => Some(ProblemKind::PvcLost),
        "Terminating" => Some(ProblemKind::PvcBeingDeleted),
        _ => None,
    }
}

pub fn kind_of_volume_phase(phase: &str) -> Option<ProblemKind> {
    match phase {
        "Released" => Some(ProblemKind::VolumeReleased),
        "Terminating" | "Failed" => Some(ProblemKind::VolumeBeingDeleted),
        _ => None,
    }
}

pub fn read_claim(paste: &mut Paste, subject: usize, phase: &str) {
    if let Some(kind) = kind_of_claim_phase(phase) {
        paste.add_status(subject, kind, &format!("Status: {phase}"));
    }
    let has_a_volume = matches!(phase, "Bound" | "Terminating");
    paste.subjects[subject].reached = if has_a_volume { Some(Stage::Schedule) } else { None };
}

pub struct VolumeState<'a> {
    pub phase: &'a str,
    pub reclaim_policy: &'a str,
    /// These are the terms of its node affinity, in words.
    pub terms: Vec<String>,
}

impl VolumeState<'_> {
    pub fn read(&self, paste: &mut Paste, subject: usize) {
        if let Some(kind) = kind_of_volume_phase(self.phase) {
            paste.add_status(subject, kind, &format!("Status: {}", self.phase));
        }
        let volume = paste.names(subject).volume.map_or("The volume", Name::as_str);
        let mut fact = if self.terms.is_empty() {
            format!("{volume} has no node affinity, so the scheduler takes any Node to reach it.")
        } else {
            format!("{volume} can be reached only from a Node with {}.", self.terms.join(", or "))
        };
        if self.reclaim_policy == "Delete" {
            fact += " Its disk is deleted when its claim is.";
        }
        paste.facts.push(fact);
    }
}

pub struct AttachmentState<'a> {
    pub volume: Option<Name>,
    pub node: Option<Name>,
    pub is_attached: bool,
    pub is_terminating: bool,
    pub attach_error: Option<&'a str>,
    pub detach_error: Option<&'a str>,
}

impl AttachmentState<'_> {
    pub fn read(&self, paste: &mut Paste, subject: usize) {
        let names = Names { volume: self.volume, node: self.node, ..Names::default() };
        paste.add_names(subject, names);
        paste.add_attachment(paste.names(subject), self.is_attached);
        let volume = self.volume.unwrap_or_default();
        let node = self.node.unwrap_or_default();
        if let Some(error) = self.detach_error {
            paste.add_status(subject, ProblemKind::DetachFailed, error);
        } else if self.is_terminating {
            paste.add_status(
                subject,
                ProblemKind::Detaching,
                &format!("{volume} is leaving {node}"),
            );
        } else if self.is_attached {
            let fact = format!("{volume} is attached to {node}, and no detach has been asked for.");
            paste.facts.push(fact);
        } else if let Some(error) = self.attach_error {
            paste.add_status(subject, ProblemKind::of_attach_error(error), error);
        } else {
            let text = format!("{volume} is not attached to {node}");
            paste.add_status(subject, ProblemKind::AttachPending, &text);
        }
    }
}

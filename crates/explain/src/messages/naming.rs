//! Fits each reason with what the rest of the paste says of its objects.

use std::collections::{HashMap, HashSet};

use model::cluster::Name;

use super::object::{ObjectKind, WorkloadKind, possible_owners};
use super::paste::{Entry, Paste};
use crate::command::Names;
use crate::kinds::{About, ProblemKind, Stage};

pub fn fit(paste: &mut Paste) {
    add_names(paste);
    mark_pinned_pods(paste);
    guess_at_sidecars(paste);
    if let Some(fact) = paste.entries.iter().find_map(holder_of_disk) {
        paste.facts.push(fact);
    }
}

fn add_names(paste: &mut Paste) {
    let sole = sole_troubled_object(paste);
    let namespaces = namespaces_of_pods(paste);
    for entry in &mut paste.entries {
        let subject = &paste.subjects[entry.subject];
        let reason = &mut entry.reason;
        let mut names = reason.about.names.or(subject.about.names);
        if let Some(sole) = sole
            && subject.object.is_none()
            && (names.pod.is_none() || names.pod == sole.pod)
        {
            names = names.or(sole);
        }
        if let Some(pod) = names.pod
            && names.namespace.is_none()
        {
            names.namespace = namespaces.get(&pod).copied().flatten();
        }
        // A disk that is held elsewhere has its attachment there, and any other has it here.
        let is_held = reason.kind == ProblemKind::MultiAttach;
        if let Some(volume) = names.volume
            && let Some(attachment) = paste.attachments.get(&(volume, is_held))
        {
            names.attachment = names.attachment.or(attachment.attachment);
            if is_held && attachment.node != names.node {
                names.lost_node = attachment.node;
            }
        }
        if reason.kind.stage() == Stage::Node {
            names.lost_node = names.node;
        }
        let shown = reason.about.shown.or(subject.about.shown);
        reason.about = About { names, shown, ..subject.about };
    }
}

/// Returns the names of the one Pod or claim that has trouble. Messages that name none are its own.
fn sole_troubled_object(paste: &Paste) -> Option<Names> {
    let mut troubled = HashSet::new();
    for entry in &paste.entries {
        let kind = paste.subjects[entry.subject].object.map(|object| object.kind);
        if matches!(kind, Some(ObjectKind::Pod | ObjectKind::Claim)) {
            troubled.insert(entry.subject);
        }
    }
    match Vec::from_iter(troubled)[..] {
        [subject] => Some(paste.names(subject)),
        _ => None,
    }
}

/// Returns the namespace of each Pod's name, or `None` for a name that is seen in several.
fn namespaces_of_pods(paste: &Paste) -> HashMap<Name, Option<Name>> {
    let mentioned = paste.entries.iter().map(|entry| entry.reason.about.names);
    let of_subjects = paste.subjects.iter().map(|subject| subject.about.names);
    let mut namespaces = HashMap::new();
    for names in mentioned.chain(of_subjects) {
        let (Some(pod), Some(namespace)) = (names.pod, names.namespace) else { continue };
        let known = namespaces.entry(pod).or_insert(Some(namespace));
        if *known != Some(namespace) {
            *known = None;
        }
    }
    namespaces
}

/// A Pod is pinned if its owner shows that, or if any item of the same list does.
fn mark_pinned_pods(paste: &mut Paste) {
    let pins = paste.entries.iter().filter(|entry| entry.reason.kind == ProblemKind::PinnedToNode);
    let lists_with_a_pin: HashSet<_> = pins.map(|entry| entry.position).collect();
    for entry in &mut paste.entries {
        let reason = &mut entry.reason;
        reason.about.pinned |= lists_with_a_pin.contains(&entry.position);
        if reason.about.pinned && reason.kind.may_be_a_pin() {
            reason.kind = ProblemKind::PinnedToNode;
        }
    }
}

/// A Job's Pod seldom has a probe, so a container of it that is not ready has most likely ended.
fn guess_at_sidecars(paste: &mut Paste) {
    let objects = paste.subjects.iter().filter_map(|subject| subject.object);
    let jobs = objects.filter(|object| object.kind == ObjectKind::Workload(WorkloadKind::Job));
    let jobs: HashSet<_> = jobs.map(|job| job.name.as_str()).collect();
    for entry in &mut paste.entries {
        let Some(pod) = entry.reason.about.names.pod else { continue };
        if entry.reason.kind == ProblemKind::NotReady
            && paste.subjects[entry.subject].is_partly_ready
            && possible_owners(pod).any(|owner| jobs.contains(owner))
        {
            entry.reason.kind = ProblemKind::LikelyJobSidecar;
        }
    }
}

/// Says which Node has a disk that a Pod waits for, if the paste shows that.
fn holder_of_disk(entry: &Entry) -> Option<String> {
    if entry.reason.kind != ProblemKind::MultiAttach || entry.reason.past {
        return None;
    }
    let Names { volume, lost_node, attachment, .. } = entry.reason.about.names;
    Some(format!(
        "{} is attached to {}, by {}. If that Node is gone and this stays, the detach is failing, \
         which a table doesn't show and the VolumeAttachment's description does.",
        volume?, lost_node?, attachment?
    ))
}

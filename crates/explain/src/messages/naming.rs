//! Fits each reason with what the rest of the paste says of its objects.

use std::collections::{HashMap, HashSet};

use super::paste::{Entry, Paste};
use crate::command::Names;
use crate::kinds::{About, Kind, Stage};

pub fn fit(paste: &mut Paste) {
    let pinned = Kind::general("scheduler/Pinned");
    let pinned_places: HashSet<_> = paste
        .entries
        .iter()
        .filter(|entry| entry.reason.kind == pinned)
        .map(|entry| entry.place)
        .collect();
    let sole = sole_subject(paste);
    let mentioned = paste.entries.iter().map(|entry| entry.reason.about.names);
    let namespaces: HashMap<_, _> = mentioned.filter_map(|it| it.pod.zip(it.namespace)).collect();
    for Entry { reason, subject, place, .. } in &mut paste.entries {
        let subject = &paste.subjects[*subject];
        let mut names = reason.about.names.or(subject.about.names);
        if let Some(sole) = sole.filter(|sole| {
            subject.object.is_none() && names.pod.is_none_or(|pod| sole.pod == Some(pod))
        }) {
            names = names.or(sole);
        }
        names.namespace = names.namespace.or_else(|| namespaces.get(&names.pod?).copied());
        // A disk that is held elsewhere has its attachment there, and any other has it here.
        let is_held = reason.kind.name == "multi-attach";
        if let Some(own) = names.volume.and_then(|volume| paste.attachments.get(&(volume, is_held)))
        {
            names.attachment = names.attachment.or(own.attachment);
            if is_held && own.node != names.node {
                names.lost_node = own.node;
            }
        }
        if reason.kind.stage == Stage::Node {
            names.lost_node = names.node;
        }
        let is_pinned = subject.about.pinned || pinned_places.contains(place);
        let shown = reason.about.shown.or(subject.about.shown);
        reason.about = About { names, shown, pinned: is_pinned, ..subject.about };
        // Earlier releases word a DaemonSet's pin as they do a selector.
        if is_pinned && reason.kind.name == pinned.name {
            reason.kind = pinned;
        }
    }
    let held = paste
        .entries
        .iter()
        .filter(|entry| entry.reason.kind.name == "multi-attach" && !entry.reason.past);
    let holder = |entry: &Entry| {
        let Names { volume, lost_node, attachment, .. } = entry.reason.about.names;
        Some(format!(
            "{} is attached to {}, by {}. If that Node is gone and this stays, the detach is \
             failing, which a table doesn't show and the VolumeAttachment's description does.",
            volume?, lost_node?, attachment?
        ))
    };
    paste.facts.extend(held.filter_map(holder).take(1));
}

/// The names of the one Pod or claim that has trouble, to which messages that name none belong.
fn sole_subject(paste: &Paste) -> Option<Names> {
    let is_named = |subject: &usize| {
        let object = paste.subjects[*subject].object;
        object.is_some_and(|object| matches!(&*object.kind, "pod" | "persistentvolumeclaim"))
    };
    let mut named = paste.entries.iter().map(|entry| entry.subject).filter(is_named);
    let first = named.next()?;
    named.all(|other| other == first).then(|| paste.subjects[first].about.names)
}

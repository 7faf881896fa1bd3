//! Finds the reasons that are only the effects of others in the same paste.

use std::collections::{HashMap, HashSet};

use model::cluster::Name;

use super::object::{Object, ObjectKind, possible_owners};
use super::paste::{Entry, Origin, Paste, Subject};
use crate::kinds::{ProblemKind, Stage};

/// A cause and its effect have one of these in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tie {
    Subject(usize),
    /// Both are messages that name no Pod and no claim.
    Unnamed,
    Pod {
        namespace: Option<Name>,
        name: Name,
    },
    Claim {
        namespace: Option<Name>,
        name: Name,
    },
    Volume(Name),
    Node(Name),
    /// The effect is this workload's, and the cause's object is named after it.
    Workload(&'static str),
    /// The effect is a workload's, and the cause doesn't say whose it is.
    AnyWorkload,
}

fn mutual_ties(entry: &Entry) -> Vec<Tie> {
    let names = entry.reason.about.names;
    let namespace = names.namespace;
    let mut ties = vec![Tie::Subject(entry.subject)];
    if names.pod.is_none() && names.claim.is_none() && !entry.origin.is_state() {
        ties.push(Tie::Unnamed);
    }
    if let Some(name) = names.pod {
        ties.push(Tie::Pod { namespace, name });
    }
    if let Some(name) = names.claim {
        ties.push(Tie::Claim { namespace, name });
    }
    if let Some(volume) = names.volume {
        ties.push(Tie::Volume(volume));
    }
    ties
}

fn ties_as_cause(entry: &Entry, subject: &Subject) -> Vec<Tie> {
    let names = entry.reason.about.names;
    let mut ties = mutual_ties(entry);
    // One Pod's trouble says nothing of its neighbours.
    if let Some(node) = names.node
        && entry.reason.kind.stage() == Stage::Node
    {
        ties.push(Tie::Node(node));
    }
    match subject.object.map(|object| object.name).or(names.pod) {
        Some(name) => ties.extend(possible_owners(name).map(Tie::Workload)),
        None => ties.push(Tie::AnyWorkload),
    }
    ties
}

fn ties_as_effect(entry: &Entry, subject: &Subject) -> Vec<Tie> {
    let mut ties = mutual_ties(entry);
    if let Some(node) = entry.reason.about.names.node {
        ties.push(Tie::Node(node));
    }
    if let Some(Object { kind: ObjectKind::Workload(_), name, .. }) = subject.object {
        ties.extend([Tie::Workload(name.as_str()), Tie::AnyWorkload]);
    }
    ties
}

pub fn mark(paste: &mut Paste) {
    let mut earliest_kinds: HashMap<(Tie, Stage), ProblemKind> = HashMap::new();
    for entry in paste.entries.iter().filter(|entry| !entry.reason.past) {
        let kind = entry.reason.kind;
        for tie in ties_as_cause(entry, &paste.subjects[entry.subject]) {
            let earliest = earliest_kinds.entry((tie, kind.stage())).or_insert(kind);
            *earliest = kind.min(*earliest);
        }
    }
    for entry in &mut paste.entries {
        let kind = entry.reason.kind;
        for tie in ties_as_effect(entry, &paste.subjects[entry.subject]) {
            for stage in kind.follows() {
                let earliest = earliest_kinds.get(&(tie, *stage));
                entry.reason.follows |= earliest.is_some_and(|earliest| *earliest < kind);
            }
        }
    }
}

/// Drops the statuses and Normal events that say nothing more than the rest does.
pub fn drop_what_adds_nothing(entries: &mut Vec<Entry>) {
    let strong = entries.iter().filter(|entry| !entry.is_weak && !entry.reason.past);
    let said: HashSet<_> = strong.map(|entry| (entry.subject, entry.reason.kind)).collect();
    entries.retain(|entry| {
        // A table's row is kept even as an effect, since it names an object that suffers.
        let is_effect = entry.reason.follows && entry.origin != Origin::Table;
        let is_said = said.contains(&(entry.subject, entry.reason.kind));
        let adds_nothing = entry.reason.past || is_effect || is_said;
        !(entry.is_weak && adds_nothing)
    });
}

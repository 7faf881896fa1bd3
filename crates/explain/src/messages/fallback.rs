//! The answer for a paste in which no reader has found a reason.

use super::paste::Paste;
use super::reason::Reason;
use super::text::{indent, key_and_value};
use crate::kinds::{ProblemKind, Stage};
use crate::squashed::Squashed;

/// A status's `message` is looked for within so many lines of its `reason`.
const NEARBY_LINES: usize = 100;

pub fn reason(paste: &Paste, texts: &[&str]) -> Reason {
    let whole_text = |kind| Reason::new(kind, texts.first().unwrap_or(&""));
    let mut reason = if paste.is_recognised {
        whole_text(ProblemKind::NothingStuck)
    } else if any_has(texts, "No resources found") || any_has(texts, "(NotFound)") {
        whole_text(ProblemKind::NoObjects)
    } else {
        most_telling_status(texts).unwrap_or_else(|| whole_text(ProblemKind::UnknownText))
    };
    if let Some(subject) = paste.subjects.first() {
        reason.about = subject.about;
    }
    reason
}

fn any_has(texts: &[&str], words: &str) -> bool {
    texts.iter().any(|text| text.contains(words))
}

/// Reads a piece of YAML or JSON that is too broken or too short to parse.
fn most_telling_status(texts: &[&str]) -> Option<Reason> {
    let deletion = kind_of_deletion(texts);
    let lines: Vec<_> = texts.iter().flat_map(|text| text.lines()).collect();
    let mut statuses = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if let Some(kind) = kind_of_field(line, deletion) {
            statuses.push((index, kind));
        }
    }
    let (index, kind) =
        statuses.into_iter().min_by_key(|(_, kind)| (kind.stage() != Stage::Stop, *kind))?;
    let message = message_beside(&lines, index).unwrap_or_default();
    Some(Reason::new(kind, &format!("{} {message}", lines[index])))
}

/// The finalizers show which kind of object a `deletionTimestamp` belongs to.
fn kind_of_deletion(texts: &[&str]) -> ProblemKind {
    if any_has(texts, "pvc-protection") {
        ProblemKind::PvcBeingDeleted
    } else if any_has(texts, "pv-protection") {
        ProblemKind::VolumeBeingDeleted
    } else if any_has(texts, "finalizers") {
        ProblemKind::Finalizer
    } else {
        ProblemKind::Terminating
    }
}

fn kind_of_field(line: &str, deletion: ProblemKind) -> Option<ProblemKind> {
    match key_and_value(line)? {
        ("deletionTimestamp", time) if time != "null" => Some(deletion),
        ("exitCode", code) if code != "0" => Some(ProblemKind::ContainerFailed),
        ("reason" | "Reason", "Error") => Some(ProblemKind::ContainerFailed),
        ("reason" | "Reason", reason) => {
            ProblemKind::of_message(Some(reason), &Squashed::new(line))
        }
        _ => None,
    }
}

/// Returns the `message` line of the object that has the field at this index.
fn message_beside<'a>(lines: &[&'a str], index: usize) -> Option<&'a str> {
    let depth = indent(lines[index]);
    let is_inside = |line: &&&str| indent(line) >= depth;
    let is_message = |line: &&&str| {
        indent(line) == depth && matches!(key_and_value(line), Some(("message" | "Message", _)))
    };
    let above = lines[..index].iter().rev().take(NEARBY_LINES).take_while(is_inside);
    let below = lines[index..].iter().take(NEARBY_LINES).take_while(is_inside);
    above.chain(below).find(is_message).copied()
}

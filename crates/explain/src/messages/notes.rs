//! What the scheduler's messages hide.

use super::paste::{Entry, Paste};
use crate::squashed::Squashed;

/// Returns whether the PostFilter part of a message says that victims are chosen, and a Node with
/// them.
pub fn is_preempting(post_filter: &str) -> bool {
    Squashed::new(post_filter)
        .has(&["terminatingpodonthenominatednode", "foundapotentialplacement"])
}

/// Returns notes on the first of the scheduler's messages that still holds.
pub fn hidden_by_the_scheduler(paste: &Paste) -> Vec<String> {
    let holding: Vec<_> = paste.entries.iter().filter(|entry| !entry.reason.past).collect();
    let has_counts = |list: &&[&Entry]| list.iter().any(|entry| entry.reason.nodes.is_some());
    let attempts: Vec<_> =
        holding.chunk_by(|a, b| a.position == b.position).filter(has_counts).collect();
    let mut notes = Vec::new();
    if let Some(list) = attempts.first() {
        notes.push(
            "Each Node reports only its first failing filter, so fixing one reason can uncover \
             another. A snapshot shows them all."
                .into(),
        );
        notes.push(on_counts(list));
    }
    if let Some(part) = holding.iter().find_map(|entry| paste.post_filters.get(&entry.position)) {
        if let Some(note) = on_preemption(part) {
            notes.push(note.into());
        }
        if Squashed::new(part).has(&["nonewclaimstodeallocate", "stillnotschedulable"]) {
            notes.push(
                "The words just before \"preemption\" come from the DynamicResources plugin, even \
                 for a Pod that has no ResourceClaim."
                    .into(),
            );
        }
    }
    if attempts.len() > 1 {
        notes.push(format!(
            "These are {} attempts to schedule, each with its own counts. For one Pod, only the \
             latest still holds.",
            attempts.len()
        ));
    }
    notes
}

fn on_preemption(post_filter: &str) -> Option<&'static str> {
    let text = Squashed::new(post_filter);
    if is_preempting(post_filter) {
        Some(
            "The preemption part says that a Node is chosen, and that Pods of lower priority are \
             being evicted there. The Pod is placed once they have gone.",
        )
    } else if text.has(&["preemptionpolicy=never"]) {
        Some(
            "The Pod's PriorityClass has preemptionPolicy: Never, so evicting others was not \
             tried. It might have made room.",
        )
    } else if text.has(&["preemptionvictims", "preemptionisnot", "preemption:0/"]) {
        Some(
            "The preemption part is not a second problem. It counts the same Nodes again, to say \
             that evicting Pods of lower priority would not help.",
        )
    } else {
        None
    }
}

fn on_counts(list: &[&Entry]) -> String {
    let sum: u64 = list.iter().filter_map(|entry| entry.reason.nodes).map(u64::from).sum();
    let overlap = "one filter can give a Node several reasons, such as CPU and memory";
    match list[0].reason.of.map(u64::from) {
        Some(total) if sum > total => {
            format!("The counts add up to {sum}, of {total} Nodes. They overlap, as {overlap}.")
        }
        Some(total) if sum < total => format!(
            "The counts cover only {sum} of {total} Nodes. The text may be cut off, or the other \
             Nodes were ruled out before the filters ran."
        ),
        _ => format!("Counts can overlap, as {overlap}. Their order means nothing."),
    }
}

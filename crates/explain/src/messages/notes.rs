//! What the scheduler's messages hide.

use super::paste::{Entry, Paste};
use crate::squashed::Squashed;

/// Whether the PostFilter part of a message says that victims are chosen, and the Pod's place with them.
pub fn is_preempting(post_filter: &str) -> bool {
    Squashed::new(post_filter)
        .has(&["terminatingpodonthenominatednode", "foundapotentialplacement"])
}

fn on_preemption(post_filter: &str) -> Option<&'static str> {
    let text = Squashed::new(post_filter);
    Some(match () {
        _ if is_preempting(post_filter) => {
            "The preemption part says that a Node is chosen, and that Pods of lower priority are \
             being evicted there. The Pod is placed once they have gone."
        }
        _ if text.has(&["preemptionpolicy=never"]) => {
            "The Pod's PriorityClass has preemptionPolicy: Never, so evicting others was not \
             tried. It might have made room."
        }
        _ if text.has(&["preemptionvictims", "preemptionisnot", "preemption:0/"]) => {
            "The preemption part is not a second problem. It counts the same Nodes again, to say \
             that evicting Pods of lower priority would not help."
        }
        _ => return None,
    })
}

/// Of the first of the scheduler's messages that still holds.
pub fn hidden(paste: &Paste) -> Vec<String> {
    let holding: Vec<_> = paste.entries.iter().filter(|entry| !entry.reason.past).collect();
    let lists = holding.chunk_by(|a, b| a.place == b.place);
    let counted: Vec<_> =
        lists.filter(|list| list.iter().any(|it| it.reason.nodes.is_some())).collect();
    let mut notes = Vec::new();
    if let Some(list) = counted.first() {
        notes.push(
            "Each Node reports only its first failing filter, so fixing one reason can uncover \
             another. A snapshot shows them all."
                .into(),
        );
        notes.push(on_counts(list));
    }
    if let Some(part) = holding.iter().find_map(|entry| paste.post_filters.get(&entry.place)) {
        notes.extend(on_preemption(part).map(String::from));
        if Squashed::new(part).has(&["nonewclaimstodeallocate", "stillnotschedulable"]) {
            notes.push(
                "The words just before \"preemption\" come from the DynamicResources plugin, even \
                 for a Pod that has no ResourceClaim."
                    .into(),
            );
        }
    }
    if counted.len() > 1 {
        notes.push(format!(
            "These are {} attempts to schedule, each with its own counts. For one Pod, only the \
             latest still holds.",
            counted.len()
        ));
    }
    notes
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

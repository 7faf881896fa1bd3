//! Reads pasted events, conditions and log lines into the reasons that they give.

mod fit_error;
mod guide;
mod kind;
mod kindless;
mod text;

use serde_derive::Serialize;

pub use guide::Guide;
pub use kind::Kind;
use text::{Record, Shape, Squashed};

/// In characters. Only a paste that is no message at all gets this long.
const LONGEST_QUOTE: usize = 2000;

#[derive(Serialize)]
pub struct Messages {
    /// From the first of the scheduler's messages that has one.
    pub nodes_total: Option<u32>,
    /// In the input's order, unmerged.
    pub reasons: Vec<Reason>,
    /// What the messages hide.
    pub notes: Vec<String>,
    /// For a described Pod that no scheduler has looked at.
    pub unclaimed: Option<Guide>,
}

#[derive(Serialize)]
pub struct Reason {
    pub kind: Kind,
    pub nodes: Option<u32>,
    /// The total of the message that it is from.
    pub of: Option<u32>,
    pub text: String,
    #[serde(flatten)]
    pub guide: Guide,
}

impl Reason {
    fn new(kind: Kind, text: &str) -> Self {
        let mut words =
            text.split_whitespace().flat_map(|word| [" ", word]).skip(1).flat_map(str::chars);
        let mut text: String = words.by_ref().take(LONGEST_QUOTE).collect();
        text.extend(words.next().map(|_| '…'));
        Self { kind, nodes: None, of: None, text, guide: Guide::of(kind) }
    }

    fn kindless(text: &str, guide: Guide) -> Self {
        Self { guide, ..Self::new(Kind::Unknown, text) }
    }
}

impl Messages {
    pub fn read(text: &str) -> Self {
        let spread = one_field_a_line(text);
        let records = text::records(spread.as_deref().unwrap_or(text));
        let lists: Vec<_> = records.iter().flat_map(reasons_in).collect();
        let notes = hidden(&lists, &Squashed::new(text));
        let mut reasons: Vec<_> = lists.into_iter().flatten().collect();
        let unclaimed = (reasons.is_empty() && is_unclaimed(text)).then(Guide::unclaimed);
        if reasons.is_empty() && unclaimed.is_none() {
            reasons.push(without_events(text));
        }
        Self { nodes_total: reasons.iter().find_map(|reason| reason.of), reasons, notes, unclaimed }
    }
}

/// Objects in compact JSON, laid out as kubectl would have.
fn one_field_a_line(text: &str) -> Option<String> {
    let holds_objects = ["\"involvedObject\"", "\"regarding\"", "\"PodScheduled\""];
    holds_objects.iter().find(|key| text.contains(**key))?;
    let values = serde_json::Deserializer::from_str(text).into_iter::<serde_json::Value>();
    values.map(|value| Some(format!("{:#}\n", value.ok()?))).collect()
}

fn reasons_in(record: &Record) -> Vec<Vec<Reason>> {
    let field = text::key_and_value(&record.text);
    let words = match (record.shape, field) {
        // It would repeat the message beside it.
        (Shape::Field, Some(("reason" | "Reason", value))) if !value.contains(' ') => return vec![],
        (Shape::Message(_), Some((_, value))) => value,
        _ => &record.text,
    };
    let squashed = Squashed::new(words);
    let whole = |kind| vec![vec![Reason::new(kind, words)]];
    // An autoscaler borrows the scheduler's words, but counts node groups.
    if let Some(at) = squashed.find(kind::AUTOSCALER) {
        let head = squashed.find(&["nodesareavailable"]);
        match head.map(|head| head < at) {
            Some(true) => {
                return [fit_error::lists(&words[..at]), whole(Kind::Autoscaler)]
                    .into_iter()
                    .flatten()
                    .collect();
            }
            Some(false) => {}
            None => return whole(Kind::Autoscaler),
        }
    }
    let event = Kind::of_event(&squashed).map(whole);
    let lists = || Some(fit_error::lists(words)).filter(|lists| !lists.is_empty());
    let known = if squashed.has(&["nodesare"]) { lists().or(event) } else { event.or_else(lists) };
    let warning = || {
        let guide = Guide::familiar(&squashed).unwrap_or_else(|| Guide::of(Kind::Unknown));
        vec![vec![Reason::kindless(words, guide)]]
    };
    known.or_else(|| record.warns.then(warning)).unwrap_or_default()
}

/// Events expire, and then a Pod's status is all that there is to go by.
fn without_events(text: &str) -> Reason {
    // A claim or a namespace can be Terminating too, but has no grace period.
    let is_pod = Squashed::new(text).has(&["terminationgraceperiod"]);
    let status = |line| {
        let words = Squashed::new(line);
        let is_deleted = is_pod && words.has(&["status:terminating", "deletiontimestamp"]);
        let guide = is_deleted.then(Guide::terminating).or_else(|| Guide::familiar(&words))?;
        Some(Reason::kindless(line, guide))
    };
    text.lines().find_map(status).unwrap_or_else(|| Reason::kindless(text, Guide::nothing_known()))
}

fn is_unclaimed(text: &str) -> bool {
    let lines: Vec<_> = text.lines().map(text::clean).collect();
    let text = lines.join("\n");
    let squashed = Squashed::new(&text);
    squashed.has(&["node:<none>"])
        && (squashed.has(&["events:<none>"]) || !squashed.has(&["events:"]))
}

fn hidden(lists: &[Vec<Reason>], text: &Squashed) -> Vec<String> {
    let counted: Vec<_> =
        lists.iter().filter(|list| list.iter().any(|r| r.nodes.is_some())).collect();
    let mut notes = Vec::new();
    if let Some(list) = counted.first() {
        notes.push(
            "Each Node reports only its first failing filter, so fixing one reason can uncover \
             another. A snapshot shows them all."
                .into(),
        );
        let sum: u64 = list.iter().filter_map(|reason| reason.nodes).map(u64::from).sum();
        let overlap = "one filter can give a Node several reasons, such as CPU and memory";
        notes.push(match list[0].of.map(u64::from) {
            Some(total) if sum > total => {
                format!("The counts add up to {sum}, of {total} Nodes. They overlap, as {overlap}.")
            }
            Some(total) if sum < total => format!(
                "The counts cover only {sum} of {total} Nodes. The text may be cut off, or the \
                 other Nodes were ruled out before the filters ran."
            ),
            _ => format!("Counts can overlap, as {overlap}. Their order means nothing."),
        });
    }
    if text.has(&["preemption:", "preemptionvictims", "preemptionisnot"]) {
        notes.push(
            "The preemption part is not a second problem. It counts the same Nodes again, to say \
             that evicting Pods of lower priority would not help."
                .into(),
        );
    }
    if text.has(&["nonewclaimstodeallocate", "stillnotschedulable"]) {
        notes.push(
            "The words just before \"preemption\" come from the DynamicResources plugin, even for \
             a Pod that has no ResourceClaim."
                .into(),
        );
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

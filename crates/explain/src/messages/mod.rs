//! Reads pasted events, descriptions, tables, objects and logs into the reasons that they give.
//!
//! A reader for each shape of text adds to one `Paste`. Its reasons are then fitted with the names
//! that the paste has, and weighed.

mod describe;
mod drain;
mod event_row;
mod fit_error;
mod lines;
mod mentions;
mod message;
mod naming;
mod notes;
mod objects;
mod paste;
mod pod_state;
mod reason;
mod records;
mod storage_state;
mod table;
mod text;
mod weigh;

use paste::Paste;
pub use reason::Reason;
use serde::Serialize;

use super::kinds::{About, Guide, Kind, Stage};
use super::squashed::Squashed;

const MOST_FACTS: usize = 12;

#[derive(Serialize)]
pub struct Messages {
    /// From the first of the scheduler's messages that has one.
    pub nodes_total: Option<u32>,
    /// In the input's order, unmerged.
    pub reasons: Vec<Reason>,
    /// What the messages hide, and what else the text shows.
    pub notes: Vec<String>,
    /// For a Pod that no scheduler seems to have looked at.
    pub unclaimed: Option<Guide>,
    /// For a Pod that has been promised a Node, whatever its reasons say.
    #[serde(skip)]
    pub preempting: Option<Reason>,
    /// What is wrong with the input itself. It is among the notes too.
    #[serde(skip)]
    pub warning: Option<String>,
}

impl Messages {
    pub fn read(text: &str) -> Self {
        Self::read_all(&[text])
    }

    /// Several files add up.
    pub fn read_all(texts: &[&str]) -> Self {
        let mut paste = Paste::default();
        for text in texts {
            if !objects::read(&mut paste, text) {
                lines::read(&mut paste, text);
            }
        }
        weigh::mark_what_is_past(&mut paste);
        naming::fit(&mut paste);
        weigh::mark_effects(&mut paste.entries);
        weigh::drop_what_adds_nothing(&mut paste.entries);

        let mut notes = notes::hidden(&paste);
        let more = paste.facts.len().saturating_sub(MOST_FACTS);
        notes.extend(paste.facts.iter().take(MOST_FACTS).cloned());
        notes.extend((more > 0).then(|| format!("The text shows {more} more such facts.")));
        let preempting = preempting(&mut paste);
        let nothing = paste.entries.is_empty().then(|| without_reasons(&paste, texts));
        let mut reasons: Vec<_> =
            paste.entries.into_iter().map(|entry| entry.reason).chain(nothing).collect();
        let is_unclaimed = reasons.len() == 1 && reasons[0].kind.name == "unclaimed";
        let unclaimed = reasons.pop_if(|_| is_unclaimed).map(|reason| reason.guide());
        let nodes_total = reasons.iter().find_map(|reason| reason.of);
        Self { nodes_total, reasons, notes, unclaimed, preempting, warning: None }
    }

    pub fn with_warning(mut self, warning: Option<String>) -> Self {
        self.notes.splice(0..0, warning.clone());
        Self { warning, ..self }
    }
}

/// Once the scheduler has chosen victims, its refusals are no longer what holds the Pod.
fn preempting(paste: &mut Paste) -> Option<Reason> {
    let mut first = None;
    for entry in paste.entries.iter_mut().filter(|entry| !entry.reason.past) {
        if let Some(part) =
            paste.post_filters.get(&entry.place).filter(|part| notes::is_preempting(part))
        {
            entry.reason.follows = true;
            let kind = Kind::general("scheduler/Preempting");
            first.get_or_insert_with(|| Reason {
                about: entry.reason.about,
                ..Reason::new(kind, part)
            });
        }
    }
    first
}

/// The reasons in one of the scheduler's messages.
pub fn refusals(message: &str) -> Vec<Reason> {
    message::reasons_in(Some("FailedScheduling"), message, true).into_iter().flatten().collect()
}

/// The most telling status in a piece of YAML or JSON that is too broken or too short to parse.
fn status_in(texts: &[&str]) -> Option<Reason> {
    let has = |words: &str| texts.iter().any(|text| text.contains(words));
    let deleted = match () {
        _ if has("pvc-protection") => "claim/Terminating",
        _ if has("pv-protection") => "volume/Terminating",
        _ if has("finalizers") => "pod/Finalizers",
        _ => "pod/Terminating",
    };
    let status = |line: &str| {
        let kind = match text::key_and_value(line) {
            Some(("deletionTimestamp", time)) if time != "null" => Kind::general(deleted),
            Some(("exitCode", code)) if code != "0" => Kind::general("pod/Error"),
            Some(("reason" | "Reason", "Error")) => Kind::general("pod/Error"),
            Some(("reason" | "Reason", reason)) => Kind::of(Some(reason), &Squashed::new(line))?,
            _ => return None,
        };
        Some(Reason::new(kind, line))
    };
    let all = texts.iter().flat_map(|text| text.lines()).filter_map(status);
    all.min_by_key(|reason| (reason.kind.stage != Stage::Stop, reason.kind))
}

fn without_reasons(paste: &Paste, texts: &[&str]) -> Reason {
    let finds_nothing =
        |text: &&str| text.contains("No resources found") || text.contains("(NotFound)");
    let (found, reason) = match () {
        _ if paste.is_recognised => (None, "paste/Sound"),
        _ if texts.iter().any(finds_nothing) => (None, "paste/NoObjects"),
        _ => (status_in(texts), "paste/Unknown"),
    };
    let about = paste.subjects.first().map_or_else(About::default, |subject| subject.about);
    let whole = || Reason::new(Kind::general(reason), texts.first().unwrap_or(&""));
    Reason { about, ..found.unwrap_or_else(whole) }
}

//! Reads what `kubectl describe` prints before an object's events. It goes by keys and not by
//! indentation, which a paste often loses.

mod node;
mod pod;
mod storage;

use std::iter::Peekable;

use model::cluster::quantity::Quantity;

use super::event_row::EventRow;
use super::lines::typed_command;
use super::mentions::name;
use super::message::Message;
use super::paste::{Object, Origin, Paste};
use super::records::opens_a_message;
use super::table::Table;
use super::text::indent;
use crate::command::Command;

/// The keys that a description, or a piece cut from one, starts with.
const FIRST_KEYS: [&str; 9] = [
    "Name",
    "Node",
    "Status",
    "State",
    "Last State",
    "Containers",
    "Init Containers",
    "Conditions",
    "Allocated resources",
];

pub struct Description {
    pub lines: Vec<String>,
    is_followed_by_events: bool,
}

fn field(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.trim().split_once(':')?;
    (value.is_empty() || value.starts_with([' ', '\t'])).then(|| (key, value.trim()))
}

impl Description {
    /// If one starts at `first`, this takes the rest of it.
    pub fn take(first: &str, rest: &mut Peekable<impl Iterator<Item = String>>) -> Option<Self> {
        field(first).filter(|(key, _)| FIRST_KEYS.contains(key))?;
        let mut lines = vec![first.to_string()];
        while let Some(line) =
            rest.next_if(|line| !ends(line, indent(first), &lines[lines.len() - 1]))
        {
            lines.push(line);
        }
        let is_followed_by_events = rest.peek().is_some_and(|next| next.contains("Events:"));
        Some(Self { lines, is_followed_by_events })
    }

    fn fields(&self) -> impl Iterator<Item = (&str, &str)> {
        self.lines.iter().filter_map(|line| field(line))
    }

    /// The first value of a key.
    fn get(&self, wanted: &str) -> Option<&str> {
        self.fields().find(|(key, _)| *key == wanted).map(|(_, value)| value)
    }

    /// The columns of each line, for the tables in it.
    fn rows(&self) -> impl Iterator<Item = Vec<&str>> {
        self.lines.iter().map(|line| line.split_whitespace().collect())
    }

    fn kind(&self) -> Option<&'static str> {
        let has = |keys: &[&str]| self.fields().any(|(key, _)| keys.contains(&key));
        let has_row = |firsts: &[&str]| {
            self.rows().any(|row| row.first().is_some_and(|word| firsts.contains(word)))
        };
        Some(match () {
            _ if has(&["Attacher", "Attach Error", "Detach Error"]) => "volumeattachment",
            _ if has(&["Pod Template", "API Version"]) => "other",
            _ if has(&["Reclaim Policy"]) => "persistentvolume",
            _ if has(&["Roles", "Allocated resources"]) || has_row(&["MemoryPressure"]) => "node",
            _ if has(&["Allowed disruptions"]) => "poddisruptionbudget",
            _ if has(&[
                "Node",
                "Containers",
                "State",
                "Last State",
                "Termination Grace Period",
            ]) =>
            {
                "pod"
            }
            _ if has_row(&["PodScheduled"]) || self.get("Reason") == Some("Evicted") => "pod",
            _ if has(&["StorageClass", "Used By", "Mounted By", "Capacity"]) => {
                "persistentvolumeclaim"
            }
            _ if matches!(self.get("Status"), Some("Bound" | "Lost")) => "persistentvolumeclaim",
            _ if self.rows().any(|row| row == ["Resource", "Used", "Hard"]) => "resourcequota",
            _ => return None,
        })
    }

    pub fn is_recognised(&self) -> bool {
        self.kind().is_some()
    }

    /// Returns its subject.
    pub fn read(&self, paste: &mut Paste) -> usize {
        let kind = self.kind().unwrap_or_default();
        let own =
            field(&self.lines[0]).filter(|(key, _)| *key == "Name").and_then(|(_, own)| name(own));
        let namespace = self.get("Namespace").and_then(name);
        let subject = paste.subject(own.map(|own| Object::new(kind, namespace, own)));
        paste.is_recognised = true;
        let shown = match kind {
            "pod" => Some(pod::read(self, paste, subject)),
            "node" => Some(node::read(self, paste, subject)),
            "persistentvolumeclaim" => Some(storage::claim(self, paste, subject)),
            "persistentvolume" => Some(storage::volume(self, paste, subject)),
            "volumeattachment" => Some(storage::attachment(self, paste, subject)),
            _ => {
                self.read_other(paste, subject);
                None
            }
        };
        // A piece of a description is no reason not to ask for the whole.
        paste.subjects[subject].about.shown = shown.filter(|_| own.is_some());
        subject
    }

    /// Budgets, quotas, and the conditions of anything else.
    fn read_other(&self, paste: &mut Paste, subject: usize) {
        let own = self.get("Name").unwrap_or_default();
        if self.get("Allowed disruptions") == Some("0") {
            paste.state(subject, "budget/Exhausted", &format!("{own} allows no disruption"));
        }
        for row in self.rows().skip_while(|row| row != &["Resource", "Used", "Hard"]) {
            if let [resource, used, hard] = row[..]
                && let (Ok(amount), Ok(limit)) = (Quantity::parse(used), Quantity::parse(hard))
            {
                let text = format!("{own}: {resource} {used} of {hard}");
                if amount >= limit {
                    let entry = paste.state(subject, "quota/Full", &format!("{text} is used up"));
                    entry.reason.about.shown = Some(Command::DESCRIBE_QUOTAS);
                } else {
                    paste.facts.push(format!("The quota {text} is used."));
                }
            }
        }
        for (_, text) in self.fields().filter(|(key, _)| *key == "Message") {
            Message { subject, origin: Origin::Loose, reason: None, text, warns: false }
                .read(paste);
        }
    }
}

/// Whether a line is the first after a description that started with this indentation.
fn ends(line: &str, first_indent: usize, previous: &str) -> bool {
    let (words, is_outer) = (line.trim_start(), indent(line) <= first_indent);
    let is_event = || EventRow::all_in(words).first().is_some_and(|(_, row)| row.age.is_some());
    // A ConfigMap volume has a `Name:` too.
    let is_next = words.starts_with("Name:") && !previous.contains("ConfigMap");
    let is_other =
        || opens_a_message(words) || Table::under(line).is_some() || typed_command(line).is_some();
    words.starts_with("Events:")
        || indent(line) <= first_indent + 2 && is_event()
        || is_outer && (is_next || is_other())
}

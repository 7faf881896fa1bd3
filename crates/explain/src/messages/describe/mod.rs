//! Reads what `kubectl describe` prints before an object's events. It goes by keys and not by
//! indentation, which a paste often loses.

mod node;
mod pod;
mod storage;
mod workload;

use std::iter::Peekable;

use model::cluster::Name;
use model::cluster::quantity::Quantity;

use super::event_row::EventRow;
use super::lines::TypedCommand;
use super::mentions::name;
use super::message::Message;
use super::object::{Object, ObjectKind};
use super::paste::Paste;
use super::records::opens_a_message;
use super::table::Table;
use super::text::{indent, is_value};
use crate::command::Command;
use crate::kinds::ProblemKind;

/// A description, or a piece cut from one, starts with one of these keys.
const FIRST_KEYS: [&str; 11] = [
    "Name",
    "Node",
    "Status",
    "State",
    "Last State",
    "Containers",
    "Init Containers",
    "Conditions",
    "Allocated resources",
    "Replicas",
    "Desired Number of Nodes Scheduled",
];

const POD_KEYS: &[&str] =
    &["Node", "Containers", "State", "Last State", "Termination Grace Period"];
const CLAIM_KEYS: &[&str] = &["StorageClass", "Used By", "Mounted By", "Capacity"];
const QUOTA_HEADING: [&str; 3] = ["Resource", "Used", "Hard"];

/// kubectl indents the rows of events by so much more than the keys above them.
const EVENT_INDENT: usize = 2;

pub struct Description {
    pub lines: Vec<String>,
    is_followed_by_events: bool,
}

/// Returns a line's key, which can have spaces in it, and its value.
fn field(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.trim().split_once(':')?;
    if is_value(value) { Some((key, value.trim())) } else { None }
}

impl Description {
    /// If a description starts at `first`, this takes the rest of it.
    pub fn take(first: &str, rest: &mut Peekable<impl Iterator<Item = String>>) -> Option<Self> {
        let (key, _) = field(first)?;
        if !FIRST_KEYS.contains(&key) {
            return None;
        }
        let mut description = Self { lines: vec![first.into()], is_followed_by_events: false };
        while let Some(line) = rest.next_if(|line| !description.ends_before(line)) {
            description.lines.push(line);
        }
        description.is_followed_by_events = rest.peek().is_some_and(|it| it.contains("Events:"));
        Some(description)
    }

    fn ends_before(&self, line: &str) -> bool {
        let words = line.trim_start();
        let outer_indent = indent(&self.lines[0]);
        if words.starts_with("Events:") {
            return true;
        }
        if indent(line) <= outer_indent + EVENT_INDENT
            && EventRow::all_in(words).first().is_some_and(|event| event.age.is_some())
        {
            return true;
        }
        if indent(line) > outer_indent {
            return false;
        }
        // A ConfigMap volume has a `Name:` too.
        let is_in_config_map = self.lines.last().is_some_and(|last| last.contains("ConfigMap"));
        words.starts_with("Name:") && !is_in_config_map
            || opens_a_message(words)
            || Table::with_heading(line).is_some()
            || TypedCommand::parse(line).is_some()
    }

    fn fields(&self) -> impl Iterator<Item = (&str, &str)> {
        self.lines.iter().filter_map(|line| field(line))
    }

    /// Returns the first value of a key.
    fn get(&self, wanted: &str) -> Option<&str> {
        self.fields().find(|(key, _)| *key == wanted).map(|(_, value)| value)
    }

    fn has_key(&self, keys: &[&str]) -> bool {
        self.fields().any(|(key, _)| keys.contains(&key))
    }

    /// Returns the columns of each line, for the tables in it.
    fn rows(&self) -> impl Iterator<Item = Vec<&str>> {
        self.lines.iter().map(|line| line.split_whitespace().collect())
    }

    fn has_row(&self, first_column: &str) -> bool {
        self.rows().any(|row| row.first() == Some(&first_column))
    }

    /// Returns `None` if it is of no known kind, and so may be no description at all.
    pub fn kind(&self) -> Option<ObjectKind> {
        let unknown = ObjectKind::Other(Name::default());
        let kind = if self.has_key(&["Attacher", "Attach Error", "Detach Error"]) {
            ObjectKind::Attachment
        } else if self.has_key(&["API Version"]) {
            unknown
        } else if let Some(workload) = workload::kind(self) {
            ObjectKind::Workload(workload)
        } else if self.has_key(&["Pod Template"]) {
            unknown
        } else if self.has_key(&["Reclaim Policy"]) {
            ObjectKind::Volume
        } else if self.has_key(&["Roles", "Allocated resources"]) || self.has_row("MemoryPressure")
        {
            ObjectKind::Node
        } else if self.has_key(&["Allowed disruptions"]) {
            ObjectKind::Budget
        } else if self.is_of_a_pod() {
            ObjectKind::Pod
        } else if self.has_key(CLAIM_KEYS) || matches!(self.get("Status"), Some("Bound" | "Lost")) {
            ObjectKind::Claim
        } else if self.rows().any(|row| row == QUOTA_HEADING) {
            ObjectKind::Quota
        } else {
            return None;
        };
        Some(kind)
    }

    fn is_of_a_pod(&self) -> bool {
        self.has_key(POD_KEYS)
            || self.has_row("PodScheduled")
            || self.get("Reason") == Some("Evicted")
    }

    /// Returns `None` for a piece that lacks the first line.
    fn object(&self, kind: ObjectKind) -> Option<Object> {
        let ("Name", value) = field(&self.lines[0])? else { return None };
        Some(Object { kind, namespace: self.get("Namespace").and_then(name), name: name(value)? })
    }

    /// Returns its subject.
    pub fn read(&self, kind: ObjectKind, paste: &mut Paste) -> usize {
        let object = self.object(kind);
        let subject = paste.subject(object);
        paste.is_recognised = true;
        match kind {
            ObjectKind::Pod => pod::read(self, paste, subject),
            ObjectKind::Node => node::read(self, paste, subject),
            ObjectKind::Claim => storage::read_claim(self, paste, subject),
            ObjectKind::Volume => storage::read_volume(self, paste, subject),
            ObjectKind::Attachment => storage::read_attachment(self, paste, subject),
            ObjectKind::Workload(kind) => workload::read(self, kind, paste, subject),
            ObjectKind::Budget => self.read_budget(paste, subject),
            ObjectKind::Quota => self.read_quota(paste, subject),
            ObjectKind::Class | ObjectKind::Other(_) => self.read_messages(paste, subject),
        }
        // A piece of a description is no reason not to ask for the whole.
        if object.is_some() {
            paste.subjects[subject].about.shown = command_that_describes(kind);
        }
        subject
    }

    fn read_budget(&self, paste: &mut Paste, subject: usize) {
        if self.get("Allowed disruptions") == Some("0") {
            let text = format!("{} allows no disruption", self.get("Name").unwrap_or_default());
            paste.add_status(subject, ProblemKind::DisruptionBudget, &text);
        }
    }

    fn read_quota(&self, paste: &mut Paste, subject: usize) {
        let quota = self.get("Name").unwrap_or_default();
        for row in self.rows().skip_while(|row| *row != QUOTA_HEADING) {
            let [resource, used, hard] = row[..] else { continue };
            let Ok(amount) = Quantity::parse(used) else { continue };
            let Ok(limit) = Quantity::parse(hard) else { continue };
            let usage = format!("{quota}: {resource} {used} of {hard}");
            if amount >= limit {
                let text = format!("{usage} is used up");
                let entry = paste.add_status(subject, ProblemKind::ExceededQuota, &text);
                entry.reason.about.shown = Some(Command::DESCRIBE_QUOTAS);
            } else {
                paste.facts.push(format!("The quota {usage} is used."));
            }
        }
    }

    /// An operator often copies Kubernetes' own messages into its object's conditions.
    fn read_messages(&self, paste: &mut Paste, subject: usize) {
        for (_, text) in self.fields().filter(|(key, _)| *key == "Message") {
            Message::loose(subject, text).read(paste);
        }
    }
}

fn command_that_describes(kind: ObjectKind) -> Option<Command> {
    match kind {
        ObjectKind::Pod => Some(Command::DESCRIBE_POD),
        ObjectKind::Node => Some(Command::DESCRIBE_NODE),
        ObjectKind::Claim => Some(Command::DESCRIBE_CLAIM),
        ObjectKind::Volume => Some(Command::DESCRIBE_VOLUME),
        ObjectKind::Attachment => Some(Command::DESCRIBE_ATTACHMENT),
        _ => None,
    }
}

//! Goes through a paste line by line, and hands each part to the reader of its shape.

use model::cluster::Name;

use super::describe::Description;
use super::drain::{Drain, DrainLine};
use super::mentions::{mentions, name};
use super::message::Message;
use super::object::{Object, ObjectKind};
use super::paste::{Origin, Paste};
use super::reason::Reason;
use super::records::{Record, Records, Shape};
use super::table::{Table, TableRow};
use super::text::{clean, key_and_value};
use crate::kinds::ProblemKind;

/// A shell's prompt and `kubectl` together take no more words than this.
const MOST_WORDS_OF_PROMPT: usize = 4;
/// Flags can come before kubectl's verb, which is then among so many words.
const MOST_WORDS_TO_VERB: usize = 5;

struct Reader<'a> {
    paste: &'a mut Paste,
    /// These are the lines that no other reader took, which are read at the end of their section.
    loose: Records,
    /// The events that name no object belong to this subject.
    section: Option<usize>,
    /// This says whether the section has had its `Events:` heading.
    has_events_heading: bool,
}

pub fn read(paste: &mut Paste, text: &str) {
    let mut reader =
        Reader { paste, loose: Records::default(), section: None, has_events_heading: false };
    let mut table = None;
    let mut drain = Drain::default();
    let mut lines = text.lines().flat_map(|line| line.split('\r')).map(clean).peekable();
    while let Some(line) = lines.next() {
        if let Some(command) = TypedCommand::parse(&line) {
            reader.read_command(&command);
        } else if let Some(description) = Description::take(&line, &mut lines) {
            reader.read_description(&description);
        } else if let Some(heading) = Table::with_heading(&line) {
            reader.end_section();
            table = Some(heading);
        } else if let Some(row) = TableRow::parse(&line, table) {
            reader.end_section();
            row.read(reader.paste);
        } else if let Some(drain_line) = DrainLine::parse(&line) {
            reader.read_loose_lines();
            drain.read(drain_line, reader.paste);
        } else {
            reader.keep_loose_line(&line);
        }
    }
    reader.read_loose_lines();
    drain.finish(reader.paste);
}

/// This is a command that was typed at a prompt, and pasted along with its output.
pub struct TypedCommand<'a> {
    /// These are the words after `kubectl`.
    words: Vec<&'a str>,
}

impl<'a> TypedCommand<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let is_kubectl = |word: &&str| matches!(*word, "kubectl" | "k" | "oc");
        let is_verb =
            |word: &&str| matches!(*word, "get" | "describe" | "drain" | "events" | "logs");
        let mut words = line.split_whitespace();
        words.by_ref().take(MOST_WORDS_OF_PROMPT).find(is_kubectl)?;
        let words: Vec<_> = words.collect();
        if words.iter().take(MOST_WORDS_TO_VERB).any(is_verb) { Some(Self { words }) } else { None }
    }

    /// Returns the name that follows the first of these words.
    fn name_after(&self, leads: &[&str]) -> Option<Name> {
        let pair = self.words.windows(2).find(|pair| leads.contains(&pair[0]))?;
        name(pair[1])
    }

    fn namespace(&self) -> Option<Name> {
        let joined = self.words.iter().find_map(|word| name(word.strip_prefix("--namespace=")?));
        self.name_after(&["-n", "--namespace"]).or(joined)
    }

    /// Reads `pod web-0` or `pod/web-0`, in any of these spellings of the resource.
    fn name_of(&self, spellings: &[&str]) -> Option<Name> {
        let slashed = self.words.iter().filter_map(|word| word.split_once('/'));
        let mut of_resource = slashed.filter(|(resource, _)| spellings.contains(resource));
        self.name_after(spellings).or_else(|| of_resource.find_map(|(_, word)| name(word)))
    }

    fn object(&self) -> Option<Object> {
        if let Some(pod) = self.name_of(&["pod", "pods", "po"]) {
            return Some(Object::pod(None, pod));
        }
        Some(Object { kind: ObjectKind::Claim, namespace: None, name: self.name_of(&["pvc"])? })
    }
}

impl Reader<'_> {
    fn end_section(&mut self) {
        self.read_loose_lines();
        self.section = None;
        self.has_events_heading = false;
    }

    fn read_command(&mut self, command: &TypedCommand) {
        self.end_section();
        self.paste.namespace = command.namespace();
        if let Some(object) = command.object() {
            self.section = Some(self.paste.subject(Some(object)));
        }
    }

    fn read_description(&mut self, description: &Description) {
        if let Some(kind) = description.kind() {
            self.end_section();
            self.section = Some(description.read(kind, self.paste));
        } else {
            for line in &description.lines {
                self.loose.push(line);
            }
        }
    }

    fn keep_loose_line(&mut self, line: &str) {
        if line.trim_start().starts_with("Events:") {
            self.read_loose_lines();
            // An object has one such heading, so a second belongs to another.
            if self.has_events_heading {
                self.section = None;
            }
            self.has_events_heading = true;
        }
        self.loose.push(line);
    }

    fn read_loose_lines(&mut self) {
        let records = self.loose.take();
        let mut key_above = None;
        for record in &records {
            self.read_record(record, key_above);
            key_above = key_and_value(&record.text).map(|(key, _)| key);
        }
    }

    fn read_record(&mut self, record: &Record, key_above: Option<&str>) {
        let text = match (record.shape, key_and_value(&record.text)) {
            // It would repeat the message beside it.
            (Shape::Field, Some(("reason" | "Reason", value))) if !value.contains(' ') => return,
            (Shape::Message { .. }, Some((_, value))) => value,
            _ => &record.text,
        };
        if let Some(event) = &record.event {
            self.paste.is_recognised = true;
            let message = Message {
                subject: self.subject_of(event.object),
                origin: Origin::Event(event.age.map(|age| -age)),
                reason: Some(&event.reason),
                source: event.source,
                text,
                is_warning: event.is_warning,
            };
            message.read(self.paste);
            return;
        }
        let names = mentions(text);
        let subject = self.subject_of(names.pod.map(|pod| Object::pod(names.namespace, pod)));
        // A VolumeAttachment's errors have no reason but the key above them.
        let kind = match key_above {
            Some("attachError") => ProblemKind::of_attach_error(text),
            Some("detachError") => ProblemKind::DetachFailed,
            _ => {
                let is_warning = record.is_warning;
                Message { is_warning, ..Message::loose(subject, text) }.read(self.paste);
                return;
            }
        };
        self.paste.add(subject, Origin::Loose, Reason::new(kind, text)).reason.about.names = names;
    }

    fn subject_of(&mut self, object: Option<Object>) -> usize {
        if object.is_some() {
            return self.paste.subject(object);
        }
        *self.section.get_or_insert_with(|| self.paste.subject(None))
    }
}

//! Goes through a paste line by line, and hands each part to the reader of its shape.

use super::describe::Description;
use super::drain::Drain;
use super::mentions::{mentions, name};
use super::message::Message;
use super::paste::{Object, Origin, Paste};
use super::records::{Record, Records, Shape};
use super::table::{self, Table};
use super::text::{clean, key_and_value};

struct Reader<'a> {
    paste: &'a mut Paste,
    loose: Records,
    /// Whose the events are that name no object.
    section: Option<usize>,
    /// Whether the section has had its `Events:` heading.
    has_heading: bool,
}

pub fn read(paste: &mut Paste, text: &str) {
    let mut reader = Reader { paste, loose: Records::default(), section: None, has_heading: false };
    let (mut table, mut drain) = (None, Drain::default());
    let mut lines = text.lines().flat_map(|line| line.split('\r')).map(clean).peekable();
    while let Some(line) = lines.next() {
        if let Some(words) = typed_command(&line) {
            reader.end_section();
            reader.command(&words);
        } else if let Some(description) = Description::take(&line, &mut lines) {
            if description.is_recognised() {
                reader.end_section();
                reader.section = Some(description.read(reader.paste));
            } else {
                description.lines.iter().for_each(|line| reader.loose.push(line));
            }
        } else if let Some(heading) = Table::under(&line) {
            reader.end_section();
            table = Some(heading);
        } else if let Some(row) = table::Row::of(&line, table) {
            reader.end_section();
            row.read(reader.paste);
        } else if let Some(step) = Drain::step(&line) {
            reader.flush();
            drain.read(step, reader.paste);
        } else {
            if line.trim_start().starts_with("Events:") {
                reader.flush();
                reader.section.take_if(|_| reader.has_heading);
                reader.has_heading = true;
            }
            reader.loose.push(&line);
        }
    }
    reader.flush();
    drain.finish(reader.paste);
}

/// The words after `kubectl`, if the line is a prompt with a command that was typed at it.
pub fn typed_command(line: &str) -> Option<Vec<&str>> {
    let mut words = line.split_whitespace();
    words.by_ref().take(4).find(|word| matches!(*word, "kubectl" | "k" | "oc"))?;
    let words: Vec<_> = words.collect();
    let is_verb = |word: &&str| matches!(*word, "get" | "describe" | "drain" | "events" | "logs");
    words.iter().take(5).any(is_verb).then_some(words)
}

impl Reader<'_> {
    fn end_section(&mut self) {
        self.flush();
        (self.section, self.has_heading) = (None, false);
    }

    fn command(&mut self, words: &[&str]) {
        let after = |flags: &[&str]| {
            let pair = words.windows(2).find(|pair| flags.contains(&pair[0]));
            pair.and_then(|pair| name(pair[1]))
        };
        let joined = words.iter().find_map(|word| name(word.strip_prefix("--namespace=")?));
        self.paste.namespace = after(&["-n", "--namespace"]).or(joined);
        let kinds = [("pod", &["pod", "pods", "po"][..]), ("persistentvolumeclaim", &["pvc"])];
        let object = kinds.into_iter().find_map(|(kind, spellings)| {
            let slashed = words.iter().filter_map(|word| word.split_once('/'));
            let own =
                slashed.filter(|(kind, _)| spellings.contains(kind)).find_map(|(_, own)| name(own));
            Some(Object::new(kind, None, after(spellings).or(own)?))
        });
        self.section = object.map(|object| self.paste.subject(Some(object)));
    }

    fn flush(&mut self) {
        let mut heading = None;
        for record in self.loose.take() {
            self.record(&record, heading);
            // A VolumeAttachment's errors have no reason but the key above them.
            heading = match key_and_value(&record.text) {
                Some(("attachError", _)) => Some("FailedAttachVolume"),
                Some(("detachError", _)) => Some("attachment/DetachError"),
                _ => None,
            };
        }
    }

    fn record(&mut self, record: &Record, heading: Option<&str>) {
        let text = match (record.shape, key_and_value(&record.text)) {
            // It would repeat the message beside it.
            (Shape::Field, Some(("reason" | "Reason", value))) if !value.contains(' ') => return,
            (Shape::Message(_), Some((_, value))) => value,
            _ => &record.text,
        };
        let (row, paste) = (record.row.as_ref(), &mut *self.paste);
        paste.is_recognised |= row.is_some();
        let object = match row {
            Some(row) => row.object,
            None => {
                let names = mentions(text);
                names.pod.map(|pod| Object::new("pod", names.namespace, pod))
            }
        };
        let subject = match object {
            Some(_) => paste.subject(object),
            None => *self.section.get_or_insert_with(|| paste.subject(None)),
        };
        let origin = row.map_or(Origin::Loose, |row| Origin::Event(row.age.map(|age| -age)));
        let reason = row.map(|row| &*row.reason).or(heading);
        Message { subject, origin, reason, text, warns: record.warns || heading.is_some() }
            .read(paste);
    }
}

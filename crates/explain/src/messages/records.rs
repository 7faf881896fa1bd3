//! Cuts loose text into its events, log lines and fields, however they were wrapped.

use super::event_row::EventRow;
use super::text::{indent, key_and_value};

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// A row of `kubectl describe` or `get events`, or a log line.
    Entry,
    /// The `message` of an Event or a condition, with its indentation.
    Message(usize),
    /// Any other line of YAML, JSON or `kubectl describe`.
    Field,
    Prose,
}

/// One event or field, with the lines that it was wrapped over joined.
pub struct Record {
    pub text: String,
    pub shape: Shape,
    /// What the columns of an event's row say.
    pub row: Option<EventRow>,
    /// Whether it is Kubernetes' own report of trouble, and so worth showing even if unknown.
    pub warns: bool,
    open_braces: isize,
}

/// More than the columns before an event's message ever take.
const LONGEST_BARE_ROW: usize = 400;

impl Record {
    fn new(text: &str, shape: Shape, row: Option<EventRow>) -> Self {
        let warns = row.as_ref().is_some_and(|row| row.warning);
        Self { text: text.trim().into(), shape, row, warns, open_braces: braces(text) }
    }

    /// Whether it is a row that was wrapped before its message.
    fn is_bare(&self) -> bool {
        self.warns
            && self.text.len() < LONGEST_BARE_ROW
            && !self.text.contains([':', '"'])
            && self.text.split_whitespace().nth(8).is_none()
    }

    fn leads_on(&self) -> bool {
        self.shape == Shape::Entry && self.text.ends_with(':')
    }
}

fn braces(text: &str) -> isize {
    text.matches('{').count() as isize - text.matches('}').count() as isize
}

pub fn opens_a_message(words: &str) -> bool {
    const OPENERS: &[&str] = &[
        "Multi-Attach error",
        "Waiting for detach",
        "AttachVolume.",
        "MountVolume.",
        "Unable to attach or mount",
        "Unable to mount",
        "Failed to ",
        "failed to provision",
        "Back-off ",
        "Error creating",
        "Error from server",
        "error when ",
        "error: ",
        "There are pending",
        "pod didn't trigger",
        "pod triggered",
        "pod has unbound",
        "no nodes available",
        "No nodes are available",
        "0/",
    ];
    OPENERS.iter().any(|opener| words.starts_with(opener))
}

fn is_log(line: &str) -> bool {
    let like = |pattern: &str| {
        let fits = |(c, p): (u8, u8)| p == b'_' || c == p || (p == b'0' && c.is_ascii_digit());
        line.len() >= pattern.len() && line.bytes().zip(pattern.bytes()).all(fits)
    };
    ["_0000 00:00", "0000-00-00", "0000/00/00", "{\"", "time="].into_iter().any(like)
}

/// The shape of the record that this line starts. `None` if it continues the last one.
fn starts(last: Option<&Record>, line: &str, after_gap: bool) -> Option<Shape> {
    let words = line.trim_start();
    let indent = indent(line);
    let field = key_and_value(line).map(|(key, _)| match key {
        "message" | "Message" | "note" => Shape::Message(indent),
        _ => Shape::Field,
    });
    if matches!(line, "{" | "[") {
        return Some(Shape::Field);
    }
    let Some(last) = last else { return field.or(Some(Shape::Prose)) };
    // A failed mount's error goes on over several lines.
    if ["Mounting ", "Output:", "mount:", "mount."].iter().any(|lead| words.starts_with(lead)) {
        return None;
    }
    let opens = opens_a_message(words) && !last.text.ends_with(['-', ':'])
        || (after_gap || last.text.ends_with('.')) && line.starts_with(char::is_uppercase);
    match last.shape {
        Shape::Message(own) if indent > own => None,
        Shape::Message(_) if words.starts_with(['}', ']']) => Some(Shape::Field),
        Shape::Entry | Shape::Prose if last.open_braces > 0 && indent > 0 => None,
        Shape::Entry if last.is_bare() && field.is_none() => None,
        // An error's own text is full of colons, so only a new object's first field ends it.
        Shape::Entry
            if !["Name:", "Events:", "apiVersion:"].iter().any(|key| words.starts_with(key)) =>
        {
            opens.then_some(Shape::Prose)
        }
        _ => field.or(opens.then_some(Shape::Prose)),
    }
}

#[derive(Default)]
pub struct Records {
    all: Vec<Record>,
    after_gap: bool,
}

impl Records {
    pub fn push(&mut self, line: &str) {
        let after_gap = std::mem::replace(&mut self.after_gap, line.trim().is_empty());
        if self.after_gap {
            return;
        }
        let (all, rows) = (&mut self.all, EventRow::all_in(line));
        if let Some((first, _)) = rows.first() {
            let before = Some(&line[..*first]).filter(|text| !text.trim().is_empty());
            all.extend(before.map(|text| Record::new(text, Shape::Prose, None)));
            let ends: Vec<_> = rows[1..].iter().map(|(at, _)| *at).chain([line.len()]).collect();
            for ((start, row), end) in rows.into_iter().zip(ends) {
                all.push(Record::new(&line[start..end], Shape::Entry, Some(row)));
            }
        } else if is_log(line.trim_start()) && !all.last().is_some_and(Record::leads_on) {
            all.push(Record::new(line, Shape::Entry, None));
        } else if let Some(shape) = starts(all.last(), line, after_gap) {
            all.push(Record::new(line, shape, None));
        } else if let Some(last) = all.last_mut() {
            last.text.extend([" ", line.trim()]);
            last.open_braces += braces(line);
        }
    }

    pub fn take(&mut self) -> Vec<Record> {
        let mut all = std::mem::take(&mut self.all);
        mark_warnings(&mut all);
        all
    }
}

/// In YAML and JSON, an object's `type` comes after its `message`.
fn mark_warnings(records: &mut [Record]) {
    let mut warns = false;
    for record in records.iter_mut().rev() {
        match (record.shape, key_and_value(&record.text)) {
            (Shape::Message(_), _) => record.warns = std::mem::take(&mut warns),
            (Shape::Field, Some(("type" | "Type", value))) => {
                warns = value.starts_with("Warning") || value.starts_with("PodScheduled");
            }
            _ => {}
        }
    }
}

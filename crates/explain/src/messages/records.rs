//! Cuts loose text into its events, log lines and fields, however they were wrapped.

use std::mem;

use super::event_row::EventRow;
use super::text::{indent, key_and_value, starts_with_any};

/// The columns before an event's message never take more than this.
const MOST_BYTES_OF_COLUMNS: usize = 400;
const MOST_WORDS_OF_COLUMNS: usize = 8;

/// Kubernetes' own messages start with these, so a line that does is no continuation.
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
    "create Pod ",
    "Create Pod ",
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

/// A line of a log starts like one of these, in which `0` is any digit and `_` is anything.
const LOG_PATTERNS: [&str; 6] =
    ["_0000 00:00", "0000-00-00", "0000/00/00", "___ _0 00:00:00", "{\"", "time="];

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// It is an event's row, or a line of a log.
    Row,
    /// It is the `message` of an Event or a condition.
    Message {
        indent: usize,
    },
    /// It is any other line of YAML, JSON or `kubectl describe`.
    Field,
    Prose,
}

/// This is one event or field, with the lines that it was wrapped over joined.
pub struct Record {
    pub text: String,
    pub shape: Shape,
    pub event: Option<EventRow>,
    /// This says whether it is Kubernetes' own report of trouble, and so worth showing even if
    /// unknown.
    pub is_warning: bool,
    open_braces: isize,
}

impl Record {
    fn new(text: &str, shape: Shape) -> Self {
        let open_braces = unclosed_braces(text);
        Self { text: text.trim().into(), shape, event: None, is_warning: false, open_braces }
    }

    fn of_event(line: &str, event: EventRow) -> Self {
        let record = Self::new(&line[event.span.clone()], Shape::Row);
        Self { is_warning: event.is_warning, event: Some(event), ..record }
    }

    fn append(&mut self, line: &str) {
        self.text.push(' ');
        self.text.push_str(line.trim());
        self.open_braces += unclosed_braces(line);
    }

    /// Returns whether it is a row that was wrapped before its message.
    fn lacks_its_message(&self) -> bool {
        self.is_warning
            && self.text.len() < MOST_BYTES_OF_COLUMNS
            && !self.text.contains([':', '"'])
            && self.text.split_whitespace().count() <= MOST_WORDS_OF_COLUMNS
    }

    /// Returns whether it is a row that goes on to quote something, which may be a log.
    fn leads_on(&self) -> bool {
        self.shape == Shape::Row && self.text.ends_with(':')
    }

    /// Returns the shape of the record that the next line starts, or `None` if it continues this.
    fn shape_of_next(&self, line: &str, after_gap: bool) -> Option<Shape> {
        let words = line.trim_start();
        if matches!(line, "{" | "[") {
            return Some(Shape::Field);
        }
        // A failed mount's error goes on over several lines.
        if starts_with_any(words, &["Mounting ", "Output:", "mount:", "mount."]) {
            return None;
        }
        let field = field_shape(line);
        let is_new_message = opens_a_message(words) && !self.text.ends_with(['-', ':']);
        let is_new_sentence =
            (after_gap || self.text.ends_with('.')) && line.starts_with(char::is_uppercase);
        let prose = if is_new_message || is_new_sentence { Some(Shape::Prose) } else { None };
        match self.shape {
            Shape::Message { indent: key_indent } if indent(line) > key_indent => None,
            Shape::Message { .. } if words.starts_with(['}', ']']) => Some(Shape::Field),
            Shape::Row | Shape::Prose if self.open_braces > 0 && indent(line) > 0 => None,
            Shape::Row if self.lacks_its_message() && field.is_none() => None,
            // An error's own text is full of colons, so only a new object's first field ends it.
            Shape::Row if !starts_with_any(words, &["Name:", "Events:", "apiVersion:"]) => prose,
            _ => field.or(prose),
        }
    }
}

fn unclosed_braces(text: &str) -> isize {
    text.matches('{').count() as isize - text.matches('}').count() as isize
}

pub fn opens_a_message(words: &str) -> bool {
    starts_with_any(words, OPENERS)
}

fn starts_like(line: &str, pattern: &str) -> bool {
    let fits = |(byte, wanted): (u8, u8)| match wanted {
        b'_' => true,
        b'0' => byte.is_ascii_digit(),
        _ => byte == wanted,
    };
    line.len() >= pattern.len() && line.bytes().zip(pattern.bytes()).all(fits)
}

fn is_log(line: &str) -> bool {
    LOG_PATTERNS.iter().any(|pattern| starts_like(line.trim_start(), pattern))
}

fn field_shape(line: &str) -> Option<Shape> {
    match key_and_value(line)? {
        ("message" | "Message" | "note", _) => Some(Shape::Message { indent: indent(line) }),
        _ => Some(Shape::Field),
    }
}

fn shape_of_first(line: &str) -> Shape {
    if matches!(line, "{" | "[") { Shape::Field } else { field_shape(line).unwrap_or(Shape::Prose) }
}

#[derive(Default)]
pub struct Records {
    records: Vec<Record>,
    last_line_was_empty: bool,
}

impl Records {
    pub fn push(&mut self, line: &str) {
        let after_gap = self.last_line_was_empty;
        self.last_line_was_empty = line.trim().is_empty();
        if self.last_line_was_empty {
            return;
        }
        let events = EventRow::all_in(line);
        if !events.is_empty() {
            self.push_events(line, events);
        } else if is_log(line) && !self.records.last().is_some_and(Record::leads_on) {
            self.records.push(Record::new(line, Shape::Row));
        } else if let Some(last) = self.records.last_mut() {
            match last.shape_of_next(line, after_gap) {
                Some(shape) => self.records.push(Record::new(line, shape)),
                None => last.append(line),
            }
        } else {
            self.records.push(Record::new(line, shape_of_first(line)));
        }
    }

    fn push_events(&mut self, line: &str, events: Vec<EventRow>) {
        let before = &line[..events[0].span.start];
        if !before.trim().is_empty() {
            self.records.push(Record::new(before, Shape::Prose));
        }
        for event in events {
            self.records.push(Record::of_event(line, event));
        }
    }

    pub fn take(&mut self) -> Vec<Record> {
        let mut records = mem::take(&mut self.records);
        mark_warnings(&mut records);
        records
    }
}

/// In YAML and JSON, an object's `type` comes after its `message`.
fn mark_warnings(records: &mut [Record]) {
    let mut is_warning = false;
    for record in records.iter_mut().rev() {
        match (record.shape, key_and_value(&record.text)) {
            (Shape::Message { .. }, _) => {
                record.is_warning = is_warning;
                is_warning = false;
            }
            (Shape::Field, Some(("type" | "Type", value))) => {
                is_warning = starts_with_any(value, &["Warning", "PodScheduled"]);
            }
            _ => {}
        }
    }
}

//! Undoes what terminals, YAML and logs do to a message, and cuts a paste into its events.

use crate::explain::order::Order;

/// Text that is searched without regard to case or white space, as a wrap can fall inside a word.
pub struct Squashed<'a> {
    text: &'a str,
    letters: String,
    /// Where in the text each letter is.
    offsets: Vec<usize>,
}

impl<'a> Squashed<'a> {
    pub fn new(text: &'a str) -> Self {
        let kept = text.char_indices().filter(|(_, c)| !c.is_whitespace());
        let (offsets, letters) = kept
            .map(|(at, c)| (at, if c.is_ascii() { c.to_ascii_lowercase() } else { '?' }))
            .unzip();
        Self { text, letters, offsets }
    }

    pub fn letters(&self) -> &str {
        &self.letters
    }

    /// Where in the text the letter at this index is.
    pub fn offset(&self, index: usize) -> usize {
        self.offsets.get(index).copied().unwrap_or(self.text.len())
    }

    /// Where in the text the first of these phrases starts.
    pub fn find(&self, phrases: &[&str]) -> Option<usize> {
        let first = phrases.iter().filter_map(|phrase| self.letters.find(phrase)).min();
        first.map(|index| self.offset(index))
    }

    pub fn has(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.letters.contains(phrase))
    }
}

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
    /// Whether it reports trouble, and so is worth showing even if its words are unknown.
    pub warns: bool,
    open_braces: isize,
}

impl Record {
    /// Whether it is a row that was wrapped before its message.
    fn is_bare(&self) -> bool {
        self.text.starts_with("Warning")
            && !self.text.contains([':', '"'])
            && self.text.split_whitespace().nth(8).is_none()
    }

    fn leads_on(&self) -> bool {
        self.shape == Shape::Entry && self.text.ends_with(':')
    }
}

const OPENERS: &[&str] = &[
    "Multi-Attach error",
    "Waiting for detach",
    "AttachVolume.",
    "MountVolume.",
    "Unable to attach or mount",
    "Unable to mount",
    "Error creating",
    "pod didn't trigger",
    "pod triggered",
    "pod has unbound",
    "no nodes available",
    "No nodes are available",
    "0/",
];

fn without_colours(line: &str) -> String {
    let mut parts = line.split("\u{1b}[");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';'));
    [first].into_iter().chain(rest.map(|part| part.get(1..).unwrap_or_default())).collect()
}

pub fn clean(line: &str) -> String {
    let is_frame = |c: char| matches!(c, '\u{2500}'..='\u{259f}' | '|');
    let mut line = without_colours(line);
    for (written, meant) in [
        ("\\\\", "\\"),
        ("\\\"", "\""),
        ("\\u0027", "'"),
        ("\\'", "'"),
        ("\\n", " "),
        ("\\r", " "),
        ("\\t", " "),
        ("''", "'"),
        ("’", "'"),
        ("“", "\""),
        ("”", "\""),
        ("&#39;", "'"),
        ("\u{a0}", " "),
    ] {
        if line.contains(written) {
            line = line.replace(written, meant);
        }
    }
    let line = line.trim_end_matches(|c: char| is_frame(c) || c.is_whitespace() || c == '\\');
    let is_margin = |c: char| is_frame(c) || matches!(c, '>' | '#' | '`' | '\\' | '\u{feff}');
    match line.trim_start() {
        framed if framed.starts_with(is_margin) => framed.trim_start_matches(is_margin).into(),
        _ => line.into(),
    }
}

/// Where each `Warning SomeReason` or `Normal SomeReason` starts. A flattened paste has several.
fn rows(line: &str) -> Vec<usize> {
    let is_row = |(at, word): &(usize, &str)| {
        let after = &line[at + word.len()..];
        line[..*at].chars().next_back().is_none_or(|c| !c.is_alphanumeric())
            && after.starts_with([' ', '\t'])
            && after.trim_start_matches([' ', '\t', '|']).starts_with(char::is_uppercase)
    };
    let all = line.match_indices("Warning").chain(line.match_indices("Normal"));
    let mut starts: Vec<_> = all.filter(is_row).map(|(at, _)| at).collect();
    starts.order_by(|at| *at);
    starts
}

/// Whether a log line reports an error or a warning. `None` if it is no log line.
fn log_level(line: &str) -> Option<bool> {
    let like = |pattern: &str| {
        let fits = |(c, p): (u8, u8)| p == b'_' || c == p || (p == b'0' && c.is_ascii_digit());
        line.len() >= pattern.len() && line.bytes().zip(pattern.bytes()).all(fits)
    };
    if like("_0000 00:00") {
        return Some(line.starts_with(['E', 'W', 'F']));
    }
    let is_log = like("0000-00-00") || like("0000/00/00") || like("{\"") || like("time=");
    is_log.then(|| ["ERROR", "level\":\"error", "level=error"].iter().any(|w| line.contains(w)))
}

pub fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.trim_start_matches([' ', '-']).split_once(':')?;
    let key = key.trim_matches('"');
    let is_key = key.starts_with(char::is_alphabetic)
        && key.chars().all(|c| c.is_ascii_alphanumeric() || "-./_".contains(c))
        && (value.is_empty() || value.starts_with([' ', '\t']))
        // A wrap can put these words of the scheduler's at the start of a line.
        && !["preemption", "available", "predicates"].iter().any(|word| word.ends_with(key));
    is_key.then(|| (key, value.trim().trim_matches(['"', '\'', ','])))
}

/// The shape of the record that this line starts. `None` if it continues the last one.
fn starts(last: Option<&Record>, line: &str) -> Option<Shape> {
    let words = line.trim_start();
    let indent = line.len() - words.len();
    let field = key_and_value(line).map(|(key, _)| match key {
        "message" | "Message" | "note" => Shape::Message(indent),
        _ => Shape::Field,
    });
    if matches!(line, "{" | "[") {
        return Some(Shape::Field);
    }
    let Some(last) = last else { return field.or(Some(Shape::Prose)) };
    let opens = OPENERS.iter().any(|opener| words.starts_with(opener))
        && !last.text.ends_with(['-', ':'])
        || last.text.ends_with('.') && line.starts_with(char::is_uppercase);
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

pub fn records(text: &str) -> Vec<Record> {
    let mut all: Vec<Record> = Vec::new();
    let braces =
        |text: &str| text.matches('{').count() as isize - text.matches('}').count() as isize;
    let record = |text: &str, shape, warns| Record {
        text: text.trim().into(),
        shape,
        warns,
        open_braces: braces(text),
    };
    for line in text.split(['\n', '\r']).map(clean).filter(|line| !line.trim().is_empty()) {
        let rows = rows(&line);
        if let Some(first) = rows.first() {
            all.push(record(&line[..*first], Shape::Prose, false));
            for (start, end) in rows.iter().zip(rows[1..].iter().chain([&line.len()])) {
                let row = &line[*start..*end];
                all.push(record(row, Shape::Entry, row.starts_with("Warning")));
            }
        } else if let Some(warns) = log_level(line.trim_start())
            && !all.last().is_some_and(Record::leads_on)
        {
            all.push(record(&line, Shape::Entry, warns));
        } else if let Some(shape) = starts(all.last(), &line) {
            all.push(record(&line, shape, false));
        } else if let Some(last) = all.last_mut() {
            last.text.extend([" ", line.trim()]);
            last.open_braces += braces(&line);
        }
    }
    mark_warnings(&mut all);
    all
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

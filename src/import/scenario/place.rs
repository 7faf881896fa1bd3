//! Where in which file a value is. The line is looked for only when there is an error to report.

use std::borrow::Cow;
use std::fmt;
use std::iter::Peekable;
use std::rc::Rc;

use serde_json::Value;
use serde_saphyr::granit_parser::{Event, Parser};

use super::document::text_of;
use super::parts::Part;

const MOST_ALIKE: usize = 20;

#[derive(Debug, PartialEq)]
pub struct Error {
    pub file: String,
    pub line: Option<u64>,
    pub cause: String,
}

impl Error {
    /// The cause, with its full stop.
    pub fn sentence(&self) -> String {
        self.cause.clone() + if self.cause.ends_with(['.', '?']) { "" } else { "." }
    }

    /// Also for text that does not parse, where the parser has put the line into its own words.
    pub fn at_line(&self) -> Option<usize> {
        let in_words = || {
            let (_, rest) = self.cause.rsplit_once(" at line ")?;
            rest.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
        };
        self.line.map(|line| line as usize).or_else(in_words)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", self.file, self.sentence())
    }
}

impl std::error::Error for Error {}

#[derive(Clone)]
pub struct Place {
    file: Rc<str>,
    /// Of one part of the file.
    text: Rc<str>,
    lines_above: usize,
    /// The number of the document in that part, and then keys and indexes.
    path: Vec<String>,
}

impl Place {
    pub fn of(file: &str) -> Self {
        Self { file: file.into(), text: "".into(), lines_above: 0, path: Vec::new() }
    }

    pub fn in_part(&self, part: &Part) -> Self {
        Self { text: part.text.into(), lines_above: part.lines_above, ..self.clone() }
    }

    pub fn at(&self, key: impl ToString) -> Self {
        let mut place = self.clone();
        place.path.push(key.to_string());
        place
    }

    pub fn error(&self, cause: impl Into<String>) -> Error {
        Error { file: self.file.to_string(), line: self.line(), cause: cause.into() }
    }

    /// For a cause that quotes a value somewhere inside this one. Several may look alike, so `check`
    /// is asked about the whole without each: the one that matters changes its answer.
    pub fn error_within(
        &self,
        value: &Value,
        cause: String,
        check: impl Fn(&Value) -> Option<String>,
    ) -> Error {
        let own = cause.rsplit_once(", in the ").map_or(&*cause, |(own, _)| own);
        let bare = || own.strip_prefix("found ")?.split(',').next();
        let mut paths = Vec::new();
        if let Some(word) = own.split(['"', '`']).nth(1).or_else(bare) {
            find(value, word, &mut Vec::new(), &mut paths);
        }
        let matters = |path: &&Vec<String>| {
            let mut without = value.clone();
            let escaped =
                path.iter().map(|key| format!("/{}", key.replace('~', "~0").replace('/', "~1")));
            without.pointer_mut(&escaped.collect::<String>()).map(Value::take);
            check(&without).is_none_or(|other| other != cause)
        };
        let path = paths.iter().take(MOST_ALIKE).find(matters).or(paths.first());
        path.into_iter().flatten().fold(self.clone(), |place, key| place.at(key)).error(cause)
    }

    /// As far along the path as the text goes. JSON is YAML too, so one parser serves both.
    fn line(&self) -> Option<u64> {
        let (mut marks, mut line) = (marks(&self.text).peekable(), None);
        let mut within = Mark::List;
        for key in &self.path {
            let Some(found) = seek(&mut marks, &within, key) else { break };
            line = Some((self.lines_above + found) as u64);
            within = marks.next().map_or(Mark::End, |(mark, _)| mark);
        }
        line
    }
}

/// Adds the path of each scalar that reads as the word.
fn find(value: &Value, word: &str, path: &mut Vec<String>, found: &mut Vec<Vec<String>>) {
    let children: Vec<_> = match value {
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, it)| (index.to_string(), it)).collect()
        }
        Value::Object(map) => map.iter().map(|(key, it)| (key.clone(), it)).collect(),
        _ => return found.extend(text_of(value).filter(|text| text == word).map(|_| path.clone())),
    };
    for (key, child) in children {
        path.push(key);
        find(child, word, path, found);
        path.pop();
    }
}

#[derive(PartialEq)]
enum Mark<'a> {
    Map,
    List,
    End,
    Scalar(Cow<'a, str>),
}

/// The text's structure, with lines. It is parsed only as far as it is asked for.
fn marks(text: &str) -> impl Iterator<Item = (Mark<'_>, usize)> {
    Parser::new_from_str(text).map_while(Result::ok).filter_map(|(event, span)| {
        let mark = match event {
            Event::MappingStart { .. } => Mark::Map,
            Event::SequenceStart { .. } => Mark::List,
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => Mark::End,
            Event::Scalar { value, .. } => Mark::Scalar(value),
            Event::Alias { .. } => Mark::Scalar("".into()),
            _ => return None,
        };
        Some((mark, span.start.line()))
    })
}

/// Goes on to the value with this key or index, and gives its line.
fn seek<'a>(
    marks: &mut Peekable<impl Iterator<Item = (Mark<'a>, usize)>>,
    within: &Mark,
    key: &str,
) -> Option<usize> {
    let next = |(mark, line): &(Mark, usize)| (*mark != Mark::End).then_some(*line);
    match within {
        Mark::List => {
            (0..key.parse().ok()?).for_each(|_: usize| skip(marks));
            marks.peek().and_then(next)
        }
        Mark::Map => loop {
            let line = marks.peek().and_then(next)?;
            if marks.next_if(|(mark, _)| *mark == Mark::Scalar(key.into())).is_some() {
                return Some(line);
            }
            skip(marks);
            skip(marks);
        },
        Mark::End | Mark::Scalar(_) => None,
    }
}

/// Passes over one key or value.
fn skip<'a>(marks: &mut impl Iterator<Item = (Mark<'a>, usize)>) {
    let mut depth = 0;
    for (mark, _) in marks {
        match mark {
            Mark::Map | Mark::List => depth += 1,
            Mark::End => depth -= 1,
            Mark::Scalar(_) => {}
        }
        if depth <= 0 {
            return;
        }
    }
}

//! What the text of a part shows and its values don't: lines, and how a scalar was spelled.

use std::borrow::Cow;
use std::collections::HashMap;
use std::iter::Peekable;

use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

use crate::common::boolean_word;

/// Returns the line of a value, or of as much of its path as the text has. JSON is YAML too, so one
/// parser serves both.
pub fn line_of(text: &str, path: &[String]) -> Option<usize> {
    let mut marks = marks(text).peekable();
    let mut line = None;
    let mut within = Mark::List;
    for key in path {
        let Some(found) = seek(&mut marks, &within, key) else { break };
        line = Some(found);
        within = marks.next().map_or(Mark::End, |(mark, _)| mark);
    }
    line
}

pub enum Spelling {
    Quoted,
    Plain(String),
}

/// Returns the scalars that could be taken for a number or a boolean, by their paths.
pub fn spellings(text: &str) -> HashMap<Vec<String>, Spelling> {
    let mut all = HashMap::new();
    note_spellings(&mut marks(text).peekable(), Mark::List, &mut Vec::new(), &mut all);
    all
}

/// Goes through the value that `start` begins. The parser of values has limited its depth.
fn note_spellings<'a>(
    marks: &mut Peekable<impl Iterator<Item = (Mark<'a>, usize)>>,
    start: Mark,
    path: &mut Vec<String>,
    all: &mut HashMap<Vec<String>, Spelling>,
) {
    if let Mark::Scalar { text, is_plain } = &start {
        if boolean_word(text).is_some() || text.starts_with(|it: char| it.is_ascii_digit()) {
            let plain = || Spelling::Plain(text.to_string());
            all.insert(path.clone(), if *is_plain { plain() } else { Spelling::Quoted });
        }
        return;
    }
    for index in 0.. {
        let key = match marks.peek() {
            None | Some((Mark::End, _)) => break,
            Some((Mark::Scalar { text, .. }, _)) if start == Mark::Map => text.to_string(),
            Some(_) => index.to_string(),
        };
        if start == Mark::Map {
            skip(marks);
        }
        let Some((child, _)) = marks.next() else { break };
        path.push(key);
        note_spellings(marks, child, path, all);
        path.pop();
    }
    marks.next();
}

#[derive(PartialEq)]
enum Mark<'a> {
    Map,
    List,
    End,
    Scalar { text: Cow<'a, str>, is_plain: bool },
}

/// Returns the text's structure, with lines. It is parsed only as far as it is asked for.
fn marks(text: &str) -> impl Iterator<Item = (Mark<'_>, usize)> {
    Parser::new_from_str(text).map_while(Result::ok).filter_map(|(event, span)| {
        let mark = match event {
            Event::MappingStart { .. } => Mark::Map,
            Event::SequenceStart { .. } => Mark::List,
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => Mark::End,
            Event::Scalar { value, style, .. } => {
                Mark::Scalar { text: value, is_plain: matches!(style, ScalarStyle::Plain { .. }) }
            }
            Event::Alias { .. } => Mark::Scalar { text: "".into(), is_plain: false },
            _ => return None,
        };
        Some((mark, span.start.line()))
    })
}

/// Goes on to the value with this key or index, and returns its line.
fn seek<'a>(
    marks: &mut Peekable<impl Iterator<Item = (Mark<'a>, usize)>>,
    within: &Mark,
    key: &str,
) -> Option<usize> {
    let next = |(mark, line): &(Mark, usize)| if *mark == Mark::End { None } else { Some(*line) };
    let is_key =
        |(mark, _): &(Mark, usize)| matches!(mark, Mark::Scalar { text, .. } if text == key);
    match within {
        Mark::List => {
            let index: usize = key.parse().ok()?;
            for _ in 0..index {
                skip(marks);
            }
            marks.peek().and_then(next)
        }
        Mark::Map => loop {
            let line = marks.peek().and_then(next)?;
            if marks.next_if(is_key).is_some() {
                return Some(line);
            }
            skip(marks);
            skip(marks);
        },
        Mark::End | Mark::Scalar { .. } => None,
    }
}

/// Passes over one key or value.
fn skip<'a>(marks: &mut impl Iterator<Item = (Mark<'a>, usize)>) {
    let mut depth = 0;
    for (mark, _) in marks {
        match mark {
            Mark::Map | Mark::List => depth += 1,
            Mark::End => depth -= 1,
            Mark::Scalar { .. } => {}
        }
        if depth <= 0 {
            return;
        }
    }
}

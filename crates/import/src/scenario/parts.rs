//! A file in parts that can be parsed one at a time. Parsing is what takes the time, so a file past
//! a limit is refused at the part that passes it, and an error's line is looked for in one part.

use std::ops::Range;

use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;

use crate::parse::{self, Broken};

pub struct Part<'a> {
    /// This counts the lines of the file that are above the part.
    pub lines_above: usize,
    pub text: &'a str,
    /// This is the file from the start of the part on.
    rest: &'a str,
    pub is_json: bool,
}

/// A part is a YAML document or an item of a List. JSON is quick to parse, and stays whole.
pub fn split(text: &str) -> Vec<Part<'_>> {
    if parse::is_json(text) && !text.contains("\n---") {
        return vec![Part { lines_above: 0, text, rest: text, is_json: true }];
    }
    let ranges = documents(text).into_iter().flat_map(|it| items(text, &it).unwrap_or(vec![it]));
    let mut lines_above = 0;
    let mut counted = 0;
    let part = |Range { start, end }| {
        lines_above += text[counted..start].matches('\n').count();
        counted = start;
        Part { lines_above, text: &text[start..end], rest: &text[start..], is_json: false }
    };
    ranges.map(part).collect()
}

/// Returns the lines in a range of the text, each with where it starts.
fn lines<'a>(text: &'a str, range: &Range<usize>) -> Vec<(usize, &'a str)> {
    let mut next = range.start;
    let line = |line: &'a str| {
        next += line.len();
        (next - line.len(), line.trim_end())
    };
    text[range.clone()].split_inclusive('\n').map(line).collect()
}

fn begins_with(line: &str, word: &str) -> bool {
    line.strip_prefix(word).is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
}

fn ranges(starts: impl Iterator<Item = usize>, end: usize) -> Vec<Range<usize>> {
    let cuts: Vec<_> = starts.chain([end]).collect();
    cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// YAML allows `---` at the start of a line for nothing else. A directive, such as `%YAML 1.2`,
/// belongs to the document below it.
fn documents(text: &str) -> Vec<Range<usize>> {
    let mut starts = vec![0];
    let mut is_directed = false;
    for (start, line) in lines(text, &(0..text.len())) {
        is_directed |= line.starts_with('%');
        if begins_with(line, "---") && !std::mem::take(&mut is_directed) {
            starts.push(start);
        }
    }
    ranges(starts.into_iter(), text.len())
}

/// Splits a List, as kubectl prints it, into sequences of one item. Items that may share an anchor
/// can't be read apart.
fn items(text: &str, document: &Range<usize>) -> Option<Vec<Range<usize>>> {
    let mut lines = lines(text, document);
    lines.retain(|(_, line)| !line.is_empty() && !line.trim_start().starts_with('#'));
    let top = |key| lines.iter().map(|(_, line)| *line).filter(move |line| line.starts_with(key));
    let is_anchor = |rest: &str| rest.starts_with(char::is_alphanumeric);
    if !top("kind:").eq(["kind: List"])
        || !top("items:").eq(["items:"])
        || text[document.clone()].split(" &").skip(1).any(is_anchor)
    {
        return None;
    }
    let below = &lines[lines.iter().position(|(_, line)| *line == "items:")? + 1..];
    let (first, line) = *below.first()?;
    let dash = &line[..line.find('-').filter(|at| line[..*at].trim().is_empty())? + 1];
    let end = below.iter().find(|(_, line)| !line.starts_with(' ') && !begins_with(line, dash));
    let end = end.map_or(document.end, |(start, _)| *start);
    let later = below[1..].iter().filter(|(start, line)| *start < end && begins_with(line, dash));
    Some(ranges([first].into_iter().chain(later.map(|(start, _)| *start)), end))
}

impl Part<'_> {
    pub fn parse(&self) -> Result<Vec<Value>, Broken> {
        if self.is_json {
            return parse::json(self.text);
        }
        // Charts often write a label twice, and kubectl takes the later. But a second `kind` is a
        // missing `---`, where that would drop an object.
        let twice = match self.text.lines().filter(|line| line.starts_with("kind:")).count() {
            0 | 1 => DuplicateKeyPolicy::LastWins,
            _ => DuplicateKeyPolicy::Error,
        };
        parse::manifests(self.text, twice).map_err(|broken| {
            // The part is parsed again in its place, so that the parser's words have the file's
            // line.
            let in_place = "\n".repeat(self.lines_above) + self.rest;
            parse::manifests(&in_place, twice).err().unwrap_or(broken)
        })
    }
}

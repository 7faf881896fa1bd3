//! The markup of `words`, written so that users' names and words stay text.
//!
//! `crate::words` explains the markup in the text, such as `[words](subject)`.

use std::collections::BTreeSet;

use model::phrases::list;

/// A longer list of names is cut, and the rest are counted.
const MOST_NAMES: usize = 4;
const LONGEST_QUOTE: usize = 160;

/// Japanese and Chinese end a sentence with one of these, and put no space after it.
pub const WIDE_STOPS: [char; 3] = ['。', '？', '！'];

pub const THE_DRAIN: &str = "[the drain](command)";

fn is_special(letter: char) -> bool {
    "\\[]`@#$<|>".contains(letter)
}

pub fn text(words: &str) -> String {
    let mut escaped = String::new();
    for letter in words.chars() {
        if is_special(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

pub fn code(words: &str) -> String {
    if words.contains(is_special) { text(words) } else { format!("`{words}`") }
}

/// Returns as much of a command or its output as a beat can hold, in whole words if it can.
pub fn clip(words: &str) -> String {
    let Some((end, _)) = words.char_indices().nth(LONGEST_QUOTE) else { return words.into() };
    let end = words[..end].rfind(' ').filter(|space| *space > end / 2).unwrap_or(end);
    format!("{}…", &words[..end])
}

pub fn is_name(word: &str) -> bool {
    word.chars().all(|letter| letter.is_alphanumeric() || "-._".contains(letter))
}

/// Names something that the picture shows.
pub fn name(name: &str) -> String {
    if is_name(name) { format!("[{name}]") } else { text(name) }
}

/// Joins names into a list, such as `a and b`. A long list is cut short: `a, b, c and 7 more`.
pub fn short_list(names: &[String]) -> String {
    if names.len() <= MOST_NAMES {
        return list(names);
    }
    let mut shown = names[..MOST_NAMES - 1].to_vec();
    shown.push(format!("{} more", names.len() - shown.len()));
    list(&shown)
}

/// Returns words such as `the taint a`, or `the taints a and b`.
pub fn the(noun: &str, names: &[String]) -> String {
    let ending = if names.len() == 1 { "" } else { "s" };
    format!("the {noun}{ending} {}", short_list(names))
}

/// Gives a sentence a capital, unless it starts with a name.
pub fn capital(sentence: &str) -> String {
    let is_phrase = sentence.split_once(']').is_some_and(|(_, rest)| rest.starts_with('('));
    let start = if sentence.starts_with('[') && is_phrase { 1 } else { 0 };
    let mut sentence = sentence.to_string();
    if let Some(letter) = sentence.get_mut(start..=start) {
        letter.make_ascii_uppercase();
    }
    sentence
}

/// Splits an author's words into sentences. Backticks mark code, and brackets around one of
/// `subjects` mark that. All else is text.
pub fn authored(words: &str, subjects: &BTreeSet<String>) -> Vec<String> {
    let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut sentences = Vec::new();
    let mut sentence = String::new();
    let mut rest = words.as_str();
    while let Some(letter) = rest.chars().next() {
        if sentence.ends_with(WIDE_STOPS) && !" 。？！」』）".contains(letter) {
            sentences.push(std::mem::take(&mut sentence));
        }
        if let Some((markup, after)) = authored_markup(rest, subjects) {
            sentence += &markup;
            rest = after;
            continue;
        }
        if letter == ' ' && sentence.ends_with(['.', '?', '!']) {
            sentences.push(std::mem::take(&mut sentence));
        } else {
            sentence += &text(&letter.to_string());
        }
        rest = &rest[letter.len_utf8()..];
    }
    if !sentence.is_empty() {
        sentences.push(sentence);
    }
    sentences
}

/// Reads the code or the mention that an author's words start with, and returns it with the rest.
fn authored_markup<'a>(words: &'a str, subjects: &BTreeSet<String>) -> Option<(String, &'a str)> {
    if let Some(rest) = words.strip_prefix('`') {
        let (inner, rest) = rest.split_once('`')?;
        return Some((format!("`{inner}`"), rest));
    }
    let (inner, rest) = words.strip_prefix('[')?.split_once(']')?;
    if !inner.split(' ').all(is_name) {
        return None;
    }
    let subject = subjects.get(inner).or_else(|| subjects.get(&format!("budget {inner}")))?;
    Some((format!("[{inner}]({subject})"), rest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::{plain, subjects};

    #[test]
    fn a_wide_stop_ends_a_sentence_unless_it_is_quoted() {
        let sentences = authored("止まる。「待つ。」と言う。", &BTreeSet::new());
        assert_eq!(sentences, ["止まる。", "「待つ。」と言う。"]);
    }

    #[test]
    fn an_author_marks_only_what_is_there() {
        let known = ["pg-0", "budget pg"].map(String::from).into();
        let sentences = authored("[pg-0](x) and [pg] see [1].\n`a. [b]` is \\ `odd", &known);
        assert_eq!(subjects(&sentences[0]), ["pg-0", "budget pg"]);
        assert_eq!(plain(&sentences[0]), "pg-0(x) and pg see [1].");
        assert_eq!(plain(&sentences[1]), "a. [b] is \\ `odd");
    }
}

//! The markup of `words`, written so that users' names and words stay text.

use std::collections::BTreeSet;

use model::phrases::list;

/// A longer list of names is cut, and the rest are counted.
const MOST_NAMES: usize = 4;
const LONGEST_QUOTE: usize = 160;

pub const THE_DRAIN: &str = "[the drain](command)";

fn is_special(letter: char) -> bool {
    "\\[]`@#$<|>".contains(letter)
}

pub fn text(words: &str) -> String {
    let mut escaped = String::new();
    for letter in words.chars() {
        escaped.extend(is_special(letter).then_some('\\').into_iter().chain([letter]));
    }
    escaped
}

pub fn code(words: &str) -> String {
    if words.contains(is_special) { text(words) } else { format!("`{words}`") }
}

/// As much of a command or its output as a beat can hold.
pub fn clip(words: &str) -> String {
    match words.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}…", &words[..end]),
        None => words.into(),
    }
}

pub fn is_name(word: &str) -> bool {
    word.chars().all(|letter| letter.is_alphanumeric() || "-._".contains(letter))
}

/// Of something that the picture shows.
pub fn name(name: &str) -> String {
    if is_name(name) { format!("[{name}]") } else { text(name) }
}

/// `a and b`, or `a, b, c and 7 more`.
pub fn some(names: &[String]) -> String {
    if names.len() <= MOST_NAMES {
        return list(names);
    }
    let shown = MOST_NAMES - 1;
    list(&[&names[..shown], &[format!("{} more", names.len() - shown)]].concat())
}

/// With a capital, unless it starts with a name.
pub fn capital(sentence: &str) -> String {
    let is_phrase = sentence.split_once(']').is_some_and(|(_, rest)| rest.starts_with('('));
    let start = usize::from(sentence.starts_with('[') && is_phrase);
    let mut sentence = sentence.to_string();
    sentence.get_mut(start..=start).into_iter().for_each(str::make_ascii_uppercase);
    sentence
}

/// An author's words, sentence by sentence. Backticks mark code, and brackets around one of
/// `subjects` mark that. All else is text.
pub fn authored(words: &str, subjects: &BTreeSet<String>) -> Vec<String> {
    let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
    let (mut sentences, mut sentence, mut rest) = (Vec::new(), String::new(), &*words);
    while let Some(letter) = rest.chars().next() {
        let after = &rest[letter.len_utf8()..];
        let marked = match letter {
            '`' => after.split_once('`').map(|(inner, rest)| (format!("`{inner}`"), rest)),
            '[' => after.split_once(']').and_then(|(inner, rest)| {
                let known = [inner.to_string(), format!("budget {inner}")];
                let subject = known.into_iter().find(|it| subjects.contains(it))?;
                inner.split(' ').all(is_name).then(|| (format!("[{inner}]({subject})"), rest))
            }),
            _ => None,
        };
        let piece;
        (piece, rest) = marked.unwrap_or_else(|| (text(&letter.to_string()), after));
        match letter == ' ' && sentence.ends_with(['.', '?', '!']) {
            true => sentences.push(std::mem::take(&mut sentence)),
            false => sentence += &piece,
        }
    }
    sentences.extend((!sentence.is_empty()).then_some(sentence));
    sentences
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::{plain, subjects};

    #[test]
    fn an_author_marks_only_what_is_there() {
        let known = ["pg-0", "budget pg"].map(String::from).into();
        let told = authored("[pg-0](x) and [pg] see [1].\n`a. [b]` is \\ `odd", &known);
        assert_eq!(subjects(&told[0]), ["pg-0", "budget pg"]);
        assert_eq!(plain(&told[0]), "pg-0(x) and pg see [1].");
        assert_eq!(plain(&told[1]), "a. [b] is \\ `odd");
    }
}

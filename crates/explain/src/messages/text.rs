//! Undoes what terminals, YAML and logs do to a line.

/// Each pair has a text as it is pasted, and as it was meant.
const ESCAPES: [(&str, &str); 13] = [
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
];

/// A colour is set by an escape, a bracket, numbers and one letter.
fn without_colours(line: &str) -> String {
    let mut parts = line.split("\u{1b}[");
    let mut plain = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let from_letter = part.trim_start_matches(|letter| matches!(letter, '0'..='9' | ';'));
        plain.push_str(from_letter.get(1..).unwrap_or_default());
    }
    plain
}

/// Returns whether a letter is one of those that a terminal's panes are drawn with.
fn is_frame(letter: char) -> bool {
    matches!(letter, '\u{2500}'..='\u{259f}' | '|')
}

fn is_left_margin(letter: char) -> bool {
    is_frame(letter) || matches!(letter, '>' | '#' | '`' | '\\' | '\u{feff}')
}

fn is_right_margin(letter: char) -> bool {
    is_frame(letter) || letter.is_whitespace() || letter == '\\'
}

pub fn clean(line: &str) -> String {
    let mut line = without_colours(line);
    for (pasted, meant) in ESCAPES {
        if line.contains(pasted) {
            line = line.replace(pasted, meant);
        }
    }
    let line = line.trim_end_matches(is_right_margin);
    if line.trim_start().starts_with(is_left_margin) {
        return line.trim_start().trim_start_matches(is_left_margin).into();
    }
    line.into()
}

/// Reads a field of YAML, of JSON or of a description.
pub fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.trim_start_matches([' ', '-']).split_once(':')?;
    let key = key.trim_matches('"');
    let is_key = key.starts_with(char::is_alphabetic)
        && key.chars().all(|letter| letter.is_ascii_alphanumeric() || "-./_".contains(letter));
    // A wrap can put the ends of these words of the scheduler's at the start of a line.
    let is_wrapped = ["preemption", "available", "predicates"].iter().any(|it| it.ends_with(key));
    if !is_key || is_wrapped || !is_value(value) {
        return None;
    }
    Some((key, value.trim().trim_matches(['"', '\'', ','])))
}

/// Returns whether the text after a colon is a field's value, and not the rest of a time or an
/// address.
pub fn is_value(after_colon: &str) -> bool {
    after_colon.is_empty() || after_colon.starts_with([' ', '\t'])
}

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

pub fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}

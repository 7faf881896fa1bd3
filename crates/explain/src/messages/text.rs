//! Undoes what terminals, YAML and logs do to a line.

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

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

//! The markup of narration: `[words](subject)` names something in the picture, and backticks mark
//! code. `[web-0]` alone is its own subject. Outside those, a backslash makes text of what follows it.

#[derive(Debug, PartialEq)]
pub enum Span<'a> {
    Plain(&'a str),
    Code(&'a str),
    Mention { words: &'a str, subject: &'a str },
}

pub fn spans(mut text: &str) -> Vec<Span<'_>> {
    let mut spans = Vec::new();
    while let Some(start) = text.find(['[', '`', '\\']) {
        if let Some(rest) = text[start..].strip_prefix('\\') {
            let (letter, rest) = rest.split_at(rest.ceil_char_boundary(1));
            spans.extend([Span::Plain(&text[..start]), Span::Plain(letter)]);
            text = rest;
            continue;
        }
        let (is_code, rest) = (text[start..].starts_with('`'), &text[start + 1..]);
        let Some((words, rest)) = rest.split_once(if is_code { '`' } else { ']' }) else { break };
        let named = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let (subject, rest) = named.filter(|_| !is_code).unwrap_or((words, rest));
        spans.push(Span::Plain(&text[..start]));
        spans.push(if is_code { Span::Code(words) } else { Span::Mention { words, subject } });
        text = rest;
    }
    spans.push(Span::Plain(text));
    spans
}

pub fn plain(text: &str) -> String {
    let words = |span| {
        let (Span::Plain(words) | Span::Code(words) | Span::Mention { words, .. }) = span;
        words
    };
    spans(text).into_iter().map(words).collect()
}

pub fn subjects(text: &str) -> Vec<String> {
    let subject =
        |span| if let Span::Mention { subject, .. } = span { Some(subject.into()) } else { None };
    spans(text).into_iter().filter_map(subject).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_gives_words_and_subjects() {
        let text = "[web-0] has [a disk](disk) (`pv`).";
        assert_eq!(plain(text), "web-0 has a disk (pv).");
        assert_eq!(subjects(text), ["web-0", "disk"]);
    }
}

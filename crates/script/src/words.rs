//! The markup of narration: `[words](subject)` names something in the picture, and backticks mark
//! code. `[web-0]` alone is its own subject. Outside those, a backslash makes text of what follows.

#[derive(Debug, PartialEq)]
pub enum Span<'a> {
    Plain(&'a str),
    Code(&'a str),
    Mention { words: &'a str, subject: &'a str },
}

impl<'a> Span<'a> {
    fn words(self) -> &'a str {
        let (Self::Plain(words) | Self::Code(words) | Self::Mention { words, .. }) = self;
        words
    }
}

pub fn spans(mut text: &str) -> Vec<Span<'_>> {
    let mut spans = Vec::new();
    while let Some(start) = text.find(['[', '`', '\\']) {
        let Some((span, rest)) = marked_span(&text[start..]) else { break };
        spans.push(Span::Plain(&text[..start]));
        spans.push(span);
        text = rest;
    }
    spans.push(Span::Plain(text));
    spans
}

/// Reads the span that a text starts with, and returns it with the rest. Returns `None` if the
/// mark is never closed.
fn marked_span(text: &str) -> Option<(Span<'_>, &str)> {
    if let Some(rest) = text.strip_prefix('\\') {
        let (letter, rest) = rest.split_at(rest.ceil_char_boundary(1));
        return Some((Span::Plain(letter), rest));
    }
    if let Some(rest) = text.strip_prefix('`') {
        let (words, rest) = rest.split_once('`')?;
        return Some((Span::Code(words), rest));
    }
    let (words, rest) = text.strip_prefix('[')?.split_once(']')?;
    match rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
        Some((subject, rest)) => Some((Span::Mention { words, subject }, rest)),
        None => Some((Span::Mention { words, subject: words }, rest)),
    }
}

pub fn plain(text: &str) -> String {
    spans(text).into_iter().map(Span::words).collect()
}

pub fn subjects(text: &str) -> Vec<String> {
    let mut subjects = Vec::new();
    for span in spans(text) {
        if let Span::Mention { subject, .. } = span {
            subjects.push(subject.into());
        }
    }
    subjects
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

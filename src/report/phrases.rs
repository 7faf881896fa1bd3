//! Small pieces of wording. The last two stand in for `str`'s substring search, which is large.

pub fn plural(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The text before a mark, or all of it.
pub fn before<'a>(text: &'a str, mark: &str) -> &'a str {
    let place = text.as_bytes().windows(mark.len()).position(|bytes| bytes == mark.as_bytes());
    &text[..place.unwrap_or(text.len())]
}

/// Puts the words in place of each slot.
pub fn fill(template: &str, slot: char, words: &str) -> String {
    template.split(slot).collect::<Vec<_>>().join(words)
}

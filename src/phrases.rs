//! Small pieces of wording. Most stand in for `str` methods whose code is large.

use std::fmt::{Display, Write};

pub fn plural(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The text before a mark, or all of it.
pub fn before<'a>(text: &'a str, mark: &str) -> &'a str {
    let place = text.as_bytes().windows(mark.len()).position(|bytes| bytes == mark.as_bytes());
    &text[..place.unwrap_or(text.len())]
}

pub fn join(items: impl IntoIterator<Item: Display>, between: &str) -> String {
    let (mut all, mut gap) = (String::new(), "");
    for item in items {
        append(&mut all, gap, &item);
        gap = between;
    }
    all
}

fn append(all: &mut String, gap: &str, item: &dyn Display) {
    let _ = write!(all, "{gap}{item}");
}

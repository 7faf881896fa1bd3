//! A link's query as names and values, and which of those are Stuckpod's.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use stories::STORIES;

use super::QueryTooLong;

pub(super) const MAX_BYTES: usize = 8000;

/// These are the names in format 1 that are not settings.
const RESERVED_NAMES: [&str; 12] = [
    "story", "step", "beat", "ms", "recap", "from", "from-run", "do", "at", "goal", "embed",
    "format",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pairs: Vec<(String, String)>,
}

impl Query {
    /// Drops only well-known tracking parameters, so that any other stray name can be reported.
    pub fn parse(text: &str) -> Result<Self, QueryTooLong> {
        if text.len() > MAX_BYTES {
            return Err(QueryTooLong { bytes: text.len() });
        }
        let mut pairs = Vec::new();
        for pair in text.trim_start_matches('?').split('&') {
            if pair.trim().is_empty() {
                continue;
            }
            let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
            let name = decode(name.trim());
            let is_tracker = name.starts_with("utm_") || name.ends_with("clid");
            if !is_tracker {
                pairs.push((name, decode(value)));
            }
        }
        Ok(Self { pairs })
    }

    /// Other sites add parameters to a link that they pass on. A name that is close to one of
    /// ours stays, as it is more likely a typing mistake.
    pub fn without_foreign(mut self) -> Self {
        self.pairs.retain(|(name, _)| resembles_a_known_name(name));
        self
    }

    /// Returns the last value if the name is given twice.
    pub fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.iter().rfind(|(other, _)| *other == name)?;
        Some(value)
    }

    pub fn take(&mut self, name: &str) -> Option<String> {
        let value = self.get(name).map(String::from);
        self.pairs.retain(|(other, _)| other != name);
        value
    }

    pub fn push(&mut self, name: &str, value: &str) {
        self.pairs.push((name.into(), value.into()));
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.pairs.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub(super) fn encoded_len(value: &str) -> usize {
        encode(value).len()
    }

    /// Returns text that parses to this query again.
    pub fn encode(&self) -> String {
        let pairs = self.iter().map(|(name, value)| format!("{}={}", encode(name), encode(value)));
        pairs.collect::<Vec<_>>().join("&")
    }
}

fn decode(text: &str) -> String {
    percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into()
}

fn encode(text: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'.')
        .remove(b'_')
        .remove(b':')
        .remove(b',')
        .remove(b'/')
        .remove(b' ');
    utf8_percent_encode(text, ESCAPED).to_string().replace(' ', "+")
}

fn resembles_a_known_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let settings = STORIES.iter().flat_map(|story| story.settings);
    let mut known_names = settings.map(|setting| setting.name).chain(RESERVED_NAMES);
    known_names.any(|known| resembles(&name, known))
}

fn resembles(name: &str, known: &str) -> bool {
    // A name of two letters must match exactly, or almost any short name would resemble it.
    let allowed_typos = (known.len() + 2) / 5;
    let is_first_word = known.split_once('-').is_some_and(|(first, _)| first == name);
    is_first_word || strsim::osa_distance(name, known) <= allowed_typos
}

//! A link's query as names and values, and which of those are Stuckpod's.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use stories::STORIES;

const MAX_BYTES: usize = 8000;

/// The names of format 1 that are not settings.
const OWN_NAMES: [&str; 11] =
    ["story", "step", "beat", "ms", "from", "from-run", "do", "at", "goal", "embed", "format"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pairs: Vec<(String, String)>,
}

impl Query {
    /// Drops only well-known tracking parameters, so that any other stray name can be reported.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.len() > MAX_BYTES {
            let bytes = text.len();
            return Err(format!("This link is {bytes} bytes long. The limit is {MAX_BYTES}."));
        }
        let pairs = text.trim_start_matches('?').split('&').filter(|pair| !pair.trim().is_empty());
        let pairs = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        let pairs = pairs.map(|(name, value)| (decode(name.trim()), decode(value)));
        let is_tracker = |name: &str| name.starts_with("utm_") || name.ends_with("clid");
        Ok(Self { pairs: pairs.filter(|(name, _)| !is_tracker(name)).collect() })
    }

    /// Other sites add parameters to a link that they pass on. A name that is close to one of
    /// ours stays, as it is more likely a typing mistake.
    pub fn without_foreign(mut self) -> Self {
        self.pairs.retain(|(name, _)| {
            let name = name.to_ascii_lowercase();
            let settings = STORIES.iter().flat_map(|story| story.settings);
            let mut known = settings.map(|setting| setting.name).chain(OWN_NAMES);
            known.any(|known| resembles(&name, known))
        });
        self
    }

    /// Of a name given twice, the last counts.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().rfind(|pair| pair.0 == name).map(|pair| pair.1)
    }

    pub fn take(&mut self, name: &str) -> Option<String> {
        let value = self.get(name).map(String::from);
        self.pairs.retain(|pair| pair.0 != name);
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

    /// Text that parses to this query again.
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

/// A longer name leaves room for more slips. One of two letters is close to far too much.
fn resembles(name: &str, known: &str) -> bool {
    let slips = (known.len() + 2) / 5;
    let is_first_word = known.split_once('-').is_some_and(|(first, _)| first == name);
    is_first_word || strsim::osa_distance(name, known) <= slips
}

//! A diagnosis in words, in an order to read. The terminal and the page each draw these blocks.

mod findings;
mod messages;
mod rehearsal;
mod snapshot;

pub use findings::{attention_heading, common_causes, finding, groups, list, title};
pub use messages::messages;
pub use rehearsal::{details, rehearsal, verdict};
use serde::{Deserialize, Serialize};
pub use snapshot::{basis, capacity, failure, holders, limits, pod, state, verdicts, warning};

use super::advice::Fix;
use super::diagnosis::DriverSlots;
use super::step::StoryLink;

pub const OTHER_WAYS: &str = "Other ways out";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Block {
    Heading(String),
    Text(String),
    /// A sentence after its label.
    Fact(String, String),
    Note(String),
    /// Someone else's words.
    Quote(String),
    Command(String),
    /// So many Nodes, of a total if one is known.
    Share(u32, Option<u32>),
    /// In order, under a label.
    Fixes(String, Vec<Fix>),
    Story(StoryLink),
    /// Its first row is the heading.
    Table(Vec<Vec<String>>),
    /// A title, and what belongs under it.
    Card(String, Vec<Block>),
    /// A Node's slots for one driver, with who holds each.
    Slots(String, DriverSlots),
}

fn fact(label: &str, text: impl Into<String>) -> Block {
    Block::Fact(label.into(), text.into())
}

/// Controls, and the marks that reverse the direction of text. With either, a name could read as
/// another.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

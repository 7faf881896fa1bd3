//! A diagnosis in words, in an order to read. The terminal and the page each draw these blocks.

mod findings;
mod messages;
mod provenance;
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
    /// This is a label, and the sentence after it.
    Fact(String, String),
    Note(String),
    /// These are someone else's words.
    Quote(String),
    Command(String),
    /// This is a number of Nodes, and their total if one is known.
    Share(u32, Option<u32>),
    /// This is a label, and the fixes under it in order.
    Fixes(String, Vec<Fix>),
    /// These are the lesser fixes, which a page folds away under `OTHER_WAYS`.
    OtherFixes(Vec<Fix>),
    Story(StoryLink),
    /// Its first row is the heading.
    Table(Vec<Vec<String>>),
    /// This is a title, and what belongs under it.
    Card(String, Vec<Block>),
    /// This is a Node's name, and its slots for one driver with who holds each.
    Slots(String, DriverSlots),
}

fn fact(label: &str, text: impl Into<String>) -> Block {
    Block::Fact(label.into(), text.into())
}

/// Returns the blocks under their heading, or nothing if there are none.
fn section(heading: &str, mut blocks: Vec<Block>) -> Vec<Block> {
    if !blocks.is_empty() {
        blocks.insert(0, Block::Heading(heading.into()));
    }
    blocks
}

/// Returns `None` if there are no rows.
fn table(heading: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Option<Block> {
    let mut all = vec![heading.iter().map(|cell| cell.to_string()).collect()];
    all.extend(rows);
    if all.len() > 1 { Some(Block::Table(all)) } else { None }
}

/// Returns whether it is a control character, or a mark that reverses the direction of text. With
/// either, a name could read as another.
pub fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

//! Why a link can't be opened.

use model::cluster::Time;
use model::phrases::excerpt;
use stories::SettingError;
use thiserror::Error;

use super::query::MAX_BYTES;
use super::replay::{Impossible, MAX_COMMAND, MAX_MOVES};
use super::sandbox::MAX_TIME;
use super::{TimedMove, Verb};

#[derive(Debug, Error)]
pub enum LinkError {
    #[error(transparent)]
    TooLong(#[from] QueryTooLong),
    #[error("This link is in format {}, and this Stuckpod reads format 1.", excerpt(.format))]
    UnknownFormat { format: String },
    #[error(transparent)]
    UnknownStory(Box<dyn std::error::Error>),
    #[error(transparent)]
    BadSetting(#[from] SettingError),
    #[error(transparent)]
    OutOfRange(#[from] OutOfRange),
    #[error("ms can't be {}. It must be a whole number.", excerpt(.text))]
    BadMilliseconds { text: String },
    #[error(
        "{name} can't be {}. It must be a time from 0 to {} seconds.",
        excerpt(.text),
        MAX_TIME.as_seconds()
    )]
    BadTime { name: &'static str, text: String },
    #[error("A goal starts at time 0, so it can't be given with from.")]
    GoalWithStartTime,
    #[error("This link has {count} actions. The limit is {MAX_MOVES}.")]
    TooManyMoves { count: usize },
    #[error(
        "The action {} is not SECONDS:VERB:NAME. The verbs are {}.",
        excerpt(.item),
        verb_names()
    )]
    UnknownVerb { item: String },
    #[error("The action {} needs a command of up to {MAX_COMMAND} bytes.", excerpt(.item))]
    NeedsCommand { item: String },
    #[error("The action {} needs the name of its object.", excerpt(.item))]
    NeedsName { item: String },
    #[error("The action {} takes no name.", excerpt(.item))]
    TakesNoName { item: String },
    #[error(
        "The action {} is out of order: it comes after time {}.",
        .timed_move.in_link(),
        .after.as_seconds()
    )]
    OutOfOrder { timed_move: TimedMove, after: Time },
    #[error("{0}")]
    ImpossibleMove(Box<Impossible>),
}

#[derive(Clone, Debug, Error, PartialEq)]
#[error("This link is {bytes} bytes long. The limit is {MAX_BYTES}.")]
pub struct QueryTooLong {
    pub bytes: usize,
}

/// The text is not the number of any step, beat, run or goal.
#[derive(Clone, Debug, Error, PartialEq)]
#[error("There is no {noun} {}. The {noun}s are 1 to {count}.", excerpt(.text))]
pub struct OutOfRange {
    pub noun: &'static str,
    pub text: String,
    pub count: usize,
}

fn verb_names() -> String {
    let names: Vec<_> = Verb::all().map(Verb::name).collect();
    names.join(", ")
}

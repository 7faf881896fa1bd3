//! From a user's own messages or objects to a diagnosis. The player's bundle links none of this.
//!
//! `Input` becomes `Messages`, an `Overview`, a `PodReport` or a `Rehearsal`. Each is plain data
//! that serialises as the command's JSON, and that `outline` puts into words for the terminal and
//! the page alike.

mod advice;
mod command;
mod diagnosis;
mod input;
mod kinds;
mod messages;
pub mod outline;
pub mod page;
mod pod;
mod rehearsal;
mod squashed;
mod step;
mod waits;

pub use advice::{Fix, some_of};
pub use command::{Command, Names};
pub use diagnosis::{
    Capacity, DriverSlots, Examination, GETTERS, Holder, Overview, PodReport, UnknownNode,
};
pub use import::time::Instant;
#[cfg(not(target_arch = "wasm32"))]
pub use input::decode;
pub use input::{Input, InputError, MOST_BYTES, Source, check_size, holds_objects};
pub use messages::Messages;
pub use pod::{Explanation, FindPodError};
pub use rehearsal::{Plan, Rehearsal, RehearsalError, Replay, Risk, UnknownRisk};

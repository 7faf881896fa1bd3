//! From a user's own objects to a diagnosis. The player's bundle links none of this.

mod pod;
pub mod quantity;
pub mod snapshot;

pub use pod::{Explanation, Outcome};

//! Playing, taking over, and links.

mod goals;
mod handles;
mod links;
mod playing;
mod prompt;
mod released;
mod takeover;

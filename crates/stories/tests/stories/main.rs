//! The stories' words, pictures and goals, held to their traces.

mod claims;
mod glossary;
mod narration;
mod pictures;
mod pins;
mod reasons;
mod wordings;

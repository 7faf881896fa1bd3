//! The telling of scenario files.

mod narrator;
mod story_files;
mod random_files;
mod truth;
mod wording;

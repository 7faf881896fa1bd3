//! The telling of scenario files.

mod narrator;
mod story_files;

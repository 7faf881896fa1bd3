//! Reading users' files, and writing them back.

mod every_field;
mod lines;
mod sharing;
mod snapshots;

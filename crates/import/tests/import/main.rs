//! Reading users' files, and writing them back.

mod every_field;
mod sharing;
mod snapshots;

//! The picture of any run.

mod pictures;

//! The telling of scenario files.

mod narrator;

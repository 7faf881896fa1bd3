//! What the API server knows of a manifest: its schema, its defaults and its checks.

pub mod defaults;
pub mod fields;
mod path;
pub mod schema;
pub mod strict;
pub mod validation;

pub use path::Path;

/// Why kubectl or the API server would refuse a manifest.
#[derive(Debug, PartialEq)]
pub struct Fault {
    pub path: Path,
    /// It names the path too.
    pub cause: String,
}

//! Why an input can't be read.

use import::snapshot::{KUBECTL, SnapshotError};

use super::looks::Cut;
use super::{MB, MOST_MESSAGE_BYTES};

/// A `cause` is in the words of the parser or the snapshot's reader, and gives the line.
#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error("The input is larger than the limit of {} MB.", .most_bytes / MB)]
    TooLarge { most_bytes: u64 },
    #[error(
        "The input holds no Nodes, so it is read as messages, and their limit is {} MB. A \
         snapshot comes from: {KUBECTL}",
        MOST_MESSAGE_BYTES / MB
    )]
    TooLargeForMessages,
    #[error("The input is empty. Give the output of `kubectl describe pod`, or of: {KUBECTL}")]
    Empty,
    #[error(
        "The input is a List with no objects: kubectl found none. Check the namespace and the \
         context. A snapshot comes from: {KUBECTL}"
    )]
    EmptyList,
    #[error(
        "Can't read {file} as a snapshot: {cause}. If it holds messages, give it alone. A \
         snapshot comes from: {KUBECTL}"
    )]
    NotPartOfSnapshot { file: String, cause: String },
    #[error(
        "Can't read {file}: it is not text. If it is compressed, unpack it first; if it is a \
         screenshot, give the text itself."
    )]
    NotText { file: String },
    #[error("Can't read {file} as a snapshot: {cause}")]
    Broken { file: String, cause: String },
    #[error("Can't read {file} as a snapshot: {cause}. {cut}")]
    CutOff { file: String, cause: String, cut: Cut },
    #[error("Can't read {}: {cause}", .files.join(", "))]
    NoInventory { files: Vec<String>, cause: SnapshotError },
}

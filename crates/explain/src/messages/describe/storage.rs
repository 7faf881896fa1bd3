//! `kubectl describe` of a claim, a volume or a VolumeAttachment.

use super::Description;
use crate::command::{Command, Names};
use crate::messages::mentions::name;
use crate::messages::paste::Paste;
use crate::messages::storage_state::{self, AttachmentState};

/// The first word of its status, which can go on as in `Terminating (lasts 2h)`.
fn phase(description: &Description) -> &str {
    description.get("Status").and_then(|status| status.split(' ').next()).unwrap_or_default()
}

pub fn claim(description: &Description, paste: &mut Paste, subject: usize) -> Command {
    let pod = description.get("Used By").or(description.get("Mounted By")).and_then(name);
    let volume = description.get("Volume").and_then(name);
    paste.name(subject, Names { pod, volume, ..Names::default() });
    storage_state::claim(paste, subject, phase(description));
    Command::DESCRIBE_CLAIM
}

pub fn volume(description: &Description, paste: &mut Paste, subject: usize) -> Command {
    let terms = description.fields().filter(|(key, _)| key.starts_with("Term "));
    let terms: Vec<_> = terms.map(|(_, term)| term.to_string()).collect();
    let policy = description.get("Reclaim Policy").unwrap_or_default();
    storage_state::volume(paste, subject, phase(description), policy, &terms);
    Command::DESCRIBE_VOLUME
}

pub fn attachment(description: &Description, paste: &mut Paste, subject: usize) -> Command {
    let error = |heading: &str| {
        let mut from_heading = description.fields().skip_while(|(key, _)| *key != heading);
        from_heading.find(|(key, _)| *key == "Message").map(|(_, message)| message)
    };
    let state = AttachmentState {
        volume: description.get("Persistent Volume Name").and_then(name),
        node: description.get("Node Name").and_then(name),
        attached: description.get("Attached") == Some("true"),
        terminating: description.get("Deletion Timestamp").is_some(),
        attach_error: error("Attach Error"),
        detach_error: error("Detach Error"),
    };
    state.read(paste, subject);
    Command::DESCRIBE_ATTACHMENT
}

//! `kubectl describe` of a claim, a volume or a VolumeAttachment.

use super::Description;
use crate::command::Names;
use crate::messages::mentions::name;
use crate::messages::paste::Paste;
use crate::messages::storage_state::{self, AttachmentState, VolumeState};

/// Returns the first word of the status, which can go on as in `Terminating (lasts 2h)`.
fn phase(description: &Description) -> &str {
    description.get("Status").and_then(|status| status.split(' ').next()).unwrap_or_default()
}

pub fn read_claim(description: &Description, paste: &mut Paste, subject: usize) {
    let pod = description.get("Used By").or(description.get("Mounted By")).and_then(name);
    let volume = description.get("Volume").and_then(name);
    paste.add_names(subject, Names { pod, volume, ..Names::default() });
    storage_state::read_claim(paste, subject, phase(description));
}

pub fn read_volume(description: &Description, paste: &mut Paste, subject: usize) {
    let terms = description.fields().filter(|(key, _)| key.starts_with("Term "));
    let state = VolumeState {
        phase: phase(description),
        reclaim_policy: description.get("Reclaim Policy").unwrap_or_default(),
        terms: terms.map(|(_, term)| term.to_string()).collect(),
    };
    state.read(paste, subject);
}

pub fn read_attachment(description: &Description, paste: &mut Paste, subject: usize) {
    let state = AttachmentState {
        volume: description.get("Persistent Volume Name").and_then(name),
        node: description.get("Node Name").and_then(name),
        is_attached: description.get("Attached") == Some("true"),
        is_terminating: description.get("Deletion Timestamp").is_some(),
        attach_error: message_under(description, "Attach Error"),
        detach_error: message_under(description, "Detach Error"),
    };
    state.read(paste, subject);
}

fn message_under<'a>(description: &'a Description, heading: &str) -> Option<&'a str> {
    let mut from_heading = description.fields().skip_while(|(key, _)| *key != heading);
    from_heading.find(|(key, _)| *key == "Message").map(|(_, message)| message)
}

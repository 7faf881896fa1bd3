//! What the kubectl strip should point at.

use scene::{Exhibit, Note};

use super::Player;

impl Player {
    /// Returns what the reader has selected. Failing that, it returns what the words name, the
    /// reason of the Event that the picture quotes, and the volume of any attachment that it shows.
    pub fn listing_subjects(&self) -> Vec<String> {
        if let Some(sandbox) = &self.sandbox
            && let Some(object) = &sandbox.selected
        {
            return vec![object.name().to_string()];
        }
        let shot = self.shot();
        let mut subjects = shot.focus.clone();
        if let Note::Event(reason) = shot.note {
            subjects.push(reason.into());
        }
        for exhibit in shot.layout.close_up.iter().flat_map(|close_up| close_up.exhibits) {
            if let Some(Exhibit::Attachment { volume, .. }) = exhibit {
                subjects.push(volume.to_string());
            }
        }
        subjects
    }
}

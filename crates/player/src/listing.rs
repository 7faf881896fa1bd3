//! What the kubectl strip should point at.

use scene::Note;

use super::Player;

impl Player {
    /// Returns what the reader has selected. Failing that, it returns what the words name, and the
    /// reason of the Event that the picture quotes.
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
        subjects
    }
}

//! The band over a picture that does not show the story's own present.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Banner {
    /// The story opens on its symptom, and has yet to tell how that came about.
    Preview,
    /// The story has turned its clock back.
    Rewind,
    /// The picture is of another run. The clause says how that run began, so that it stays true
    /// whatever happens in the run.
    Supposing(&'static str),
}

impl Banner {
    pub fn words(self) -> String {
        self.wordings().swap_remove(0)
    }

    pub(crate) fn wordings(self) -> Vec<String> {
        match self {
            Self::Preview => vec!["A preview of what is to come".into(), "Preview".into()],
            Self::Rewind => vec!["Back in time".into()],
            Self::Supposing(clause) => vec![
                format!("Another run: suppose that {clause}"),
                format!("Suppose that {clause}"),
                format!("If {clause}"),
            ],
        }
    }
}

//! What a reader keeps from a story. Backticks in its words mark code.

#[derive(Debug, PartialEq)]
pub struct Recap {
    pub symptom: &'static str,
    /// How to tell that it is this, and not something like it.
    pub confirm: Advice,
    pub fix: Advice,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Advice {
    pub words: &'static str,
    /// How following it can lose data. It is shown before the command.
    pub risk: Option<&'static str>,
    /// With the story's own names.
    pub command: Option<&'static str>,
}

impl Recap {
    /// Stands before each risk.
    pub const WARNING: &str = "This can lose data.";

    /// Each under its label.
    pub fn rows(&self) -> [(&'static str, Advice); 3] {
        [("Symptom", Advice::new(self.symptom)), ("Confirm", self.confirm), ("Fix", self.fix)]
    }
}

/// A command in the pieces that a line may break between, so that none breaks inside a key.
pub fn unbreakable(command: &str) -> impl Iterator<Item = &str> {
    command.split_inclusive([' ', '='])
}

impl Advice {
    pub const fn new(words: &'static str) -> Self {
        Self { words, risk: None, command: None }
    }

    pub const fn risk(self, risk: &'static str) -> Self {
        Self { risk: Some(risk), ..self }
    }

    pub const fn command(self, command: &'static str) -> Self {
        Self { command: Some(command), ..self }
    }
}

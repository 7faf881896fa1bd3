//! What a reader keeps from a story. Backticks in its words mark code.

#[derive(Debug, PartialEq)]
pub struct Recap {
    pub symptom: &'static str,
    /// This says how to tell the trouble from others that look like it.
    pub confirm: Advice,
    pub fix: Advice,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Advice {
    pub words: &'static str,
    /// This says how following the advice can lose data. It is shown before the command.
    pub risk: Option<&'static str>,
    /// The command has the story's own names in it.
    pub command: Option<&'static str>,
}

impl Recap {
    /// This stands before each risk.
    pub const WARNING: &str = "This can lose data.";

    /// Returns each part with its label.
    pub fn rows(&self) -> [(&'static str, Advice); 3] {
        [("Symptom", Advice::new(self.symptom)), ("Confirm", self.confirm), ("Fix", self.fix)]
    }
}

/// Returns the pieces of a command that a line may break between, so that none breaks in a key.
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

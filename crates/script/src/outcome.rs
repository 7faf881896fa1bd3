//! How a run ends for the story's Pod.

use std::fmt;

use model::cluster::Time;

/// Each reason is the end of a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// It waits from time zero until then.
    Runs(Time),
    /// The story is about drains, and the last of them ends then.
    Drained(Time),
    /// It runs for a while, goes down, and is back for good at `until`.
    Interrupted {
        down: Time,
        until: Time,
    },
    /// It runs for a while, and then goes down for good.
    Lost(&'static str),
    Never(&'static str),
}

impl Outcome {
    /// Returns the whole time without a running Pod, or why that has no end.
    pub fn time_down(self) -> Result<Time, &'static str> {
        match self {
            Self::Runs(down) | Self::Drained(down) | Self::Interrupted { down, .. } => Ok(down),
            Self::Lost(why) | Self::Never(why) => Err(why),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Runs(time) => write!(f, "Running after {time}"),
            Self::Drained(time) => write!(f, "Both Nodes drained after {time}"),
            Self::Interrupted { down, until } => {
                write!(f, "Down for {down} in all, the last time until {until}")
            }
            Self::Lost(why) => write!(f, "Running for a while, then never again: {why}"),
            Self::Never(why) => write!(f, "Never: {why}"),
        }
    }
}

/// Puts an outcome in words, beside the default's if the settings have been changed.
pub fn compare(outcome: Outcome, usual: Option<Outcome>) -> String {
    let ending = match (outcome, usual.map(Outcome::time_down)) {
        (Outcome::Runs(time) | Outcome::Drained(time), Some(Ok(usual))) if time == usual => {
            ", as before".into()
        }
        (Outcome::Runs(_) | Outcome::Drained(_), Some(Ok(usual))) => format!(", not {usual}"),
        (Outcome::Runs(_) | Outcome::Drained(_), Some(Err(_))) => ", instead of never".into(),
        (_, Some(Ok(usual))) => format!(". By default it takes {usual}"),
        _ => String::new(),
    };
    format!("{outcome}{ending}.")
}

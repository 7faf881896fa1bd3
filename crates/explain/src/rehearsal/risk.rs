use std::fmt;
use std::str::FromStr;

use model::phrases::excerpt;
use serde::Serialize;

/// A risk keeps a rehearsal from an all-clear, unless it is allowed by name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    /// The commands take away a workload's last ready Pod.
    Outage,
    /// Data is deleted, will be, or is put at risk.
    Loss,
    /// A caveat concerns the commands, or one of them matches nothing.
    Unchecked,
}

impl Risk {
    pub const ALL: [Self; 3] = [Self::Outage, Self::Loss, Self::Unchecked];
}

impl fmt::Display for Risk {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Outage => "outage",
            Self::Loss => "loss",
            Self::Unchecked => "unchecked",
        })
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{} is not outage, loss or unchecked", excerpt(.0))]
pub struct UnknownRisk(String);

impl FromStr for Risk {
    type Err = UnknownRisk;

    fn from_str(name: &str) -> Result<Self, UnknownRisk> {
        let risk = Self::ALL.into_iter().find(|risk| risk.to_string() == name.trim());
        risk.ok_or_else(|| UnknownRisk(name.into()))
    }
}

//! Real times, as against the stories' simulated ones.

use std::fmt;

use k8s_openapi::apimachinery::pkg::apis::meta::v1 as meta;
use k8s_openapi::jiff::Timestamp;
use model::cluster::Time;
use model::phrases::excerpt;

/// An instant counts the seconds since 1970, in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instant(pub i64);

#[derive(Debug, thiserror::Error)]
#[error("{} is not a time with its zone, such as 2026-03-01T14:05:00Z", excerpt(.0))]
pub struct NotATime(String);

impl Instant {
    pub fn parse(text: &str) -> Result<Self, NotATime> {
        let time: Timestamp = text.trim().parse().map_err(|_| NotATime(text.into()))?;
        Ok(Self(time.as_second()))
    }

    pub fn of(time: &Option<meta::Time>) -> Option<Self> {
        time.as_ref().map(|time| Self(time.0.as_second()))
    }

    pub fn plus(self, seconds: i64) -> Self {
        Self(self.0.saturating_add(seconds))
    }

    /// Turns a time since 1970 into a time of a run that starts now, and never into a later one.
    pub fn until(self, since_1970: Time) -> Time {
        (since_1970 - Time(self.0 * 1000)).min(Time::ZERO)
    }

    /// Returns the instant of a time in a run that starts now.
    pub fn after(self, time: Time) -> Self {
        self.plus(time.0.div_euclid(1000))
    }

    /// Writes the instant as in `2026-03-01T14:05:00Z (3 min 5 s ago)`.
    pub fn seen_from(self, now: Self) -> String {
        let seconds = self.0.abs_diff(now.0);
        let length = match seconds {
            0..60 => format!("{seconds} s"),
            60..3600 if seconds.is_multiple_of(60) => format!("{} min", seconds / 60),
            60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
            3600..172_800 => format!("{} h {} min", seconds / 3600, seconds % 3600 / 60),
            _ => format!("{} days", seconds / 86_400),
        };
        if self > now { format!("{self} (in {length})") } else { format!("{self} ({length} ago)") }
    }
}

impl fmt::Display for Instant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Timestamp::from_second(self.0).unwrap_or(Timestamp::MAX).fmt(f)
    }
}

impl serde::Serialize for Instant {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

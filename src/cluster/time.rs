use std::fmt;
use std::ops::{Add, Sub};

/// A moment of simulated time, or a length of it, in milliseconds. Zero is when a story's trouble
/// starts, so its cluster is built at negative times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub i32);

impl Time {
    pub const ZERO: Self = Self(0);

    pub const fn seconds(seconds: i32) -> Self {
        Self(seconds * 1000)
    }

    pub const fn as_seconds(self) -> i32 {
        self.0.div_euclid(1000)
    }

    /// The first tick at or after this time, of a loop that ticks at `phase` and every `period`.
    pub fn next_tick(self, period: Self, phase: Self) -> Self {
        Self(self.0 + (phase.0 - self.0).rem_euclid(period.0))
    }

    /// A length as a person would say it: `10 s`, `6 min`, `2 min 5 s`.
    pub fn spoken(self) -> String {
        match (self.as_seconds() / 60, self.as_seconds() % 60) {
            (0, seconds) => format!("{seconds}\u{a0}s"),
            (minutes, 0) => format!("{minutes}\u{a0}min"),
            (minutes, seconds) => format!("{minutes}\u{a0}min {seconds}\u{a0}s"),
        }
    }
}

impl Add for Time {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Time {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// As on a stopwatch: `13:15`.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let seconds = self.as_seconds().abs();
        let sign = if self.0 < 0 { "-" } else { "" };
        write!(f, "{sign}{}:{:02}", seconds / 60, seconds % 60)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_fall_on_the_phase_on_both_sides_of_zero() {
        let tick = |at| Time::seconds(at).next_tick(Time::seconds(20), Time::seconds(10));
        assert_eq!([-31, 0, 10, 11].map(|at| tick(at).as_seconds()), [-30, 10, 10, 30]);
    }

    #[test]
    fn prints_as_a_stopwatch_and_as_speech() {
        assert_eq!(Time::seconds(785).to_string(), "13:05");
        assert_eq!(Time::seconds(-5).to_string(), "-0:05");
        assert_eq!(Time::seconds(125).spoken(), "2\u{a0}min 5\u{a0}s");
    }
}

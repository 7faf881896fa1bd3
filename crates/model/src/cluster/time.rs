use std::fmt;
use std::ops::{Add, Sub};

/// A moment of simulated time, or a length of it, in milliseconds. Zero is when a story's trouble
/// starts, so its cluster is built at negative times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(pub i64);

impl Time {
    pub const ZERO: Self = Self(0);

    pub const fn seconds(seconds: i32) -> Self {
        Self(seconds as i64 * 1000)
    }

    pub const fn as_seconds(self) -> i32 {
        self.0.div_euclid(1000) as i32
    }

    pub const fn as_minutes(self) -> i32 {
        self.as_seconds() / 60
    }

    /// `90`, `90s`, `1m30s`, `1.5h`, `1:30` or `1:00:00`, up to a year.
    pub fn parse(text: &str) -> Option<Self> {
        const YEAR: f64 = 365.0 * 86_400.0;
        let number = |digits: &str| {
            let is_plain = digits.chars().all(|c| c.is_ascii_digit() || c == '.');
            digits.trim().parse::<f64>().ok().filter(|_| is_plain)
        };
        let (mut rest, mut seconds) = (text.trim(), 0.0);
        if rest.is_empty() || !rest.ends_with(char::is_alphabetic) {
            for (place, part) in rest.split(':').enumerate() {
                let is_sixtieth = |part: &f64| place == 0 || (place < 3 && *part < 60.0);
                seconds = seconds * 60.0 + number(part).filter(is_sixtieth)?;
            }
            rest = "";
        }
        while !rest.is_empty() {
            let (digits, after) = rest.split_at(rest.find(char::is_alphabetic)?);
            let end = after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len());
            let unit = match &after[..end] {
                "ms" => 0.001,
                "s" => 1.0,
                "m" | "min" => 60.0,
                "h" => 3600.0,
                _ => return None,
            };
            seconds += number(digits.trim())? * unit;
            rest = &after[end..];
        }
        (seconds <= YEAR).then(|| Self((seconds * 1000.0).round() as i64))
    }

    /// The first tick at or after this time, of a loop that ticks at `phase` and every `period`.
    pub fn next_tick(self, period: Self, phase: Self) -> Self {
        Self(self.0 + (phase.0 - self.0).rem_euclid(period.0))
    }

    /// A length as a person would say it: `10 s`, `6 min`, `2 min 5 s`.
    pub fn spoken(self) -> String {
        match (self.as_minutes(), self.as_seconds() % 60) {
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
    fn reads_seconds_units_and_a_stopwatch() {
        for text in ["90", "90s", "1m30s", "1.5m", "1 min 30 s", "1:30", "0:01:30", "90000ms"] {
            assert_eq!(Time::parse(text), Some(Time::seconds(90)), "{text}");
        }
        for text in ["", "-1", "1:90", "1m30", "1d", "1e3", "m", "1:1:1:1", "9999999999"] {
            assert_eq!(Time::parse(text), None, "{text}");
        }
    }

    #[test]
    fn prints_as_a_stopwatch_and_as_speech() {
        assert_eq!(Time::seconds(785).to_string(), "13:05");
        assert_eq!(Time::seconds(-5).to_string(), "-0:05");
        assert_eq!(Time::seconds(125).spoken(), "2\u{a0}min 5\u{a0}s");
    }
}

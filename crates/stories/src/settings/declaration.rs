//! What a setting accepts, and how its values are spelled.

use model::cluster::Time;

const LATEST_S: i32 = 3600;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    /// In links and after `--set`.
    pub name: &'static str,
    /// In the form.
    pub label: &'static str,
    pub kind: Kind,
    /// As a link spells it.
    pub default: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A whole number, or a word that stands for one.
    Count {
        min: i32,
        max: i32,
        words: &'static [(&'static str, i32)],
    },
    /// A length of time, up to this many seconds.
    Length {
        max: i32,
    },
    /// `never`, or up to this many times within the first hour.
    Times {
        most: usize,
    },
    Choice(&'static [Choice]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    /// In links and after `--set`.
    pub name: &'static str,
    /// In the form.
    pub label: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Value {
    /// In the one spelling that links use.
    pub text: String,
    /// A count, times in seconds, or the index of a choice.
    numbers: Vec<i32>,
}

impl Value {
    pub fn count(&self) -> u32 {
        self.numbers.first().map_or(0, |number| number.unsigned_abs())
    }

    pub fn times(&self) -> impl Iterator<Item = Time> + '_ {
        self.numbers.iter().copied().map(Time::seconds)
    }
}

impl Setting {
    /// What may be given, as the end of a sentence.
    pub fn valid(&self) -> String {
        let forms = "written as 90, 5m or 7:00";
        match self.kind {
            Kind::Count { min, max, words } => {
                let words: Vec<_> = words.iter().map(|(word, _)| *word).collect();
                let or = if words.is_empty() { "" } else { ", or " };
                format!("a whole number from {min} to {max}{or}{}", words.join(", "))
            }
            Kind::Length { max } => format!("a time from 0 to {max} seconds, {forms}"),
            Kind::Times { most: 1 } => {
                format!("never, or a time from 0 to {LATEST_S} seconds, {forms}")
            }
            Kind::Times { most } => format!(
                "never, or up to {most} times with commas, each from 0 to {LATEST_S} seconds, {forms}"
            ),
            Kind::Choice(choices) => {
                let names: Vec<_> = choices.iter().map(|choice| choice.name).collect();
                format!("one of {}", names.join(", "))
            }
        }
    }

    pub(super) fn default_value(&self) -> Value {
        self.parse(self.default).expect("a setting's default is valid")
    }

    pub(super) fn parse(&self, text: &str) -> Option<Value> {
        let text = text.trim().to_ascii_lowercase();
        let numbers = match self.kind {
            Kind::Count { min, max, words } => match words.iter().find(|(word, _)| *word == text) {
                Some(&(_, number)) => return Some(Value { text, numbers: vec![number] }),
                None => vec![text.parse().ok().filter(|number| (min..=max).contains(number))?],
            },
            Kind::Length { max } => vec![parse_seconds(&text, max)?],
            Kind::Times { .. } if text == "never" => Vec::new(),
            Kind::Times { most } => {
                let times = text.split(',').map(|item| parse_seconds(item, LATEST_S));
                let mut times = times.collect::<Option<Vec<_>>>().filter(|t| t.len() <= most)?;
                times.sort_unstable();
                times
            }
            Kind::Choice(choices) => {
                let index = choices.iter().position(|choice| choice.name == text)?;
                return Some(Value { text, numbers: vec![index as i32] });
            }
        };
        Some(Value { text: spell_numbers(numbers.iter().copied()), numbers })
    }
}

pub(super) fn spell_numbers(numbers: impl IntoIterator<Item = i32>) -> String {
    let numbers: Vec<_> = numbers.into_iter().map(|number| number.to_string()).collect();
    if numbers.is_empty() { "never".into() } else { numbers.join(",") }
}

/// Reads `90`, `90s`, `5m`, `1m30s` and `7:00`.
pub fn parse_seconds(text: &str, max: i32) -> Option<i32> {
    let number = |digits: &str| digits.trim().parse::<u16>().ok().map(i32::from);
    let text = text.trim();
    let seconds = if let Some((minutes, seconds)) = text.split_once(':') {
        number(minutes)? * 60 + number(seconds).filter(|s| *s < 60 && seconds.len() == 2)?
    } else if let Some(minutes) = text.strip_suffix('m') {
        number(minutes)? * 60
    } else {
        let (minutes, seconds) = text.split_once('m').unwrap_or(("0", text));
        number(minutes)? * 60 + number(seconds.strip_suffix('s').unwrap_or(seconds))?
    };
    (seconds <= max).then_some(seconds)
}

#[cfg(test)]
mod tests {
    use super::parse_seconds;

    #[test]
    fn times_are_read_in_each_form() {
        for text in ["90", " 90s", "1:30", "1m30s", "1m 30"] {
            assert_eq!(parse_seconds(text, 100), Some(90), "{text}");
        }
        for text in ["", "-1", "1:3", "1:60", "1.5m", "101", "2m", "99999999999"] {
            assert_eq!(parse_seconds(text, 100), None, "{text}");
        }
    }
}

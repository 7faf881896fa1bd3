//! One declaration per setting drives the form, the link, the attribute and the command.

use crate::cluster::{Time, Version};
use crate::phrases::join;
use crate::sim::Config;

#[derive(Debug, PartialEq)]
pub struct Setting {
    pub name: &'static str,
    pub label: &'static str,
    pub kind: Kind,
    pub default: &'static str,
}

#[derive(Debug, PartialEq)]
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
    Choice(&'static [&'static str]),
}

pub const LATEST_S: i32 = 3600;
pub const TIME_OR_NEVER: Kind = Kind::Times { most: 1 };
pub const FLAG: Kind = Kind::Choice(&["true", "false"]);

pub const fn count(min: i32, max: i32) -> Kind {
    Kind::Count { min, max, words: &[] }
}

impl Setting {
    pub const fn new(
        name: &'static str,
        label: &'static str,
        kind: Kind,
        default: &'static str,
    ) -> Self {
        Self { name, label, kind, default }
    }

    /// What may be given, as the end of a sentence.
    pub fn valid(&self) -> String {
        let forms = "written as 90, 5m or 7:00";
        match self.kind {
            Kind::Count { min, max, words } => {
                let words = join(words.iter().map(|(word, _)| word), ", ");
                let or = if words.is_empty() { "" } else { ", or " };
                format!("a whole number from {min} to {max}{or}{words}")
            }
            Kind::Length { max } => format!("a time from 0 to {max} seconds, {forms}"),
            Kind::Times { most: 1 } => {
                format!("never, or a time from 0 to {LATEST_S} seconds, {forms}")
            }
            Kind::Times { most } => format!(
                "never, or up to {most} times with commas, each from 0 to {LATEST_S} seconds, {forms}"
            ),
            Kind::Choice(choices) => format!("one of {}", join(choices, ", ")),
        }
    }

    fn parse(&self, text: &str) -> Option<Value> {
        let text = text.trim().to_ascii_lowercase();
        let numbers = match self.kind {
            Kind::Count { min, max, words } => match words.iter().find(|(word, _)| *word == text) {
                Some(&(_, number)) => return Some(Value { text, numbers: vec![number] }),
                None => vec![text.parse().ok().filter(|number| (min..=max).contains(number))?],
            },
            Kind::Length { max } => vec![parse_seconds(&text, max)?],
            Kind::Times { .. } if text == "never" => {
                return Some(Value { text, numbers: Vec::new() });
            }
            Kind::Times { most } => {
                let mut times = Vec::new();
                for item in text.split(',') {
                    let time = parse_seconds(item, LATEST_S).filter(|_| times.len() < most)?;
                    times.insert(times.partition_point(|earlier| *earlier <= time), time);
                }
                times
            }
            Kind::Choice(choices) => {
                return choices.contains(&&*text).then(|| Value { text, numbers: Vec::new() });
            }
        };

        Some(Value { text: join(&numbers, ","), numbers })
    }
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

/// Enough of a user's text to recognise it in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Value {
    /// In the one spelling that links use.
    text: String,
    numbers: Vec<i32>,
}

/// A valid value for each of a story's settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub declared: &'static [Setting],
    values: Vec<Value>,
}

impl Settings {
    pub fn defaults(declared: &'static [Setting]) -> Self {
        let values = declared.iter().map(|s| s.parse(s.default).unwrap_or_default()).collect();
        Self { declared, values }
    }

    pub fn set(&mut self, name: &str, text: &str) -> Result<(), String> {
        let Some(index) = self.index(name.trim()) else {
            let names = self.declared.iter().map(|setting| setting.name);
            return Err(format!(
                "There is no setting {}. The settings are {}.",
                excerpt(name),
                join(names, ", ")
            ));
        };
        let setting = &self.declared[index];
        self.values[index] = setting.parse(text).ok_or_else(|| {
            format!("{} can't be {}. It must be {}.", setting.name, excerpt(text), setting.valid())
        })?;
        Ok(())
    }

    /// A copy with the changes that a story makes for one of its runs.
    pub fn with(&self, changes: &[(&str, &str)]) -> Self {
        let mut changed = self.clone();
        for (name, text) in changes {
            let result = changed.set(name, text);
            debug_assert_eq!(result, Ok(()));
        }
        changed
    }

    /// Those that differ from their defaults, by name.
    pub fn changed(&self) -> Vec<(&'static str, &str)> {
        let pairs = self.declared.iter().zip(&self.values);
        let changed = pairs.filter(|(setting, value)| setting.default != value.text);
        changed.map(|(setting, value)| (setting.name, &*value.text)).collect()
    }

    fn index(&self, name: &str) -> Option<usize> {
        self.declared.iter().position(|setting| setting.name == name)
    }

    /// Empty for a setting that this story does not have.
    pub fn text(&self, name: &str) -> &str {
        self.index(name).map_or("", |index| &self.values[index].text)
    }

    fn numbers(&self, name: &str) -> &[i32] {
        self.index(name).map_or(&[], |index| &self.values[index].numbers)
    }

    pub fn count(&self, name: &str) -> u32 {
        self.numbers(name).first().map_or(0, |number| number.unsigned_abs())
    }

    pub fn times(&self, name: &str) -> impl Iterator<Item = Time> + '_ {
        self.numbers(name).iter().map(|seconds| Time::seconds(*seconds))
    }

    pub fn time(&self, name: &str) -> Option<Time> {
        self.times(name).next()
    }

    /// The part that is the same in every story.
    pub fn config(&self) -> Config {
        let default = Config::default();
        Config {
            version: Version::named(self.text("kubernetes")).unwrap_or(default.version),
            attach_required: self.text("attach-required") != "false",
            attach_takes: self.time("attach-takes").unwrap_or(default.attach_takes),
            detach_takes: self.time("detach-takes").unwrap_or(default.detach_takes),
            force_detach: self.text("force-detach") != "off",
            ..default
        }
    }
}

pub const KUBERNETES: Setting =
    Setting::new("kubernetes", "Kubernetes", Kind::Choice(Version::NAMES), Version::DEFAULT.name);
/// Under the two minutes after which a real attach times out, which is not modelled.
pub const ATTACH_TAKES: Setting =
    Setting::new("attach-takes", "Attach takes", Kind::Length { max: 110 }, "5");
pub const DETACH_TAKES: Setting =
    Setting::new("detach-takes", "Detach takes", Kind::Length { max: 600 }, "10");
pub const ATTACH_REQUIRED: Setting =
    Setting::new("attach-required", "Driver attaches", FLAG, "true");

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stories::STORIES;

    static DECLARED: &[Setting] = &[
        Setting::new("n", "", Kind::Count { min: 1, max: 9, words: &[("full", 99)] }, "3"),
        Setting::new("at", "", Kind::Times { most: 2 }, "never"),
    ];

    #[test]
    fn every_default_is_valid_and_in_its_link_spelling() {
        for premise in STORIES.iter().map(|story| story.premise) {
            assert_eq!(Settings::defaults(premise.settings).changed(), [], "{}", premise.id);
        }
    }

    #[test]
    fn times_are_read_in_each_form() {
        for text in ["90", " 90s", "1:30", "1m30s", "1m 30"] {
            assert_eq!(parse_seconds(text, 100), Some(90), "{text}");
        }
        for text in ["", "-1", "1:3", "1:60", "1.5m", "101", "2m", "99999999999"] {
            assert_eq!(parse_seconds(text, 100), None, "{text}");
        }
    }

    #[test]
    fn values_are_stored_in_one_spelling() {
        let settings = Settings::defaults(DECLARED).with(&[("n", " FULL"), ("at", "5m, 0:30")]);
        assert_eq!(settings.changed(), [("n", "full"), ("at", "30,300")]);
        assert_eq!(settings.count("n"), 99);
    }

    #[test]
    fn a_refusal_says_what_is_valid_and_changes_nothing() {
        let mut settings = Settings::defaults(DECLARED);
        let message = "n can't be \"10\". It must be a whole number from 1 to 9, or full.";
        assert_eq!(settings.set("n", "10"), Err(message.into()));
        assert!(settings.set("at", "1,2,3").unwrap_err().contains("up to 2 times"));
        assert!(settings.set("m", "1").unwrap_err().ends_with("The settings are n, at."));
        assert_eq!(settings.changed(), []);
    }
}

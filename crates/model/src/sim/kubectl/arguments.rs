//! A command's words, sorted into flags and the rest as kubectl's own parser sorts them.

use crate::cluster::Time;
use crate::phrases::{excerpt, list};

const SHORT: [(&str, &str); 6] = [
    ("o", "output"),
    ("n", "namespace"),
    ("l", "selector"),
    ("p", "patch"),
    ("A", "all-namespaces"),
    ("f", "filename"),
];

pub(super) struct Arguments {
    pub words: Vec<String>,
    flags: Vec<(&'static str, String)>,
}

impl Arguments {
    /// `known` are the flags that the command has. One that takes a value ends in `=`.
    pub fn parse(words: &[String], known: &[&'static str]) -> Result<Self, String> {
        let (mut all, mut words) = (Self { words: Vec::new(), flags: Vec::new() }, words.iter());
        while let Some(word) = words.next() {
            if word == "--" {
                all.words.extend(words.cloned());
                break;
            }
            let (name, value) = match (word.strip_prefix("--"), word.strip_prefix('-')) {
                (Some(long), _) => long.split_once('=').map_or((long, None), |(a, b)| (a, Some(b))),
                (_, Some(short)) => {
                    let found = SHORT
                        .iter()
                        .find_map(|(letter, long)| Some((*long, short.strip_prefix(letter)?)));
                    let (long, rest) = found.unwrap_or((short, ""));
                    (
                        long,
                        Some(rest.strip_prefix('=').unwrap_or(rest)).filter(|_| !rest.is_empty()),
                    )
                }
                _ => {
                    all.words.push(word.clone());
                    continue;
                }
            };
            let Some(flag) = known.iter().find(|flag| flag.trim_end_matches('=') == name) else {
                let flags: Vec<_> =
                    known.iter().map(|it| format!("--{}", it.trim_end_matches('='))).collect();
                if let Some(meant) = super::grammar::meant(&format!("--{name}"), &flags) {
                    return Err(format!("unknown flag: --{name}. Did you mean {meant}?"));
                }
                let others = if flags.is_empty() { "none".into() } else { list(&flags) };
                return Err(format!(
                    "the flag {} is not modelled. This command has {others}",
                    excerpt(word)
                ));
            };
            let value = match value {
                Some(value) => value,
                None if flag.ends_with('=') => {
                    words.next().ok_or(format!("--{name} needs a value"))?
                }
                None => "true",
            };
            all.flags.push((flag.trim_end_matches('='), value.into()));
        }
        Ok(all)
    }

    pub fn text(&self, flag: &str) -> Option<&str> {
        self.flags.iter().rfind(|(name, _)| *name == flag).map(|(_, value)| &**value)
    }

    pub fn value<T>(
        &self,
        flag: &str,
        wanted: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, String> {
        let parse = |text| {
            parse(text).ok_or_else(|| format!("--{flag} takes {wanted}, not {}", excerpt(text)))
        };
        self.text(flag).map(parse).transpose()
    }

    pub fn switch(&self, flag: &str) -> Result<Option<bool>, String> {
        self.value(flag, "true or false", |text| text.to_ascii_lowercase().parse().ok())
    }

    pub fn is_on(&self, flag: &str) -> Result<bool, String> {
        Ok(self.switch(flag)? == Some(true))
    }

    pub fn count(&self, flag: &str) -> Result<Option<u32>, String> {
        self.value(flag, "a whole number", |text| u32::try_from(text.parse::<i32>().ok()?).ok())
    }

    /// Zero is no timeout.
    pub fn timeout(&self) -> Result<Option<Time>, String> {
        let has_unit = |text: &str| text == "0" || text.ends_with(char::is_alphabetic);
        let parse = |text: &str| Time::parse(text).filter(|_| has_unit(text));
        Ok(self.value("timeout", "a time such as 30s or 5m", parse)?.filter(|it| *it > Time::ZERO))
    }

    /// Negative is the Pod's own.
    pub fn grace_period(&self) -> Result<Option<i32>, String> {
        let seconds = self.value("grace-period", "seconds", |text| text.parse::<i32>().ok())?;
        Ok(seconds.filter(|seconds| *seconds >= 0))
    }
}

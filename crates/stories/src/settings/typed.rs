//! A setting together with the Rust type that a story reads it as.

use std::ops::RangeInclusive;

use model::cluster::Time;

use super::declaration::{Choice, Setting, SettingKind, Value, spell_numbers};

type Text = &'static str;

pub struct Typed<T: 'static> {
    pub setting: Setting,
    /// These are what the choices stand for. The other kinds of setting have none.
    meanings: &'static [T],
    read: fn(&Self, &Value) -> T,
    spell: fn(&Self, T) -> String,
}

impl<T> Typed<T> {
    pub(super) fn read(&self, value: &Value) -> T {
        (self.read)(self, value)
    }

    /// Returns the value as a link would give it.
    pub(super) fn spell(&self, value: T) -> String {
        (self.spell)(self, value)
    }
}

impl Typed<u32> {
    pub const fn count(name: Text, label: Text, range: RangeInclusive<u32>, default: Text) -> Self {
        Self::count_or_preset(name, label, range, &[], default)
    }

    pub const fn count_or_preset(
        name: Text,
        label: Text,
        range: RangeInclusive<u32>,
        words: &'static [(Text, i32)],
        default: Text,
    ) -> Self {
        let kind =
            SettingKind::Count { min: *range.start() as i32, max: *range.end() as i32, words };
        Self {
            setting: Setting { name, label, kind, default },
            meanings: &[],
            read: |_, value| value.count(),
            spell: |_, count| count.to_string(),
        }
    }
}

impl Typed<Time> {
    pub const fn length(name: Text, label: Text, max_seconds: i32, default: Text) -> Self {
        Self {
            setting: Setting {
                name,
                label,
                kind: SettingKind::Length { max: max_seconds },
                default,
            },
            meanings: &[],
            read: |_, value| value.times().next().unwrap_or_default(),
            spell: |_, time| time.as_seconds().to_string(),
        }
    }
}

impl Typed<Option<Time>> {
    pub const fn time_or_never(name: Text, label: Text, default: Text) -> Self {
        Self {
            setting: Setting { name, label, kind: SettingKind::Times { most: 1 }, default },
            meanings: &[],
            read: |_, value| value.times().next(),
            spell: |_, time| spell_numbers(time.map(Time::as_seconds)),
        }
    }
}

impl Typed<Vec<Time>> {
    pub const fn times(name: Text, label: Text, most: usize, default: Text) -> Self {
        Self {
            setting: Setting { name, label, kind: SettingKind::Times { most }, default },
            meanings: &[],
            read: |_, value| value.times().collect(),
            spell: |_, times| spell_numbers(times.into_iter().map(Time::as_seconds)),
        }
    }
}

impl Typed<bool> {
    pub const fn flag(name: Text, label: Text, default: Text) -> Self {
        const YES_OR_NO: Choices<bool, 2> =
            Choices::new([(true, "true", "Yes"), (false, "false", "No")]);
        Self::choice(name, label, &YES_OR_NO, default)
    }

    pub const fn switch(name: Text, label: Text, default: Text) -> Self {
        const ON_OR_OFF: Choices<bool, 2> =
            Choices::new([(true, "on", "On"), (false, "off", "Off")]);
        Self::choice(name, label, &ON_OR_OFF, default)
    }
}

impl<T: Copy + PartialEq> Typed<T> {
    pub const fn choice<const N: usize>(
        name: Text,
        label: Text,
        choices: &'static Choices<T, N>,
        default: Text,
    ) -> Self {
        Self {
            setting: Setting { name, label, kind: SettingKind::Choice(&choices.words), default },
            meanings: &choices.meanings,
            read: |typed, value| typed.meanings[value.count() as usize],
            spell: Self::name_of_choice,
        }
    }

    fn name_of_choice(&self, meaning: T) -> String {
        let index = self.meanings.iter().position(|known| *known == meaning);
        match (self.setting.kind, index) {
            (SettingKind::Choice(choices), Some(index)) => choices[index].name.into(),
            _ => String::new(),
        }
    }
}

/// The form and links need only the words of a choice, so those are kept apart from its meaning.
pub struct Choices<T, const N: usize> {
    meanings: [T; N],
    words: [Choice; N],
}

impl<T: Copy, const N: usize> Choices<T, N> {
    /// Each row is what a choice stands for, its name in links, and its label in the form.
    pub const fn new(rows: [(T, Text, Text); N]) -> Self {
        // A `const fn` can use no iterator, so the arrays start with fillers.
        let mut meanings = [rows[0].0; N];
        let mut words = [Choice { name: "", label: "" }; N];
        let mut index = 0;
        while index < N {
            let (meaning, name, label) = rows[index];
            meanings[index] = meaning;
            words[index] = Choice { name, label };
            index += 1;
        }
        Self { meanings, words }
    }
}

//! Short ways to open a story by its link, and random links.

use std::ops::RangeInclusive;

use player::{Input, Link, Options, Player};
use proptest::prelude::*;
use stories::{STORIES, Script, Setting, SettingKind, Settings, Story};

/// The stories' clocks end at these seconds, so it is near them that two changes can tie.
const CLOCK_ENDS: &[i32] = &[0, 30, 43, 50, 53, 100, 110, 353, 420, 780];
const MOST_TICKS: usize = 100_000;

pub fn open(query: &str) -> Player {
    Player::open(&Link::parse(query).unwrap(), Options::default()).unwrap()
}

/// Returns the story and the settings of a query that holds nothing else.
pub fn settings_of(query: &str) -> (&'static Story, Settings) {
    let pairs: Vec<_> = query.split('&').filter_map(|pair| pair.split_once('=')).collect();
    let ((_, id), changes) = pairs.split_first().unwrap();
    let story = stories::story(id).unwrap();
    (story, changed(&story.defaults(), changes))
}

pub fn script_of(query: &str) -> Script {
    let (story, settings) = settings_of(query);
    story.script(&settings)
}

/// Returns a copy with these changes, which are spelled as in a link.
pub fn changed(settings: &Settings, changes: &[(&str, &str)]) -> Settings {
    let mut settings = settings.clone();
    for (name, text) in changes {
        settings.set(name, text).unwrap();
    }
    settings
}

fn any_number(range: RangeInclusive<i32>) -> impl Strategy<Value = String> {
    range.prop_map(|number| number.to_string())
}

fn any_time() -> impl Strategy<Value = String> {
    let end_and_offset = (prop::sample::select(CLOCK_ENDS), -2..=2);
    let near_an_end = end_and_offset.prop_map(|(end, offset): (i32, i32)| (end + offset).max(0));
    prop_oneof![0..1000, near_an_end].prop_map(|seconds: i32| seconds.to_string())
}

fn spell_times(times: Vec<String>) -> String {
    if times.is_empty() { "never".into() } else { times.join(",") }
}

fn any_value(setting: &'static Setting) -> BoxedStrategy<String> {
    match setting.kind {
        SettingKind::Count { min, max, words } => {
            let mut edges: Vec<_> = words.iter().map(|(word, _)| word.to_string()).collect();
            edges.extend([min.to_string(), max.to_string()]);
            // Most counts are small, as a large cluster is slow to simulate.
            let small = any_number(min..=max.min(min + 12));
            let edge = prop::sample::select(edges);
            prop_oneof![4 => small, 1 => any_number(min..=max), 1 => edge].boxed()
        }
        SettingKind::Length { max } => prop_oneof![any_number(0..=3), any_number(0..=max)].boxed(),
        SettingKind::Times { most } => {
            prop::collection::vec(any_time(), 0..=most.min(3)).prop_map(spell_times).boxed()
        }
        SettingKind::Choice(choices) => {
            prop::sample::select(choices).prop_map(|choice| choice.name.into()).boxed()
        }
    }
}

/// Returns either `&NAME=VALUE`, or nothing so that the setting keeps its default.
fn any_change(setting: &'static Setting) -> impl Strategy<Value = String> {
    let change = any_value(setting).prop_map(|value| format!("&{}={value}", setting.name));
    prop_oneof![3 => Just(String::new()), 2 => change]
}

fn any_query_of(story: &'static Story) -> impl Strategy<Value = String> {
    let changes: Vec<_> = story.settings.iter().map(any_change).collect();
    changes.prop_map(|changes| format!("story={}{}", story.id, changes.concat()))
}

/// Returns a query that names a story and changes some of its settings.
pub fn any_query() -> impl Strategy<Value = String> {
    (0..STORIES.len()).prop_flat_map(|index| any_query_of(STORIES[index]))
}

pub fn defaults() -> impl Iterator<Item = (&'static Story, Settings)> {
    STORIES.iter().map(|story| (*story, story.defaults()))
}

/// Ticks until the player stops by itself, and returns the beats that it showed.
pub fn settle(player: &mut Player) -> Vec<usize> {
    let mut shown = vec![player.beat];
    for _ in 0..MOST_TICKS {
        if !player.is_moving() {
            shown.dedup();
            return shown;
        }
        player.apply(Input::Tick(100));
        shown.push(player.beat);
    }
    panic!("the player never stops");
}

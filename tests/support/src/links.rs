//! Short ways to open a story by its link, and random links.

use player::{Input, Link, Options, Player};
use proptest::prelude::*;
use stories::{Kind, STORIES, Script, Setting, Settings, Story};

pub fn open(query: &str) -> Player {
    Player::open(&Link::parse(query).unwrap(), Options::default()).unwrap()
}

/// The story and the settings of a query that holds nothing else.
pub fn settings_of(query: &str) -> (&'static Story, Settings) {
    let pairs: Vec<_> = query.split('&').filter_map(|pair| pair.split_once('=')).collect();
    let story = stories::story(pairs[0].1).unwrap();
    (story, changed(&story.defaults(), &pairs[1..]))
}

pub fn script_of(query: &str) -> Script {
    let (story, settings) = settings_of(query);
    story.script(&settings)
}

/// A copy with these changes, spelled as in a link.
pub fn changed(settings: &Settings, changes: &[(&str, &str)]) -> Settings {
    let mut settings = settings.clone();
    changes.iter().for_each(|(name, text)| settings.set(name, text).unwrap());
    settings
}

pub fn any_value(setting: &'static Setting) -> BoxedStrategy<String> {
    let number = |range: std::ops::RangeInclusive<i32>| range.prop_map(|number| number.to_string());
    // Times crowd round the moments at which the stories' clocks end, where the ties are.
    let edges = prop::sample::select(&[0, 30, 43, 50, 53, 100, 110, 353, 420, 780][..]);
    let time =
        prop_oneof![0..1000, (edges, -2..=2).prop_map(|(edge, by): (i32, i32)| (edge + by).max(0))];
    match setting.kind {
        Kind::Count { min, max, words } => {
            let mut texts: Vec<_> = words.iter().map(|(word, _)| word.to_string()).collect();
            texts.extend([min.to_string(), max.to_string()]);
            prop_oneof![4 => number(min..=max.min(min + 12)), 1 => number(min..=max), 1 => prop::sample::select(texts)].boxed()
        }
        Kind::Length { max } => prop_oneof![number(0..=3), number(0..=max)].boxed(),
        Kind::Times { most } => {
            prop::collection::vec(time.prop_map(|time: i32| time.to_string()), 0..=most.min(3))
                .prop_map(|times| if times.is_empty() { "never".into() } else { times.join(",") })
                .boxed()
        }
        Kind::Choice(choices) => {
            prop::sample::select(choices).prop_map(|choice| choice.name.into()).boxed()
        }
    }
}

/// A story's id, and a query that changes some of its settings.
pub fn any_query() -> impl Strategy<Value = String> {
    (0..STORIES.len()).prop_flat_map(|index| {
        let story = STORIES[index];
        let change = |setting: &'static Setting| {
            let pair = any_value(setting).prop_map(|value| format!("&{}={value}", setting.name));
            prop_oneof![3 => Just(String::new()), 2 => pair]
        };
        let changes: Vec<_> = story.settings.iter().map(change).collect();
        changes.prop_map(|changes| format!("story={}{}", story.id, changes.concat()))
    })
}

pub fn defaults() -> impl Iterator<Item = (&'static Story, Settings)> {
    STORIES.iter().map(|story| (*story, story.defaults()))
}

/// Ticks until the player stops by itself, and returns the beats that it showed.
pub fn settle(player: &mut Player) -> Vec<usize> {
    let mut shown = vec![player.beat];
    for _ in 0..100_000 {
        if !player.is_moving() {
            shown.dedup();
            return shown;
        }
        player.apply(Input::Tick(100));
        shown.push(player.beat);
    }
    panic!("the player never stops");
}

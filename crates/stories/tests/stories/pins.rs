//! Each story's traces and words, pinned apart in `pins/`. A variant has only the words that
//! differ.

use stories::{Beat, STORIES, Script, Story, compare};
use testing::links::script_of;
use testing::pinned;

use crate::checks;

const PINS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pins");

fn beat_entry(beat: &Beat) -> String {
    let mut lines = vec![format!("{} {}: {}", beat.shot.moment.time, beat.claim, beat.text)];
    let aside = beat.shot.aside();
    if !aside.is_empty() {
        lines.push(aside);
    }
    if let Some(question) = &beat.question {
        lines.push(format!("Asked first: {}", question.prompt));
        for (index, choice) in question.choices.iter().enumerate() {
            let verdict = if index == question.answer { "Right." } else { choice.if_wrong };
            lines.push(format!("- {}: {verdict}", choice.label));
        }
    }
    lines.join("\n    ")
}

/// Returns every title and every beat, each after its number.
fn transcript(script: &Script) -> Vec<String> {
    let mut entries = vec![format!("Outcome: {}", compare(script.outcome.unwrap(), None))];
    for remark in &script.remarks {
        entries.push(format!("Beside {}: {}", remark.setting, remark.text));
    }
    for (index, title) in script.titles.iter().enumerate() {
        let step = index + 1;
        entries.push(format!("{step}. {title}"));
        for (beat, number) in script.beats[script.step(index)].iter().zip(1..) {
            entries.push(format!("{step}.{number} {}", beat_entry(beat)));
        }
    }
    entries
}

/// Returns the script at the defaults, and at each of the story's variants.
fn scripts(story: &Story) -> Vec<(&'static str, Script)> {
    let mut all = vec![("The defaults", story.script(&story.defaults()))];
    for &variant in checks::of(story).pinned {
        all.push((variant, script_of(&format!("story={}&{variant}", story.id))));
    }
    all
}

#[test]
fn traces_are_as_pinned() {
    for story in STORIES {
        let mut text = String::new();
        for (name, script) in scripts(story) {
            text += &format!("== {name}\n{}\n", pinned::changes(&script.main.trace));
        }
        pinned::check_trace(&format!("{PINS}/traces/{}.txt", story.id), &text);
    }
}

#[test]
fn words_are_as_pinned() {
    for story in STORIES {
        let mut usual = Vec::new();
        let mut text = String::new();
        for (name, script) in scripts(story) {
            let mut entries = transcript(&script);
            entries.retain(|entry| !usual.contains(entry));
            let beats: Vec<_> =
                (0..story.steps.len()).map(|step| script.step(step).len()).collect();
            text += &format!("== {name}: beats {beats:?}\n{}\n\n", entries.join("\n"));
            if usual.is_empty() {
                usual = entries;
            }
        }
        pinned::check_words(&format!("{PINS}/words/{}.txt", story.id), &text);
    }
}

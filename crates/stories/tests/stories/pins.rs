//! Each story's traces and words, pinned apart in `pins/`. A variant has only the words that differ.

use stories::{Beat, STEPS, STORIES, Script, Story, compare};
use testing::pinned;

const PINS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pins");

/// The settings that are pinned besides the defaults, by story.
const VARIANTS: &[(&str, &str)] = &[
    ("filter-score-bind", "cpu=6"),
    ("filter-score-bind", "cpu=0&tolerates=true&preference=ignored"),
    ("filter-score-bind", "preference=required"),
    ("attach-limits", "nodes=4"),
    ("attach-limits", "load=0"),
    ("attach-limits", "load=40&kubernetes=1.31"),
    ("attach-limits", "delete-at=never&reregister-at=60"),
    ("wrong-ceiling", "machine=m7i.large"),
    ("wrong-ceiling", "refresh=on"),
    ("wrong-ceiling", "refresh=on&kubernetes=1.31"),
    ("wrong-ceiling", "refresh=on&load=24&claims=2&interfaces=1"),
    ("rollout", "strategy=recreate"),
    ("rollout", "prefer=node-1"),
    ("rollout", "full-nodes=true&max-unavailable=1"),
    ("unbound-claim", "class=standard&plugin-survives=false"),
    ("unbound-claim", "default-class=true&provisioner=off&binding=wait"),
    ("wrong-zone", "binding=wait"),
    ("wrong-zone", "first-node=cordoned&kubernetes=1.31"),
    ("drain", "min-available=3"),
    ("drain", "min-available=1"),
    ("drain", "spare=zone-a"),
    ("drain", "disks=false"),
    ("detach-on-node-failure", "workload=statefulset&force-delete-at=never"),
    ("detach-on-node-failure", "toleration=never"),
    ("detach-on-node-failure", "taint-at=20"),
    ("detach-on-node-failure", "recover-at=30"),
    ("detach-on-node-failure", "fail=zone"),
    ("detach-on-node-failure", "access=rwx"),
];

fn beat(beat: &Beat) -> String {
    let mut lines = vec![format!("{} {}: {}", beat.shot.moment.time, beat.claim, beat.text)];
    lines.extend(Some(beat.shot.aside()).filter(|aside| !aside.is_empty()));
    if let Some(question) = &beat.question {
        lines.push(format!("Asked first: {}", question.prompt));
        for (index, (choice, why_not)) in question.choices.iter().enumerate() {
            let verdict = if index == question.answer { "Right." } else { why_not };
            lines.push(format!("- {choice}: {verdict}"));
        }
    }
    lines.join("\n    ")
}

/// Every title and every beat, each after its number.
fn transcript(script: &Script) -> Vec<String> {
    let mut entries = vec![format!("Outcome: {}", compare(script.outcome.unwrap(), None))];
    entries.extend(
        script.remarks.iter().map(|remark| format!("Beside {}: {}", remark.setting, remark.text)),
    );
    for step in 0..STEPS {
        entries.push(format!("{}. {}", step + 1, script.titles[step]));
        let beats = script.beats[script.step(step)].iter().zip(1..);
        entries.extend(beats.map(|(own, number)| format!("{}.{number} {}", step + 1, beat(own))));
    }
    entries
}

/// The script at the defaults, and at each of the story's variants.
fn scripts(story: &Story) -> Vec<(&'static str, Script)> {
    let mut all = vec![("The defaults", story.script(&story.defaults()))];
    for (_, variant) in VARIANTS.iter().filter(|(id, _)| *id == story.id) {
        all.push((variant, testing::links::script_of(&format!("story={}&{variant}", story.id))));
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
            let beats: Vec<_> = (0..STEPS).map(|step| script.step(step).len()).collect();
            text += &format!("== {name}: beats {beats:?}\n{}\n\n", entries.join("\n"));
            if usual.is_empty() {
                usual = entries;
            }
        }
        pinned::check_words(&format!("{PINS}/words/{}.txt", story.id), &text);
    }
}

//! Each story's words and trace, pinned in `pins/`, so that a change to them shows in a diff.
//! `UPDATE_PINS=1 cargo test pins` writes the files again.

use stuckpod::cluster::Time;
use stuckpod::sim::{Change, Trace};
use stuckpod::stories::{Beat, STEPS, STORIES, Script, Story, compare};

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

/// One line for each run of like changes, such as the attaches of one Pod's volumes.
fn changes(trace: &Trace) -> Vec<String> {
    let since_zero = &trace.changes[trace.changes.partition_point(|c| c.at.time < Time::ZERO)..];
    let line = |like: &[Change]| {
        let Change { at, actor, what, about, .. } = &like[0];
        let names = [about.pod.as_ref().map(|pod| pod.name), about.volume, about.node];
        let names: String = names.iter().flatten().map(|name| format!(" {name}")).collect();
        let more = if like.len() > 1 { format!(" +{}", like.len() - 1) } else { String::new() };
        let cause = trace.cause_of(&like[0]).map(|cause| format!(", after {:?}", cause.what));
        format!("{} {actor:?}: {what:?}{names}{more}{}", at.time, cause.unwrap_or_default())
    };
    since_zero.chunk_by(|a, b| (a.at, a.what) == (b.at, b.what)).map(line).collect()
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

fn pin(story: &Story) -> String {
    let script = Script::new(story, &story.defaults());
    let usual = transcript(&script);
    let mut blocks =
        vec!["== The defaults".into(), usual.join("\n"), changes(&script.main.trace).join("\n")];
    for (_, variant) in VARIANTS.iter().filter(|(id, _)| *id == story.id) {
        let script = crate::script_of(&format!("story={}&{variant}", story.id));
        let mut differences = transcript(&script);
        differences.retain(|entry| !usual.contains(entry));
        let beats: Vec<_> = (0..STEPS).map(|step| script.step(step).len()).collect();
        blocks.push(format!("== {variant}: beats {beats:?}, and the words that differ"));
        blocks.extend([differences.join("\n"), changes(&script.main.trace).join("\n")]);
    }
    blocks.join("\n\n") + "\n"
}

#[test]
fn words_and_traces_are_as_pinned() {
    for story in STORIES {
        let id = story.id;
        let path = format!("{}/tests/stories/pins/{id}.txt", env!("CARGO_MANIFEST_DIR"));
        let now = pin(story);
        if std::env::var_os("UPDATE_PINS").is_some() {
            std::fs::write(&path, &now).unwrap();
        }
        let pinned = std::fs::read_to_string(&path).unwrap();
        let first = pinned.lines().zip(now.lines()).find(|(pinned, now)| pinned != now);
        assert!(pinned == now, "{id} has changed; UPDATE_PINS=1 writes it again. {first:#?}");
    }
}

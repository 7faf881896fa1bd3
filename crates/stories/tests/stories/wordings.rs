//! Every branch of the narration is reached, and so is checked: each claim and each piece of
//! wording in a story's source must turn up at one of the settings below.

use std::fs;

use scene::Note;
use stories::{STORIES, Script, compare};

use crate::narration;

const SETTINGS: &[(&str, &[&str])] = &[
    (
        "filter-score-bind",
        &[
            "cpu=6",
            "cpu=1&memory=1&tolerates=true&preference=ignored",
            "cpu=0&tolerates=true",
            "preference=required",
            "memory=30&cpu=0&selector=ssd",
        ],
    ),
    (
        "attach-limits",
        &[
            "nodes=4&claims=2",
            "load=0&claims=0",
            "load=40&kubernetes=1.31&new-ceiling=3",
            "delete-at=never&reregister-at=60",
            "nodes=1&driver-unregistered=true&attach-required=false",
            "nodes=1&ceiling=127&load=full&delete-at=never",
            "nodes=1&load=1&delete-at=5,9",
        ],
    ),
    (
        "wrong-ceiling",
        &[
            "machine=m7i.large",
            "machine=m5d.large&refresh=on",
            "refresh=on&kubernetes=1.31",
            "refresh=on&load=24&claims=2&interfaces=1",
            "load=30&interfaces=1",
            "load=25&interfaces=2",
        ],
    ),
    (
        "rollout",
        &[
            "strategy=recreate&max-unavailable=1",
            "access=rwx",
            "attach-required=false",
            "full-nodes=true&max-unavailable=1",
        ],
    ),
    (
        "unbound-claim",
        &[
            "class=standard&default-class=true",
            "default-class=true&plugin-survives=false",
            "class=standard&provisioner=off&binding=wait",
            "class=fast&reclaim=retain",
        ],
    ),
    ("wrong-zone", &["binding=wait", "first-node=cordoned&kubernetes=1.31", "spare=zone-a"]),
    (
        "drain",
        &["min-available=3", "min-available=1", "spare=zone-a", "spare=zone-b", "disks=false"],
    ),
    (
        "detach-on-node-failure",
        &[
            "workload=statefulset&force-delete-at=never",
            "workload=statefulset&force-delete-at=100&lost=power",
            "toleration=never&force-delete-at=never&tolerates-taint=true",
            "taint-at=20",
            "recover-at=30",
            "recover-at=200&force-delete-at=never",
            "recover-at=380",
            "fail=zone",
            "fail=cluster",
            "access=rwx",
            "attach-required=false",
            "force-detach=off",
            "node-delete-at=20&taint-at=100",
            "force-delete-at=10&prefer=node-1",
            "toleration=10&tolerates-taint=true",
            "tolerates-taint=true",
            "access=rwx&taint-at=100&attach-takes=60",
            "force-delete-at=0&recover-at=0&fail=zone",
            "recover-at=30&fail=cluster&taint-at=200",
            "recover-at=30&prefer=node-1",
        ],
    ),
];

/// The claims and the phrases among the string literals of a story's narration.
fn literals(id: &str) -> Vec<String> {
    let folder = format!("{}/src/{}", env!("CARGO_MANIFEST_DIR"), id.replace('-', "_"));
    let mut literals = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if ["mod.rs", "setup.rs"].iter().any(|wordless| path.ends_with(wordless)) {
            continue;
        }
        let source = fs::read_to_string(path).unwrap().replace("\\u{a0}", "\u{a0}");
        for line in source.lines().map(str::trim).filter(|line| !line.starts_with("//")) {
            let pieces: Vec<_> = line.split('"').collect();
            for [literal, after] in pieces[1..].as_chunks::<2>().0 {
                let is_claim = after.starts_with(',')
                    && literal.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-'));
                if is_claim || literal.contains(' ') {
                    literals.push(literal.to_string());
                }
            }
        }
    }
    literals
}

fn everything_said(script: &Script) -> Vec<String> {
    let mut said = vec![compare(script.outcome.unwrap(), None)];
    said.extend(script.titles.clone());
    said.extend(script.remarks.iter().map(|remark| remark.text.clone()));
    for beat in &script.beats {
        said.extend([beat.claim.into(), beat.text.clone(), beat.shot.aside()]);
        if let Note::Tallies(tallies) = &beat.shot.note {
            said.extend(tallies.iter().map(|tally| tally.outcome.clone()));
        }
        if let Some(question) = &beat.question {
            said.push(question.prompt.clone());
            said.extend(question.choices.iter().map(|(choice, why)| format!("{choice} {why}")));
        }
    }
    said
}

/// Whether the text holds the fixed parts of a format string, in order.
fn is_made_from(mut text: &str, literal: &str) -> bool {
    literal
        .split(['{', '}'])
        .step_by(2)
        .all(|fixed| text.split_once(fixed).map(|(_, rest)| text = rest).is_some())
}

#[test]
fn every_branch_of_the_narration_is_reached() {
    let mut missed = Vec::new();
    for story in STORIES {
        let (_, settings) = SETTINGS.iter().find(|(id, _)| *id == story.id).unwrap();
        let queries = [""].iter().chain(*settings).map(|more| format!("story={}&{more}", story.id));
        let said: Vec<_> =
            queries.flat_map(|query| everything_said(&narration::check(&query))).collect();
        let literals = literals(story.id);
        assert!(literals.len() > 50, "the source of {} was not found", story.id);
        let is_said = |literal: &String| match literal.contains(' ') || literal.is_empty() {
            true => said.iter().any(|text| is_made_from(text, literal)),
            false => said.contains(literal),
        };
        missed.extend(literals.into_iter().filter(|literal| !is_said(literal)));
    }
    assert!(missed.is_empty(), "never said: {missed:#?}");
}

//! The simulation against what a real control plane did (`tests/recorded/timelines*.jsonl`).

use model::sim::{Actor, Ending};
use testing::timeline::{Comparison, FAILURE, HEALTHY_JITTER, recordings, seconds};

fn check(differences: impl Fn(&Comparison, bool) -> Vec<String>) {
    let mut all = Vec::new();
    let older = testing::recorded::lines("timelines-1.31.jsonl");
    for case in recordings().into_iter().chain(older) {
        let comparison = Comparison::new(&case);
        let name = format!("{} {}", case["name"], case["kubernetes"]);
        assert_eq!(comparison.trace.ending, Ending::Rest, "{name}");
        let recorded = case["milestones"].as_object().unwrap();
        assert_eq!(comparison.milestones.len(), recorded.len(), "{name}");
        let found = differences(&comparison, case["story"] == FAILURE);
        all.extend(found.iter().map(|difference| format!("{name} {difference}")));
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}

#[test]
fn the_same_milestones_happen() {
    check(|comparison, _| comparison.unmatched());
}

#[test]
fn milestones_fall_at_the_recorded_times() {
    check(|comparison, node_fails| {
        let swept = comparison.trace.changes.iter().find(|change| change.actor == Actor::PodGc);
        let wrong = comparison.milestones.iter().filter_map(|&(name, at)| {
            let (at, real) = (at?, comparison.real_time(name)?);
            let jitter = match swept {
                _ if !node_fails => HEALTHY_JITTER,
                Some(swept) if at >= swept.at.time => 15.0,
                _ => 6.0,
            };
            ((seconds(at) - real).abs() > jitter).then(|| format!("{name}: {at} for {real} s"))
        });
        wrong.collect()
    });
}

#[test]
fn each_milestone_follows_its_cause_by_the_recorded_gap() {
    check(|comparison, _| comparison.wrong_gaps());
}

#[test]
fn warnings_have_the_recorded_words() {
    check(|comparison, _| comparison.wrong_warnings().into_iter().collect());
}

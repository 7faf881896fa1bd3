//! These test the simulation against what a real control plane did
//! (`tests/recorded/timelines*.jsonl`).

use model::sim::{Actor, Ending};
use testing::timeline::{Comparison, FAILURE, HEALTHY_JITTER, recordings, seconds};

/// A real Node failure's milestones vary by so many seconds, and by more once PodGC has swept.
const FAILURE_JITTER: f64 = 6.0;
const SWEPT_JITTER: f64 = 15.0;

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
        let mut wrong = Vec::new();
        for &(name, at) in &comparison.milestones {
            let Some(at) = at else { continue };
            let Some(real) = comparison.real_time(name) else { continue };
            let jitter = match swept {
                _ if !node_fails => HEALTHY_JITTER,
                Some(swept) if at >= swept.at.time => SWEPT_JITTER,
                _ => FAILURE_JITTER,
            };
            if (seconds(at) - real).abs() > jitter {
                wrong.push(format!("{name}: {at} for {real} s"));
            }
        }
        wrong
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

//! The model against what a real control plane did (`tests/recorded/timelines.jsonl`).
#![cfg(not(target_arch = "wasm32"))]

use serde_json::Value;
use stuckpod::sim::{Trace, simulate};
use stuckpod::stories::{PREMISES, Settings};

fn recordings() -> Vec<Value> {
    let lines = include_str!("recorded/timelines.jsonl").lines();
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn run(case: &Value) -> (Trace, Vec<(&'static str, Option<f64>)>) {
    let premise = PREMISES.iter().find(|premise| case["story"] == premise.id).unwrap();
    let mut settings = Settings::defaults(premise.settings);
    // A recording does nothing that its parameters don't name.
    for setting in premise.settings.iter().filter(|setting| setting.name.ends_with("-at")) {
        settings.set(setting.name, "never").unwrap();
    }
    for (name, value) in case["params"].as_object().unwrap() {
        settings.set(name, value.to_string().trim_matches(['"', '[', ']'])).unwrap();
    }
    settings.set("detach-takes", &case["latencies"]["detach"].to_string()).unwrap();
    let trace = simulate(&(premise.scenario)(&settings));
    let milestones = (premise.milestones)(&trace).into_iter();
    (trace, milestones.map(|(name, at)| (name, at.map(|at| f64::from(at.as_seconds())))).collect())
}

#[test]
fn milestones_agree() {
    for case in recordings() {
        let (trace, milestones) = run(&case);
        let name = &case["name"];
        assert!(trace.settled, "{name}");
        assert_eq!(milestones.len(), case["milestones"].as_object().unwrap().len(), "{name}");
        let swept = trace.changes.iter().find(|change| change.actor == stuckpod::sim::Actor::PodGc);
        for (milestone, modelled) in milestones {
            let recorded = case["milestones"][milestone].as_f64();
            assert_eq!(modelled.is_some(), recorded.is_some(), "{name} {milestone}");
            let Some((modelled, recorded)) = modelled.zip(recorded) else { continue };
            let jitter = match swept {
                _ if case["story"] != "detach-on-node-failure" => 2.0,
                Some(swept) if modelled >= f64::from(swept.at.time.as_seconds()) => 15.0,
                _ => 6.0,
            };
            assert!(
                (modelled - recorded).abs() <= jitter,
                "{name} {milestone}: {modelled} for {recorded}"
            );
        }
    }
}

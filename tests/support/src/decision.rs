//! This tells how the model's decision differs from one that a real scheduler made. The tests and
//! the conformance run both judge by this file.

use explain::Explanation;
use import::snapshot;
use model::cluster::Version;
use serde_json::Value;

pub fn recordings() -> Vec<Value> {
    crate::recorded::lines("scheduling.jsonl.gz")
}

/// Compares whatever `real` holds of `schedulable`, `message`, `feasible`, `scores` and `node`.
pub fn differences(case: &Value, real: &Value, version: &'static Version) -> Vec<String> {
    let cluster = snapshot::read(&case["snapshot"].to_string()).unwrap();
    let pod = case["pod"].as_str().unwrap();
    let model = Explanation::of(&cluster, pod, version).unwrap().to_json();
    let mut differences = Vec::new();
    for key in ["schedulable", "message", "feasible", "scores", "node"] {
        let Some(recorded) = real.get(key) else { continue };
        let modelled = &model[key];
        let is_tie = key == "node" && are_tied(&model["scores"], recorded, modelled);
        if recorded != modelled && !is_tie {
            differences.push(format!("{key}: {recorded}, but {modelled} in the model"));
        }
    }
    differences
}

/// A tie is broken at random, so two Nodes with one total are the same choice.
fn are_tied(scores: &Value, a: &Value, b: &Value) -> bool {
    total(scores, a).is_some() && total(scores, a) == total(scores, b)
}

fn total(scores: &Value, node: &Value) -> Option<i64> {
    scores[node.as_str()?].as_object()?.values().map(Value::as_i64).sum()
}

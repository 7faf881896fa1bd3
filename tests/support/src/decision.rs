//! A decision that a real scheduler made, and how the model's differs from it.
//! The tests and the conformance run both judge by this file.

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
    let model =
        Explanation::of(&cluster, case["pod"].as_str().unwrap(), version).unwrap().to_json();
    // A tie is broken at random, so two Nodes with one total are the same choice.
    let total = |node: &Value| {
        let scores = model["scores"][node.as_str()?].as_object()?;
        scores.values().map(Value::as_i64).sum::<Option<i64>>()
    };
    let differs = |key: &str| {
        let (real, model) = (real.get(key)?, &model[key]);
        let tied = key == "node" && total(real).is_some() && total(real) == total(model);
        (real != model && !tied).then(|| format!("{key}: {real}, but {model} in the model"))
    };
    ["schedulable", "message", "feasible", "scores", "node"]
        .into_iter()
        .filter_map(differs)
        .collect()
}

//! A scenario as a real control plane played it, and how the model's run differs from that.
//! The tests and the conformance run both judge by this file.
//!
//! A recording has `before`, the state at time zero; `rests`, each state that lasted, with `from`
//! and `to` in seconds; and `commands`, each with `run` and `exit`.

use model::cluster::Time;
use model::sim::Trace;
use report::{Summary, commands};
use serde_json::{Value, json};

const KINDS: [&str; 5] = ["pods", "claims", "volumes", "budgets", "nodes"];

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn state_at(trace: &Trace, seconds: f64) -> Value {
    json!(Summary::at(trace, Time((seconds * 1000.0) as i64)))
}

/// Sorted rows, with generated names left out: such Pods go by owner, and such volumes by claim.
fn rows(state: &Value, kind: &str) -> Vec<String> {
    let row = |row: &Value| {
        let (mut row, name) = (row.clone(), row["name"].as_str().unwrap_or_default());
        let is_generated = match (kind, row["owner"].as_str()) {
            ("pods", Some(owner)) => {
                let ordinal = name.strip_prefix(owner).and_then(|rest| rest.strip_prefix('-'));
                // A generated name ends in five characters, which can all be digits.
                ordinal.is_none_or(|it| it.len() > 4 || it.parse::<u32>().is_err())
            }
            _ => kind == "volumes" && name.starts_with("pvc-"),
        };
        if is_generated {
            row["name"] = "*".into();
        }
        row.to_string()
    };
    let mut rows: Vec<_> = list(&state[kind]).iter().map(row).collect();
    rows.sort();
    rows
}

/// A line for each kind whose rows differ.
pub fn state_differences(real: &Value, model: &Value) -> Vec<String> {
    let only = |mut own: Vec<String>, other: &[String]| {
        for row in other {
            own.iter().position(|it| it == row).map(|index| own.remove(index));
        }
        if own.is_empty() { "none".into() } else { own.join(" ") }
    };
    let differs = |kind: &str| {
        let (real, model) = (rows(real, kind), rows(model, kind));
        (real != model).then(|| {
            format!(
                "{kind}: {}, but {} in the model",
                only(real.clone(), &model),
                only(model, &real)
            )
        })
    };
    KINDS.into_iter().filter_map(differs).collect()
}

pub fn middle(rest: &Value) -> f64 {
    (rest["from"].as_f64().unwrap() + rest["to"].as_f64().unwrap()) / 2.0
}

/// Compares the state before time zero and in the middle of each rest, and each exit status.
pub fn differences(real: &Value, trace: &Trace) -> Vec<String> {
    let rests = list(&real["rests"]).iter().map(|rest| (rest, middle(rest)));
    let mut all = Vec::new();
    for (state, at) in [(&real["before"], -0.1)].into_iter().chain(rests) {
        let found = state_differences(state, &state_at(trace, at));
        all.extend(found.iter().map(|difference| format!("at {at:.0} s, {difference}")));
    }
    let (recorded, modelled) = (list(&real["commands"]), commands(trace));
    if recorded.len() != modelled.len() {
        all.push(format!("{} commands, but {} in the model", recorded.len(), modelled.len()));
    }
    for (command, own) in recorded.iter().zip(modelled) {
        // A command that outlasts the watch has no status in the recording.
        let is_late = own.ended > real["watched_s"].as_f64().or(Some(f64::MAX));
        let exit = json!(own.exit.filter(|_| !is_late));
        if command["exit"] != exit {
            all.push(format!(
                "`{}` exits with {}, but {exit} in the model",
                own.run, command["exit"]
            ));
        }
    }
    all
}

pub fn recordings() -> Vec<Value> {
    crate::recorded::lines("scenarios.jsonl.gz")
}

pub fn name(real: &Value) -> &str {
    real["name"].as_str().unwrap()
}

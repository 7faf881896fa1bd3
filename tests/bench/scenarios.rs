//! Times scenario files natively, from text to trace: `cargo run --release --example scenarios`.
#![cfg_attr(target_arch = "wasm32", no_main)]
#![cfg(not(target_arch = "wasm32"))]

use std::time::{Duration, Instant};
use std::{env, fs, process};

use import::{Source, scenario};

/// 50 Nodes in three zones, 500 Pods and 100 steps: each Node is drained and uncordoned in turn.
fn at_the_limits(shape: &str) -> String {
    let mut text = String::from("apiVersion: stuckpod/v1\nkind: Scenario\nnodes:\n");
    for number in 0..50 {
        text += &format!("- {{name: node-{number}, zone: zone-{}, slots: 25}}\n", number % 3);
    }
    text += "steps:\n";
    for number in 0..50 {
        text += &format!("- run: kubectl drain node-{number} --ignore-daemonsets\n");
        text += &format!("- run: kubectl uncordon node-{number}\n");
    }
    let workloads = match shape {
        "mixed" => vec![("DaemonSet", 1, 50), ("StatefulSet", 20, 10), ("Deployment", 25, 10)],
        "one StatefulSet" => vec![("StatefulSet", 1, 500)],
        _ => vec![("Deployment", 500, 1)],
    };
    for (kind, count, replicas) in workloads {
        for name in (0..count).map(|number| format!("{}{number}", kind.to_lowercase())) {
            let selector = format!("selector: {{matchLabels: {{app: {name}}}}}");
            text += &format!(
                "---
apiVersion: apps/v1
kind: {kind}
metadata: {{name: {name}}}
spec:
  replicas: {replicas}
  {selector}
  template:
    metadata: {{labels: {{app: {name}}}}}
    spec: {{containers: [{{name: app, image: app, resources: {{requests: {{cpu: 500m}}}}}}]}}
  volumeClaimTemplates: [{{metadata: {{name: data}}, spec: {{accessModes: [ReadWriteOnce]}}}}]
"
            );
            if replicas > 1 && kind != "DaemonSet" {
                text += &format!(
                    "---\napiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {{name: {name}}}\n\
                     spec: {{maxUnavailable: 1, {selector}}}\n"
                );
            }
        }
    }
    text
}

fn play(text: &str) -> (Duration, usize) {
    let began = Instant::now();
    let file = scenario::read(vec![Source { name: "benchmark".into(), text: text.into() }]);
    let trace = file.and_then(|file| file.play()).unwrap_or_else(|error| panic!("{error}"));
    (began.elapsed(), trace.states.len())
}

/// Of the whole process, on Linux.
fn peak_memory() -> String {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kilobytes = line.and_then(|it| it.split_whitespace().next()?.parse::<u64>().ok());
    kilobytes.map_or("unknown".into(), |kilobytes| format!("{} MB", kilobytes * 1024 / 1_000_000))
}

fn main() -> std::io::Result<()> {
    if let Some(shape) = env::args().nth(1) {
        let (took, states) = play(&at_the_limits(&shape));
        println!("At the limits, {shape}: {took:.2?}, {}, {states} states", peak_memory());
        return Ok(());
    }
    let mut medians = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recorded/scenarios"))? {
        let text = fs::read_to_string(entry?.path())?;
        let mut times: Vec<_> = (0..21).map(|_| play(&text).0).collect();
        times.sort();
        medians.push(times[times.len() / 2]);
    }
    medians.sort();
    let (middle, slowest) = (medians[medians.len() / 2], medians[medians.len() - 1]);
    println!("{} recorded scenarios: median {middle:.2?}, slowest {slowest:.2?}", medians.len());
    // Each in a process of its own, for its peak of memory.
    for shape in ["mixed", "one StatefulSet", "500 Deployments"] {
        process::Command::new(env::current_exe()?).arg(shape).status()?;
    }
    Ok(())
}

//! The model and the command against recordings of a real control plane, as one binary to link.
#![cfg(not(target_arch = "wasm32"))]

mod all_clear;
mod any_scenario;
mod applying;
mod command;
mod controllers;
#[path = "../recorded/decision.rs"]
mod decision;
mod diagnosis;
#[path = "../support/drawn.rs"]
mod drawn;
mod every_field;
mod findings;
mod manifests;
mod messages;
mod narrator;
mod one_diagnoser;
mod pastes;
mod pictures;
#[path = "../support/pinned.rs"]
mod pinned;
mod recaps;
mod rehearsals;
mod replays;
mod requeue;
#[path = "../recorded/scenario.rs"]
mod scenario;
mod scenario_files;
mod scenarios;
mod scheduling;
mod sharing;
mod snapshots;
mod stills;
mod strictness;
#[path = "../recorded/timeline.rs"]
mod timeline;
mod timelines;
mod trials;

fn json_lines(text: &str) -> Vec<serde_json::Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

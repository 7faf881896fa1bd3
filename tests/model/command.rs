//! The `stuckpod` command, run as a user runs it.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::decision::recordings;
use crate::snapshots::real_json;

/// The exit status, standard output and standard error.
fn run(arguments: &str, input: &str) -> (Option<i32>, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_stuckpod"));
    command.args(arguments.split(' ')).stdin(Stdio::piped());
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // It may refuse its arguments and leave without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

fn answer(arguments: &str, input: &str) -> String {
    let (status, out, error) = run(arguments, input);
    assert_eq!((status, &*error), (Some(0), ""), "{arguments}");
    out
}

fn answer_json(arguments: &str, input: &str) -> Value {
    serde_json::from_str(&answer(&format!("{arguments} --json"), input)).unwrap()
}

fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "wanted {parts:?} in:\n{text}");
}

#[test]
fn timeline_gives_milestones_as_json() {
    let out = answer_json("timeline detach-on-node-failure --set force-delete-at=7:30", "");
    assert_eq!(out["milestones"]["pod-gone"], 450);
    assert_eq!(out["milestones"]["detach-started"], 450 + 360);
    assert_eq!(
        answer_json("timeline rollout", "")["milestones"].get("attached"),
        Some(&Value::Null)
    );
}

#[test]
fn timeline_says_when_a_run_can_never_progress() {
    let stuck = answer("timeline detach-on-node-failure --set force-delete-at=never", "");
    let parts =
        ["never  pod-gone", "Multi-Attach error", "Nothing more can happen", "stays Terminating"];
    assert_has(&stuck, &parts);
    assert_has(&answer("timeline attach-limits", ""), &["0:42  web-bound", "every Pod is running"]);
}

#[test]
fn help_lists_the_stories_and_their_settings() {
    assert_has(&answer("--help", ""), &["timeline", "explain", "exit status"]);
    assert_has(&answer("timeline --help", ""), &["rollout", "ceiling=8", "one of 1.31, 1.32"]);
}

#[test]
fn explain_follows_the_release() {
    let (snapshot, call) = (real_json(), "explain --pod demo/web-0");
    assert_has(
        &answer(call, &snapshot),
        &["3 node(s) exceed max volume count", "node-3  NodeVolumeLimits"],
    );
    assert_eq!(
        answer_json(&format!("{call} --kubernetes 1.31 -"), &snapshot)["feasible"],
        json!(["node-3"])
    );
    assert_has(
        &answer("explain --pod db-10", &snapshot),
        &["demo/db-10 is already bound to node-"],
    );
}

#[test]
fn explain_gives_the_recorded_scores() {
    let case = recordings().into_iter().find(|case| case["name"] == "score-load").unwrap();
    let (snapshot, call) = (case["snapshot"].to_string(), "explain --pod default/web-0");
    let out = answer_json(call, &snapshot);
    for key in ["schedulable", "message", "feasible", "scores"] {
        assert_eq!(out[key], case["expect"][key], "{key}");
    }
    assert_has(&answer(call, &snapshot), &["goes to", "TaintToleration 300 + "]);
}

#[test]
fn explain_names_a_kind_that_the_snapshot_lacks() {
    let snapshot = real_json().replace("\"kind\": \"CSINode\"", "\"kind\": \"Other\"");
    assert_has(
        &answer("explain --pod web-0", &snapshot),
        &["Note: The snapshot has no CSINodes", "`kubectl get csinodes -o json`"],
    );
}

#[test]
fn explain_gives_each_piece_of_advice_once() {
    let events = "Warning Failed 2m kubelet Error: ErrImagePull\n\
        Warning NodeNotReady 1m node-controller Node is not ready\n\
        Warning Failed 1m kubelet Error: ImagePullBackOff";
    let out = answer("explain", events);
    assert_has(&out, &["out-of-service", "The advice under 1 holds"]);
    assert_eq!(out.matches("pull secret").count(), 1);
}

#[test]
fn bad_input_exits_2_and_says_what_is_valid() {
    let snapshot = real_json();
    for (arguments, input, valid) in [
        ("timeline nope", "", "The stories are filter-score-bind, attach-limits"),
        ("timeline rollout --set nope=1", "", "The settings are strategy"),
        ("timeline rollout --set strategy", "", "NAME=VALUE"),
        ("timeline attach-limits --set nodes=0", "", "from 1 to"),
        ("explain --pod a/b --kubernetes 1.20", "", "1.31, 1.32, 1.33, 1.34"),
        ("explain --pod a/b no-such-file", "", "Can't read no-such-file"),
        ("explain --pod a/b", "{", "line 1"),
        ("explain --pod a/b", "Node: a: b", "A snapshot comes from: kubectl get nodes,"),
        ("explain --fail a", "kind: CSINode\nmetadata: {name: a}", "no Nodes at all"),
        ("explain --pod a/b", &snapshot, "Those without a Node are demo/web-0"),
    ] {
        let (status, out, error) = run(arguments, input);
        assert_eq!((status, &*out), (Some(2), ""), "{arguments}");
        assert_has(&error, &[valid]);
    }
}

#[test]
fn a_users_text_never_reaches_the_terminal_as_controls() {
    let snapshot = real_json().replace("node-3", "node-\\u001b[2J\\u009b\\n3");
    for arguments in [
        "explain --pod web-0",
        "explain --pod web-0 --json --kubernetes 1.31",
        "explain --pod \u{1b}[2J",
        "timeline \u{1b}[2J",
        "--\u{9b}2J",
    ] {
        let (_, out, error) = run(arguments, &snapshot);
        let printed = out + &error;
        assert!(printed.contains("2J") && !printed.contains(['\u{1b}', '\u{9b}']), "{printed}");
    }
    let out = answer_json("explain --pod web-0 --kubernetes 1.31", &snapshot);
    assert_eq!(out["node"], "node-\u{1b}[2J\u{9b}\n3");
}

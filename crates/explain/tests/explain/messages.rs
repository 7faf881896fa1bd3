//! Reading what people paste.

use explain::{Input, Messages, Source, outline};
use proptest::prelude::*;
use serde_json::{Value, json};

/// As in `9: 2 host-port, unknown`.
fn summary(text: &str) -> String {
    let read = json!(Messages::read(text));
    let part = |reason: &Value| format!("{} {}", reason["nodes"], reason["kind"].as_str().unwrap());
    let parts: Vec<_> = read["reasons"].as_array().unwrap().iter().map(part).collect();
    format!("{}: {}", read["nodes_total"], parts.join(", "))
        .replace("null: ", "")
        .replace("null ", "")
}

const LONG: &str = "0/14 nodes are available: 1 node(s) had taint {pool: a.b}, that the pod didn't tolerate, \
    11 Insufficient example.com/fpga, 2 node(s) didn't match pod topology spread constraints. \
    preemption: 0/14 nodes are available: 14 No preemption victims found for incoming pod.";
const LONG_READ: &str = "14: 1 untolerated-taint, 11 insufficient-resource, 2 topology-spread";

#[test]
#[expect(clippy::too_many_lines, reason = "it is one flat table")]
fn reads_each_shape() {
    for (text, expected) in [
        (LONG, LONG_READ),
        (
            "0/6 nodes are available: 4 MaxVolumeCount, 2 NoVolumeZoneConflict.",
            "6: 4 max-volume-count, 2 volume-zone",
        ),
        (
            "No nodes are available that match all of the predicates: MatchNodeSelector (7), Insufficient pods (1).",
            "7 node-affinity, 1 too-many-pods",
        ),
        (
            "0/5 nodes are available: persistentvolumeclaim \"a.b\" not found. not found",
            "5: pvc-not-found",
        ),
        (
            "0/5 nodes are available: 3 the moon is full, 2 Insufficient memory.",
            "5: 3 unknown, 2 insufficient-memory",
        ),
        (
            "0/5 nodes are available: 3 Too many pods, 2 Insufficient me",
            "5: 3 too-many-pods, 2 unknown",
        ),
        (
            "lable, 4 odd things, 6 node(s) were unschedulable. preemption: 0/9 nodes are available: 9 x",
            "4 unknown, 6 node-unschedulable",
        ),
        ("12:00:01 7\u{a0}Insufficient cpu", "7 insufficient-cpu"),
        (
            "  message: '0/8 nodes are available: 8 node(s) didn''t have free\n    ports for the requested pod ports.'\n  reason: Unschedulable",
            "8: 8 host-port",
        ),
        (
            r#"I0301 14:05:00.1 1 schedule_one.go:1] "Unable to schedule pod" err="0/2 nodes are available: 2 node(s) didn\u0027t match pod affinity rules." pod="a/b""#,
            "2: 2 pod-affinity",
        ),
        (
            "\u{1b}[33mWarning\u{1b}[0m  FailedScheduling  3s  default-scheduler\nno nodes available to schedule pods",
            "no-nodes",
        ),
        (
            "Waiting for detach for volume \"pv-1\" Volume is already used by pod(s) a\nMulti-Attach error for volume \"pv-2\"",
            "multi-attach, multi-attach",
        ),
        (
            "AttachVolume.Attach failed for volume \"v\" : rpc error: Exceeded limit 'maximum_persistent_disks'",
            "attach-limit-exceeded",
        ),
        (
            "AttachVolume.Attach failed for volume \"v\" : rpc error: code = ResourceExhausted desc = rate limited",
            "attach-failed",
        ),
        (
            "Warning FailedAttachVolume 1m x AttachVolume.Attach failed for volume \"v\" : context deadline exceeded Normal Pulled 1m kubelet ok Warning BackOff 2s kubelet Back-off restarting",
            "attach-timeout, unknown",
        ),
        (
            "Error creating: pods \"a\" is forbidden: exceeded quota: small, requested: pods=1",
            "exceeded-quota",
        ),
        (include_str!("../../src/page/examples/attach.txt"), "multi-attach, mount-timeout"),
        (
            include_str!("../../src/page/examples/pending.txt"),
            "9: 1 untolerated-taint, 2 max-volume-count, 6 volume-node-affinity, autoscaler",
        ),
        (
            r#"{"items":[{"involvedObject":{},"message":"odd","type":"Warning"},{"message":"fine","type":"Normal"},{"message":"0/1 nodes are available: 1 Too many pods.","type":"Warning"}]}"#,
            "1: unknown, 1 too-many-pods",
        ),
    ] {
        assert_eq!(summary(text), expected, "{text}");
    }
}

#[test]
fn a_frame_can_cut_a_message_anywhere() {
    for width in 20..120 {
        let rows = LONG
            .as_bytes()
            .chunks(width)
            .map(|row| format!("│ {} │\r\n", String::from_utf8_lossy(row)));
        assert_eq!(summary(&rows.collect::<String>()), LONG_READ, "{width}");
    }
}

#[test]
fn every_recorded_wording_is_known() {
    for real in testing::recorded::lines("wordings.jsonl") {
        let Some(message) = real["message"].as_str() else { continue };
        // On 1.31, a Pod that names only missing Nodes is refused with no reason at all.
        let unknown = message.contains("available: preemption");
        assert_eq!(summary(message).contains("unknown"), unknown, "{message}");
    }
}

#[test]
fn says_what_is_hidden_and_keeps_what_is_unknown() {
    let read =
        Messages::read("0/2 nodes are available: 2 Insufficient cpu, 1 too, hot. preemption: 0/2");
    let notes = read.notes.join(" ");
    assert!(
        ["first failing filter", "add up to 3", "not a second problem"]
            .iter()
            .all(|words| notes.contains(words))
    );
    assert_eq!(read.reasons[1].text, "too, hot");
}

#[test]
fn a_pod_with_no_node_and_no_events_points_to_its_scheduler() {
    let described = "Name:    a\nNode:    <none>\nStatus:  Pending\nEvents:  <none>\n";
    assert!(Messages::read(described).unclaimed.unwrap().meaning.contains("schedulerName"));
    assert!(Messages::read(&described.replacen("<none>", "node-1/", 1)).unclaimed.is_none());
}

#[test]
fn only_nodes_make_a_snapshot() {
    let read = |text: &str| match Input::read(
        vec![Source { name: "it".into(), text: text.into() }],
        false,
    ) {
        Ok(Input::Messages(_)) => "messages".into(),
        Ok(Input::Snapshot(_)) => "snapshot".into(),
        Err(error) => error.to_string(),
    };
    let deep = format!("{{\"kind\": \"Node\",\n\"x\": {{\"env\": {}", "[".repeat(200));
    let long = format!("{{\"items\": [{}\n    }}", "\n    ".repeat(3_000_000));
    let level = |at: u32| format!("a{at}: &a{at} [{}]\n", format!("*a{},", at - 1).repeat(9));
    let bomb = format!("a0: &a0 [x]\n{}", (1..12).map(level).collect::<String>());
    for (text, expected) in [
        ("kind: Node\nmetadata: {name: a}", "snapshot"),
        ("```yaml\nkind: Node\nmetadata: {name: a}\n```\n", "snapshot"),
        ("kind: List\nitems:\n- kind: Event\n  involvedObject:\n    kind: Node", "messages"),
        ("{\"log\": \"cut off", "messages"),
        ("[main.go:1] oops", "messages"),
        ("{\"apiVersion\": \"v1\",\n\"items\": [{", "line 2"),
        (
            "kind: Secret\n---\nkind: Node\nmetadata: {name: a}\nstatus:\n  allocatable: {cpu: 1GB}",
            "\"a\" at line 6",
        ),
        (&long, "expected value at line 3000002"),
        (&deep, "127 levels"),
        (&"- ".repeat(1000), "64 levels"),
        (&bomb, "from aliases"),
        (" \n", "empty"),
        ("\u{1f}\u{fffd}\u{8}\0\0\0", "not text"),
        ("{\"apiVersion\": \"v1\", \"items\": [], \"kind\": \"List\"}", "a List with no objects"),
        ("---\n{\n  kind: \"Node\",\n  metadata: {\n    name: \"a\",\n", "seems to be cut off"),
        (
            "{\n  kind: \"Node\",\n  metadata: {name: \"a\"},\n  status: {allocatable: {cpu: \"x\"}},\n}",
            "not a quantity",
        ),
        ("{\n  kind: \"Node\",\n  metadata: {name: \"a\"},\n}", "snapshot"),
        (
            "        \"containers\": []\n        }\n    ],\n    \"kind\": \"List\"\n}",
            "whose top is cut off",
        ),
        (
            "apiVersion: v1\nitems:\n- kind: Node\n  metadata: {name: a}\n- apiVersion: v1\n",
            "The List is cut off",
        ),
        (
            "kind: CSINode\nmetadata: {name: a}\n---\nkind: Pod\nmetadata: {name: b}\nspec: {}",
            "snapshot",
        ),
    ] {
        assert!(read(text).contains(expected), "{text}: {}", read(text));
    }
}

fn piece() -> impl Strategy<Value = String> {
    let known = [
        "0/3",
        " nodes are available:",
        "predicates:",
        "preemption:",
        " Insufficient ",
        "cpu",
        "node(s) had taint",
        "persistentvolumeclaim \"",
        "Warning A",
        "message: ",
        "\n  ",
        "\u{1b}[",
        "│",
        "pod didn't trigger scale-up",
        "(2)",
        "\nName: a\n",
        "\nState: Waiting\n",
        "\nLast State: Terminated\n",
        "\nEvents:\n",
        "\nNormal Scheduled 5m ",
        "\na 0/1 Pending ",
        "\na Bound ",
        "\nNAME VOLUME\n",
        "\nevicting pod a/b\n",
        "\nReady False ",
        "\nRoles: a\n",
        "\nNAME READY UP-TO-DATE\n",
        "\nNAME STATUS COMPLETIONS\n",
        "\na 0/1 0 5m",
        "\nReplicas: 1 desired | 0 total",
        "\nPods Statuses: ",
    ];
    prop_oneof![
        proptest::sample::select(known.to_vec()).prop_map(String::from),
        "[ ,.:{}\"'0-9\n\u{a0}é\\\\]{1,4}",
        "\\PC{0,4}"
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gets_an_answer(pieces in proptest::collection::vec(piece(), 0..24)) {
        let read = Messages::read(&pieces.concat());
        prop_assert!(!read.reasons.is_empty() || read.unclaimed.is_some());
        prop_assert!(!outline::messages(&read).is_empty());
    }
}

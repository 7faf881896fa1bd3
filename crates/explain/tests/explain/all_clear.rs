//! A rehearsal's all-clear means that it was checked, and leaves nothing stuck, down, lost or at risk.

use explain::{Fix, Plan};
use serde_json::{Value, json};
use testing::snapshots::{cases, database, edited, items, web, without};

use crate::diagnosis::{each, has};
use crate::rehearsals::{DRAIN, commands, rehearse};

const TAINT: &str =
    "kubectl taint node node-1 node.kubernetes.io/out-of-service=nodeshutdown:NoExecute";

fn risks(snapshot: &Value, commands: &[&str]) -> Value {
    let answer = rehearse(snapshot, commands);
    assert_eq!(answer["ok"] == true, has(&answer["words"][0], "It would go through"));
    assert!(answer["ok"] == false || answer["risks"] == json!([]));
    answer["risks"].clone()
}

#[test]
fn deleting_data_or_dooming_it_is_a_loss() {
    let retained = edited(database(), "PersistentVolume", |volume| {
        volume["spec"]["persistentVolumeReclaimPolicy"] = "Retain".into();
    });
    let erase = ["kubectl delete sts pg", "kubectl delete pvc --all"];
    assert_eq!(risks(&database(), &erase), json!(["loss"]));
    assert_eq!(risks(&database(), &["kubectl delete pvc --all --wait=false"]), json!(["loss"]));
    assert_eq!(risks(&database(), &["kubectl delete pv --all --wait=false"]), json!(["loss"]));
    assert_eq!(risks(&database(), &erase[..1]), json!([]));
    assert_eq!(risks(&retained, &erase), json!([]));
    assert!(has(
        &rehearse(&without(database(), &["PersistentVolume"]), &erase)["losses"],
        "may go"
    ));
}

#[test]
fn two_writers_are_a_loss_and_a_machine_that_is_off_has_none() {
    let spare = "add-node node-4 --zone=zone-a";
    assert_eq!(risks(&database(), &[spare, "cut-off node-1", TAINT]), json!(["loss"]));
    let force = "kubectl delete pod pg-0 --force";
    assert_eq!(risks(&database(), &[spare, "cut-off node-1", force]), json!(["loss"]));
    assert_eq!(risks(&database(), &[spare, "power-off node-1", TAINT]), json!([]));
}

#[test]
fn taking_the_last_ready_pod_is_an_outage_however_short() {
    let instant = ["Deployment", "ReplicaSet", "Pod"]
        .into_iter()
        .fold(web(), |all, kind| edited(all, kind, no_probes));
    let answer = rehearse(&instant, &["add-node node-2", DRAIN]);
    assert_eq!(json!([answer["risks"], answer["outages"][0]["down"]]), json!([["outage"], 0.0]));
    assert!(!has(&answer["words"], "\"0 s\"") && has(&answer["words"], "No budget covers"));
    for harmless in
        ["scale deploy web --replicas=0", "delete deploy web", "rollout restart deploy web"]
    {
        assert_eq!(risks(&web(), &[&format!("kubectl {harmless}")]), json!([]), "{harmless}");
    }
    assert_eq!(risks(&web(), &["kubectl delete rs --all"]), json!(["outage"]));
}

fn no_probes(object: &mut Value) {
    for container in ["/spec/containers/0", "/spec/template/spec/containers/0"] {
        if let Some(container) = object.pointer_mut(container) {
            container["readinessProbe"] = Value::Null;
        }
    }
}

#[test]
fn what_could_not_be_checked_is_no_all_clear() {
    let only_nodes = {
        let mut snapshot = database();
        items(&mut snapshot).retain(|item| item["kind"] == "Node");
        snapshot
    };
    assert_eq!(risks(&only_nodes, &[DRAIN]), json!(["unchecked"]));
    assert_eq!(risks(&without(web(), &["Pod"]), &["kubectl cordon node-1"]), json!(["unchecked"]));
    for idle in [
        "kubectl drain -l pool=typo",
        "kubectl drain node-1 --pod-selector=app=typo",
        "kubectl delete pod typo --ignore-not-found",
        "kubectl label pods -l app=typo a=b",
        "kubectl patch sts pg -p 'spec: {replica: 5}'",
    ] {
        assert_eq!(risks(&database(), &[idle]), json!(["unchecked"]), "{idle}");
    }
}

#[test]
fn a_claim_that_a_running_pod_uses_is_not_called_missing() {
    let snapshot = without(database(), &["PersistentVolumeClaim", "PersistentVolume"]);
    let answer = rehearse(&snapshot, &["add-node node-4 --zone=zone-a", DRAIN]);
    assert_eq!(
        json!([answer["pods"][0]["outcome"], answer["risks"]]),
        json!(["replaced", ["unchecked"]])
    );
}

#[test]
fn trouble_that_the_commands_do_not_touch_is_not_theirs() {
    let mut snapshot = database();
    let sets = items(&mut web())
        .iter()
        .filter(|it| it["kind"] == "ReplicaSet")
        .cloned()
        .collect::<Vec<_>>();
    items(&mut snapshot).extend(sets);
    let answer = rehearse(&snapshot, &["kubectl rollout restart sts pg"]);
    assert_eq!(json!([answer["ok"], answer["certain"]]), json!([true, false]), "{answer:#}");
}

#[test]
fn no_recorded_rehearsal_with_an_all_clear_has_anything_against_it() {
    let answers: Vec<_> =
        cases().iter().map(|case| rehearse(&case["start"], &commands(case))).collect();
    let clear: Vec<_> = answers.iter().filter(|answer| answer["ok"] == true).collect();
    assert!(clear.len() >= 3 && clear.len() < answers.len(), "{}", clear.len());
    for answer in clear {
        for key in ["outages", "losses", "unchecked", "unfinished"] {
            assert_eq!(answer[key], json!([]), "{answer:#}");
        }
        assert!(!has(&each(&answer["pods"], "newly_stuck"), "true"));
    }
}

#[test]
fn a_running_pod_takes_its_room_once_though_it_was_nominated() {
    let full = edited(web(), "Pod", |pod| pod["status"]["nominatedNodeName"] = "node-1".into());
    let full = edited(full, "Node", |node| node["status"]["allocatable"]["pods"] = "4".into());
    assert_eq!(rehearse(&full, &["kubectl scale deploy web --replicas=4"])["ok"], true);
}

#[test]
fn the_taint_follows_at_once_when_a_silent_node_is_found_to_be_off() {
    let snapshot = edited(database(), "Node", |node| {
        if node["metadata"]["name"] == "node-1" {
            node["status"]["conditions"] = json!([{"type": "Ready", "status": "Unknown"}]);
        }
    });
    let fix = Fix { command: Some(TAINT.into()), ..Fix::default() };
    let plan = Plan::fail("node-2", ["node-2"]).then(&fix).unwrap();
    assert_eq!(plan.commands[1..], ["power-off node-1", TAINT]);
    assert_eq!(rehearse(&snapshot, &["power-off node-1", TAINT])["commands"][0]["t"], 0.0);
}

#[test]
fn a_pod_that_is_parted_from_its_retained_volume_has_lost_its_data() {
    let retained = edited(database(), "PersistentVolume", |volume| {
        volume["spec"]["persistentVolumeReclaimPolicy"] = "Retain".into();
    });
    let doom = "kubectl delete pvc data-pg-0 --wait=false";
    for commands in [&[doom][..], &[doom, "kubectl delete pod pg-0"]] {
        assert!(has(&risks(&retained, commands), "loss"), "{commands:?}");
    }
}

#[test]
fn a_template_that_no_pod_is_made_from_is_unchecked() {
    let paused = edited(web(), "Deployment", |web| web["spec"]["paused"] = true.into());
    let on_delete = edited(database(), "StatefulSet", |pg| {
        pg["spec"]["updateStrategy"] = json!({"type": "OnDelete"});
    });
    assert_eq!(risks(&paused, &["kubectl set image deploy/web *=new"]), json!(["unchecked"]));
    assert_eq!(risks(&on_delete, &["kubectl set image sts/pg *=new"]), json!(["unchecked"]));
}

#[test]
fn an_object_that_is_left_stuck_is_no_all_clear() {
    let held = edited(web(), "Deployment", |web| web["metadata"]["finalizers"] = json!(["a.io/b"]));
    let answer = rehearse(&held, &["kubectl delete deploy web --wait=false"]);
    assert!(answer["ok"] == false && has(&answer["words"], "a.io/b"), "{answer:#}");
}

#[test]
fn a_deployment_makes_its_last_replica_set_again() {
    let answer = rehearse(&web(), &["kubectl delete rs --all"]);
    assert_eq!(each(&answer["state"]["pods"], "status"), json!(["Running", "Running", "Running"]));
}

#[test]
fn a_namespace_that_holds_pods_can_be_deleted_though_the_snapshot_lists_none() {
    let mut snapshot = web();
    for item in items(&mut snapshot) {
        if item["metadata"]["namespace"].is_string() {
            item["metadata"]["namespace"] = "shop".into();
        }
    }
    let answer = rehearse(&snapshot, &["kubectl delete namespace shop"]);
    assert_eq!(json!([answer["commands"][0]["exit"], answer["risks"]]), json!([0, ["loss"]]));
}

#[test]
fn a_daemon_sets_pod_on_a_failed_node_is_not_newly_stuck() {
    let owned = edited(without(web(), &["Deployment", "ReplicaSet"]), "Pod", |pod| {
        pod["metadata"]["ownerReferences"][0]["kind"] = "DaemonSet".into();
        pod["spec"]["tolerations"] = json!([{"operator": "Exists"}]);
    });
    let answer = rehearse(&owned, &["power-off node-1"]);
    assert!(!has(&each(&answer["pods"], "newly_stuck"), "true"), "{answer:#}");
}

//! `rehearse --allow` accepts a risk by its name, and nothing else.

use serde_json::{Value, json};
use testing::assert_has;
use testing::snapshots::{database, edited, web};

use crate::running::run;

fn command(snapshot: &Value, line: &str, allowed: &str) -> (Option<i32>, String) {
    let at = snapshot["at"].as_str().unwrap();
    let arguments =
        format!("rehearse - --now {at} --allow {allowed} --run {}", line.replace(' ', "\t"));
    let (status, out, error) = run(&arguments, &snapshot["list"].to_string());
    (status, out + &error)
}

#[test]
fn a_rollout_that_does_not_finish_fails_whatever_is_allowed() {
    let never = |object: &mut Value| {
        let is_pod = object["kind"] == "Pod";
        let pod = if is_pod { object } else { &mut object["spec"]["template"] };
        pod["metadata"]["annotations"] = json!({"stuckpod/ready-after": "never"});
        if is_pod {
            pod["status"]["conditions"] = json!([{"type": "Ready", "status": "False"}]);
        }
    };
    let snapshot = ["Pod", "ReplicaSet", "Deployment"]
        .into_iter()
        .fold(web(), |all, kind| edited(all, kind, never));
    let (status, out) =
        command(&snapshot, "kubectl rollout restart deploy/web", "outage,loss,unchecked");
    assert_eq!(status, Some(1));
    assert_has(
        &out,
        &["It would not go well", "The rollout of Deployment default/web would not finish"],
    );
}

#[test]
fn a_risk_is_allowed_only_by_its_own_name() {
    let erase = "kubectl delete pvc --all --wait=false";
    for (allowed, wanted, words) in [
        ("outage,unchecked", 1, "To accept that, add `--allow loss`"),
        ("loss", 0, "It would go through, with what was allowed: loss"),
        ("all", 2, "is not outage, loss or unchecked"),
    ] {
        let (status, out) = command(&database(), erase, allowed);
        assert_eq!(status, Some(wanted));
        assert_has(&out, &[words]);
    }
}

//! Pastes that are not a Pod's events: workloads, the API's refusals, logs, and old dumps.

use explain::{Messages, outline};
use serde_json::json;

use crate::pastes::{check, kinds, pod, words};

#[track_caller]
fn assert_says(text: &str, present: &[&str], absent: &[&str]) {
    let answer = words(text);
    for phrase in present {
        assert!(answer.contains(phrase), "no {phrase:?} in {answer}");
    }
    for phrase in absent {
        assert!(!answer.contains(phrase), "{phrase:?} in {answer}");
    }
}

fn refusal(age: &str, items: &str) -> String {
    format!("Warning FailedScheduling {age} default-scheduler 0/4 nodes are available: {items}.\n")
}

#[test]
fn a_reason_that_is_given_again_is_not_over() {
    let again = refusal("9m", "4 Insufficient cpu") + &refusal("1m", "3 Insufficient cpu");
    assert_says(&again, &["[3,4]"], &["Over:", "[4,4]", "attempts"]);
    let in_part =
        refusal("9m", "2 Too many pods, 2 Insufficient cpu") + &refusal("1m", "4 Insufficient cpu");
    let failed = |age, volume| {
        format!(
            "{age} Warning FailedMount pod/db-0 MountVolume.SetUp failed for volume \"{volume}\"\n"
        )
    };
    let placed = "5m Normal Scheduled pod/db-0 Successfully assigned a/db-0 to n1\n";
    let other_volume = failed("9m", "a") + placed + &failed("1m", "b");
    check(&[
        (&again, "insufficient-cpu insufficient-cpu"),
        (&in_part, "(too-many-pods) insufficient-cpu insufficient-cpu"),
        (&(failed("9m", "a") + placed + &failed("1m", "a")), "mount-failed mount-failed"),
        (&other_volume, "(mount-failed) mount-failed"),
    ]);
    assert_says(&other_volume, &["another case than the one above"], &[]);
}

#[test]
fn a_refusal_to_create_ends_only_with_a_later_success() {
    let made = "Normal SuccessfulCreate 4m replicaset-controller Created pod: api-1\n";
    let refused = "Warning FailedCreate 4m replicaset-controller Error creating: no\n";
    check(&[
        (&format!("{refused}{made}"), "(create-refused)"),
        (&format!("{made}{refused}"), "create-refused"),
    ]);
}

#[test]
fn an_early_releases_dump_is_weighed_like_any_events() {
    let event = |minute: u32, kind, reason, message| {
        json!({
            "name": format!("cache-0.{minute}"), "namespace": "lab", "Type": kind,
            "Reason": reason, "Message": message,
            "LastTimestamp": format!("2017-05-01T10:0{minute}:00Z"),
            "InvolvedObject": {"Kind": "Pod", "Namespace": "lab", "Name": "cache-0"},
        })
    };
    let events = json!({"Items": [event(1, "Warning", "FailedMount", "the moon is full")]});
    let ready = json!({"Conditions": [{"Type": "Ready", "Status": "True"}], "Phase": "Running"});
    let pods = json!({"Items": [{"name": "cache-0", "namespace": "lab", "Status": ready}]});
    let nodes = json!({"Items": [{"name": "n1"}]});
    assert_eq!(kinds(&events.to_string()), "mount-failed");
    let files = [nodes, events, pods].map(|list| list.to_string());
    let read = Messages::read_all(&files.each_ref().map(String::as_str));
    let answer = json!(outline::messages(&read)).to_string();
    assert!(answer.contains("Its warnings are over"), "{answer}");
    assert_eq!(answer.matches("early releases of kubectl").count(), 1);
}

#[test]
fn a_workloads_row_is_read_by_its_heading() {
    let deployments = |row| format!("NAME READY UP-TO-DATE AVAILABLE AGE\n{row}\n");
    let crash = "NAME READY STATUS RESTARTS AGE\napi-5d9c-x2k4q 0/1 CrashLoopBackOff 4 9m";
    let daemon_sets = "NAMESPACE NAME DESIRED CURRENT READY UP-TO-DATE AVAILABLE NODE SELECTOR AGE";
    check(&[
        (&deployments("api 0/2 0 0 3h"), "pods-not-made"),
        (&deployments("api 1/2 2 1 3h"), "pods-not-ready"),
        (&deployments("api 2/2 2 2 3h\nidle 0/0 0 0 3h"), "unknown"),
        (&(deployments("api 1/2 2 1 3h") + crash), "~pods-not-ready crash-loop"),
        (&(deployments("mail 1/2 2 1 3h") + crash), "pods-not-ready crash-loop"),
        ("NAME DESIRED CURRENT READY AGE\nreplicaset.apps/api-5d9c 3 2 2 9m", "pods-not-made"),
        ("NAME READY AGE\nqueue 1/3 9m", "pods-not-ready"),
        (&format!("{daemon_sets}\nlab agent 3 3 2 3 2 <none> 9d"), "pods-not-ready"),
        ("NAME STATUS COMPLETIONS DURATION AGE\nsync Failed 0/1 9m 9m", "job-failed"),
        ("NAME STATUS COMPLETIONS DURATION AGE\nsync Running 0/1 9m 9m", "unknown"),
    ]);
    assert_says(&deployments("api 0/2 0 0 3h"), &["guess", "kubectl get events"], &[]);
}

#[test]
fn a_workloads_description_and_yaml_are_read() {
    let described = |rest: &str| format!("Name: api\nNamespace: lab\n{rest}\nPod Template:\n");
    let counts = "Replicas: 2 desired | 1 updated | 3 total | 2 available | 1 unavailable";
    let stalled = described(&format!("{counts}\n  Progressing False ProgressDeadlineExceeded"));
    let yaml = |status: &str| {
        format!("kind: Deployment\nmetadata: {{name: api}}\nspec: {{}}\nstatus: {{{status}}}")
    };
    let over_quota = "conditions: [{type: ReplicaFailure, status: 'True', reason: FailedCreate, \
                      message: 'pods \"a\" is forbidden: exceeded quota: small'}]";
    let stateful = |total, running| {
        described(&format!("Replicas: 2 desired | {total} total\nPods Status: {running} Running"))
    };
    let refused = "Events:\n  Warning FailedCreate 9m statefulset-controller no";
    check(&[
        (&described(counts), "unknown"),
        (&stalled, "rollout-stalled"),
        (&described(&format!("{counts}\n  ReplicaFailure True FailedCreate")), "create-refused"),
        (&stateful(0, 0), "pods-not-made"),
        (&stateful(1, 0), "pods-not-ready"),
        (&(stateful(0, 0) + refused), "create-refused"),
        (&(stateful(2, 2) + refused), "(create-refused)"),
        (&described("Pods Statuses: 0 Active (0 Ready) / 0 Succeeded / 0 Failed"), "pods-not-made"),
        (&described("Suspend: true\nPods Statuses: 0 Active / 0 Succeeded / 0 Failed"), "unknown"),
        (&yaml(over_quota), "exceeded-quota"),
        (&yaml("observedGeneration: 1, replicas: 1"), "pods-not-ready"),
        (&yaml(""), "unknown"),
        ("error: deployment \"api\" exceeded its progress deadline", "rollout-stalled"),
        (
            "Warning DeadlineExceeded 1m x Job was active longer than specified deadline",
            "job-failed",
        ),
    ]);
    assert_says(&stalled, &["kubectl rollout undo deployment/api --namespace=lab"], &[]);
}

#[test]
fn the_apis_refusals_need_no_event() {
    let creating = |why| format!("Error from server (Forbidden): error when creating \"a\": {why}");
    let webhook = "Internal error occurred: failed calling webhook \"a.example.com\": EOF";
    let not_allowed = "pods is forbidden: User \"sam\" cannot list resource \"pods\"";
    check(&[
        (&creating("pods \"a\" is forbidden: violates PodSecurity \"x\""), "request-refused"),
        (&creating("pods \"a\" is forbidden: exceeded quota: small"), "exceeded-quota"),
        ("The Pod \"a\" is invalid: spec.containers[0].image: Required value", "request-refused"),
        ("admission webhook \"a.example.com\" denied the request: no", "request-refused"),
        ("create Pod q-0 in StatefulSet q failed error: Pod \"q-0\" is invalid", "create-refused"),
        (&format!("Warning FailedCreate 1m x Error creating: {webhook}"), "create-refused"),
        ("error: the date \"soon\" is invalid: try again", "unknown"),
    ]);
    assert_says(&creating(not_allowed), &["doesn't allow this user"], &[]);
    // A Pod that is past its creation doesn't show that a later request went through.
    let terminating = pod("n1/", "Status:  Terminating (lasts 2h)", "") + "Error from server: ";
    assert_says(&(terminating + webhook), &["can't reach an admission webhook"], &["Over:"]);
}

#[test]
fn an_init_container_is_not_blamed_before_it_starts_and_its_log_can_be_read() {
    let every_log = "kubectl logs pod/queue-0 --all-containers --prefix --ignore-errors";
    assert_says("queue-0 0/1 Init:0/2 0 9m", &["waits for a volume", every_log], &[]);
    assert_says("queue-0 0/1 Init:1/2 0 9m", &[every_log], &["waits for a volume"]);
    let previous = format!("{every_log} --previous");
    assert_says("queue-0 0/1 Init:CrashLoopBackOff 3 9m", &[&previous], &[]);
    let waiting = |why| format!("container \"main\" in pod \"queue-0\" is waiting to start: {why}");
    assert_says(&waiting("PodInitializing"), &[every_log], &["--container="]);
    let unmounted = "queue-0 0/1 Init:0/2 0 9m\nEvents:\n\
                     Normal Scheduled 9m x Successfully assigned lab/queue-0 to n1\n\
                     Warning FailedMount 1m kubelet the moon is full";
    check(&[
        (&waiting("ContainerCreating"), "container-creating"),
        (&waiting("trying and failing to pull image"), "image-pull"),
        (unmounted, "~init-running mount-failed"),
    ]);
    let containers = "Init Containers:\n  setup:\n    Image: a\n    State: Waiting\n      \
                      Reason: CrashLoopBackOff\nContainers:\n  main:\n    Image: a\n    \
                      State: Waiting\n      Reason: PodInitializing";
    let crash = "Warning BackOff 1m kubelet Back-off restarting failed container";
    assert_says(&pod("n1/", containers, crash), &["--container=setup"], &["--container=main"]);
}

#[test]
fn a_sidecar_keeps_a_job_alive_and_a_table_only_suggests_it() {
    let described = |owner: &str| {
        let containers = "Containers:\n  work:\n    Image: a\n    State: Terminated\n      \
                          Exit Code: 0\n  tunnel:\n    Image: b\n    State: Running\n    \
                          Ready: True";
        pod("n1/", &format!("Status: Running\nControlled By: {owner}/a\n{containers}"), "")
    };
    assert_says(&described("Job"), &["container tunnel", "restartPolicy: Always"], &["guess"]);
    let job = "NAME COMPLETIONS DURATION AGE\nsync 0/1 9m 9m\n";
    let row = "sync-x2k4q 1/2 Running 0 9m";
    check(&[
        (&described("ReplicaSet"), "unknown"),
        ("sync-x2k4q 1/2 NotReady 0 9m", "job-sidecar"),
        (&format!("{job}{row}"), "job-sidecar"),
        (&format!("{job}api-x2k4q 1/2 Running 0 9m"), "not-ready"),
        (row, "not-ready"),
    ]);
    assert_says(&format!("{job}{row}"), &["This is a guess"], &[]);
}

#[test]
fn the_runtimes_own_errors_are_known() {
    let logged = |error: &str| format!("Jun  3 09:15:02 n1 containerd[7]: level=error {error}\n");
    let unkillable = logged("an error occurs during waiting for container \"1\" to be killed");
    let teardown = logged("failed to destroy network for sandbox \"1\": no such file");
    let pause = logged("failed to get sandbox image \"pause:3.9\": network is unreachable");
    assert_says(&unkillable, &["has not seen it end", "can corrupt data"], &[]);
    assert_says(&teardown, &["can't be torn down"], &["state D"]);
    assert_says(&pause, &["sandbox's own image"], &["network plugin"]);
    check(&[
        (&(unkillable + &pause), "kill-failed sandbox-failed"),
        (&logged("failed to reserve sandbox name \"a_b_1_0\""), "sandbox-failed"),
        ("\"RunPodSandbox from runtime service failed\" err=\"no\"", "sandbox-failed"),
        (&logged("msg=\"StopContainer for \\\"1\\\" returns successfully\""), "unknown"),
    ]);
    assert_says("add cmd: failed to assign an IP address to container", &["guess"], &[]);
}

#[test]
fn a_drains_timeout_says_what_it_was_waiting_for() {
    let start = "node/n1 cordoned\nevicting pod lab/a\n";
    let evicting = "error when evicting pods/\"a\" -n \"lab\": global timeout reached: 30s\n";
    let waiting = "error when waiting for pod \"a\" in namespace \"lab\" to terminate: global \
                   timeout reached: 30s\n";
    let budget = "error when evicting pods/\"a\" -n \"lab\" (will retry after 5s): Cannot evict \
                  pod as it would violate the pod's disruption budget.\n";
    check(&[
        (&format!("{start}{evicting}"), "drain-failed"),
        (&format!("{start}{waiting}"), "drain-waits"),
        (&format!("{start}{budget}{evicting}"), "disruption-budget ~drain-failed"),
    ]);
    assert_says(&format!("{start}{evicting}"), &["own timeout", "guess", "uncordon node/n1"], &[]);
    assert_says(waiting, &["no budget is in the way", "pod/a --namespace=lab"], &[]);
}

#[test]
fn an_unknown_warning_has_its_source_and_its_stage() {
    let events = "Normal Scheduled 9m default-scheduler Successfully assigned a/b to n1\n\
                  Warning MoonIsFull 2m (x4 over 8m) kubelet, n1 The moon is full";
    assert_says(events, &["kubelet, which runs a Pod", "after the Pod got its Node"], &[]);
    let object = json!({"type": "Warning", "message": "no", "reportingComponent": "tide-operator"});
    assert_says(&object.to_string(), &["tide-operator, which"], &["Stage"]);
    assert_says("Warning  MoonIsFull  2m        the moon is full", &[], &["Raised by"]);
    let refused = |source| format!("Warning  FailedScheduling  2m  {source}  not today");
    assert_says(&refused("lunar"), &["Another scheduler has the Pod", "lunar, which"], &[]);
    for source in ["default-scheduler", "karpenter"] {
        assert_says(&refused(source), &[], &["Another scheduler has"]);
    }
}

#[test]
fn the_message_beside_a_reason_is_shown() {
    let status =
        "status:\n  message: made way for lab/urgent\n  phase: Failed\n  reason: Preempted";
    assert_says(status, &["Kubernetes ended the Pod", "made way for lab/urgent"], &[]);
    let shutdown = "Message: Pod was terminated in response to imminent node shutdown.";
    assert_says(shutdown, &["its Node was shutting down"], &[]);
}

#[test]
fn a_namespace_is_not_guessed_for_a_name_that_two_have() {
    let placed = |namespace| {
        format!("Events:\nNormal Scheduled 9m x Successfully assigned {namespace}/db-0 to n1\n")
    };
    let row = "db-0 0/1 Evicted 0 9m\n";
    assert_says(&(placed("a") + row), &["delete pod/db-0 --namespace=a"], &[]);
    assert_says(&(placed("a") + &placed("b") + row), &["--namespace=NAMESPACE"], &[]);
}

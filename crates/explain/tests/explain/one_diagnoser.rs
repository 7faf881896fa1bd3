//! A run that is stopped and explained as a snapshot shows the run's own waits and deadlines.

use explain::Instant;
use model::cluster::{Containers, Pod, Time};
use model::sim::{Clock, Key, Moment, State, Trace, Wait};
use proptest::prelude::{any, prop, proptest};
use proptest::sample::Index;
use serde_json::{Value, json};
use testing::any_file::any_file;
use testing::manifests::try_play;
use testing::scenario::list;
use testing::seeded;

use crate::diagnosis::overview;

/// Time zero of every run.
const ZERO: i64 = 1_772_000_000;
const GRACE: Time = Time::seconds(30);

fn stamp(time: Time) -> Value {
    json!(Instant(ZERO + i64::from(time.as_seconds())))
}

fn pod(pod: &Pod) -> Value {
    let grace = if pod.grace_over { Time::ZERO } else { GRACE };
    let tolerations = pod.spec.tolerations.iter().map(|it| {
        json!({"key": it.key.as_deref(), "operator": "Exists", "effect": it.effect.map(|it| format!("{it:?}")), "tolerationSeconds": it.seconds})
    });
    let volumes = pod
        .spec
        .claims
        .iter()
        .map(|it| json!({"name": **it, "persistentVolumeClaim": {"claimName": **it}}));
    let state = match pod.containers {
        Containers::Running => Some(json!({"running": {"startedAt": pod.started_at.map(stamp)}})),
        Containers::Creating => Some(json!({"waiting": {"reason": "ContainerCreating"}})),
        Containers::Unreported => None,
    };
    let owner =
        pod.owner.map(|it| json!({"kind": it.kind.name(), "name": *it.name, "controller": true}));
    json!({
        "kind": "Pod",
        "metadata": {
            "name": *pod.name,
            "creationTimestamp": stamp(pod.created_at),
            "deletionTimestamp": pod.deleted_at.map(|at| stamp(at + grace)),
            "deletionGracePeriodSeconds": grace.as_seconds(),
            "finalizers": Value::from_iter(pod.finalizers.iter().map(|it| it.as_str())),
            "ownerReferences": Value::from_iter(owner),
        },
        "spec": {"nodeName": pod.node_name.as_deref(), "tolerations": Value::from_iter(tolerations), "volumes": Value::from_iter(volumes)},
        "status": {
            "phase": format!("{:?}", pod.phase),
            "conditions": [{"type": "Ready", "status": if pod.ready { "True" } else { "False" }}],
            "containerStatuses": Value::from_iter(state.map(|state| json!({"name": "a", "ready": pod.containers_ready, "state": state}))),
        },
    })
}

/// As kubectl would print it, less what only the scheduler reads. It shows no machine and no clock.
fn snapshot(state: &State) -> String {
    let (cluster, mut items) = (&state.cluster, Vec::new());
    items.extend(cluster.nodes.iter().map(|node| {
        let taints = node.taints.iter().map(|it| json!({"key": *it.key, "effect": format!("{:?}", it.effect), "timeAdded": it.added_at.map(stamp)}));
        let in_use = state.machine(&node.name).unwrap().volumes_in_use.iter().map(|it| format!("kubernetes.io/csi/a.b^{it}"));
        let ready = json!({"type": "Ready", "status": if node.ready { "True" } else { "Unknown" }});
        json!({"kind": "Node", "metadata": {"name": *node.name}, "spec": {"taints": Value::from_iter(taints)}, "status": {"conditions": [ready], "volumesInUse": Value::from_iter(in_use)}})
    }));
    items.extend(cluster.pods.iter().map(|it| pod(it)));
    items.extend(cluster.claims.iter().map(|it| {
        let metadata = json!({"name": *it.name, "annotations": {"pv.kubernetes.io/bind-completed": "yes"}});
        json!({"kind": "PersistentVolumeClaim", "metadata": metadata, "spec": {"volumeName": it.volume_name.as_deref()}})
    }));
    items.extend(cluster.volumes.iter().map(|it| {
        json!({"kind": "PersistentVolume", "metadata": {"name": *it.name}, "spec": {"csi": {"driver": "a.b", "volumeHandle": *it.name}}})
    }));
    items.extend(cluster.attachments.iter().map(|it| {
        let metadata = json!({"name": "a", "creationTimestamp": stamp(it.created_at), "deletionTimestamp": it.deleted_at.map(stamp)});
        let spec = json!({"nodeName": *it.node, "source": {"persistentVolumeName": *it.volume}});
        json!({"kind": "VolumeAttachment", "metadata": metadata, "spec": spec, "status": {"attached": it.attached}})
    }));
    json!({"kind": "List", "items": items}).to_string()
}

/// The wait that a diagnosis must give for a Pod, with the trace's clock, where a snapshot can
/// show it. It can't while a Node has fallen silent and is still Ready.
fn own_wait<'a>(
    trace: &'a Trace,
    moment: Moment,
    pod: &Pod,
) -> Option<(&'static str, Option<&'a Clock>)> {
    let cluster = &trace.state(moment).cluster;
    let running = |wait, key| trace.running(wait, key, moment);
    let Some(node) = pod.node_name else {
        return if pod.is_active() { Some(("scheduler", None)) } else { None };
    };
    let is_lost = |node: &str| cluster.nodes.get(node).is_none_or(|it| !it.ready);
    if is_lost(&node) {
        let is_tied = pod.owner.is_some_and(|it| it.kind == model::cluster::Kind::DaemonSet);
        let order = [
            (Wait::PodGc, "pod-gc"),
            (Wait::Confirmation, "kubelet"),
            (Wait::Toleration, "toleration"),
        ];
        let found = order
            .into_iter()
            .find_map(|(wait, name)| Some((name, Some(running(wait, Key::Pod(pod.uid))?))));
        return found.filter(|_| pod.terminating || !is_tied && !pod.is_finished());
    }
    let [volume] = cluster.attachable_volumes(pod)[..] else { return None };
    let key = Key::Volume(volume.as_str());
    let is_waiting =
        pod.is_active() && pod.containers == Containers::Creating && pod.spec.claims.len() == 1;
    let has_claim = cluster
        .claims
        .get_in(&pod.namespace, &pod.spec.claims[0])
        .is_some_and(|it| it.status() == "Bound");
    let found = match running(Wait::ForceDetach, key) {
        Some(clock) if is_lost(&clock.about.node?) => Some(("force-detach", Some(clock))),
        Some(clock) if clock.about.node != Some(node) => Some(("unmount", None)),
        _ if running(Wait::Detach, key).is_some() => Some(("detach", None)),
        _ => running(Wait::Attach, Key::Attachment(volume.as_str(), node.as_str()))
            .map(|_| ("attach", None)),
    };
    found.filter(|_| is_waiting && has_claim)
}

/// Gives the waits that were compared.
fn compare(trace: &Trace, moment: Moment) -> Vec<&'static str> {
    let state = trace.state(moment);
    if state.cluster.nodes.is_empty() {
        return Vec::new();
    }
    let answer = overview(&snapshot(state), stamp(moment.time).as_str().unwrap());
    let check = |pod: &std::rc::Rc<Pod>| {
        let (wait, clock) = own_wait(trace, moment, pod)?;
        let found =
            list(&answer["pods"]).iter().find(|it| it["pod"] == format!("default/{}", pod.name));
        let found = found.unwrap_or(&Value::Null);
        assert_eq!(found["wait"], wait, "{} at {}: {found:#}", pod.name, moment.time);
        if let Some(clock) = clock {
            let (deadline, told) = (clock.deadline.map(stamp), &found["clock"]);
            assert_eq!(
                told["runs"],
                deadline.is_some(),
                "{} at {}: {found:#}",
                pod.name,
                moment.time
            );
            let deadline = deadline.as_ref().and_then(Value::as_str);
            let is_within =
                told["earliest"].as_str() <= deadline && deadline <= told["latest"].as_str();
            assert!(is_within, "{} at {}: {deadline:?} against {found:#}", pod.name, moment.time);
        }
        Some(wait)
    };
    state.cluster.pods.iter().filter_map(check).collect()
}

/// Each of a run's times, and a third of the way to the next.
fn moments(trace: &Trace) -> Vec<Moment> {
    let pairs =
        trace.states.windows(2).filter(|it| it[0].time >= Time::ZERO && it[0].time < it[1].time);
    let times = pairs.flat_map(|it| {
        [it[0].time, it[0].time + Time::seconds((it[1].time - it[0].time).as_seconds() / 3)]
    });
    times.chain([trace.end().time]).map(|time| trace.at(time)).collect()
}

#[test]
fn every_wait_is_compared() {
    use testing::manifests::{CLAIM, file, workload};
    let claim = format!(
        "{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: shared}}, spec: {{{CLAIM}}}}}"
    );
    let web = workload(
        "Deployment",
        "web",
        "replicas: 1",
        "volumes: [{name: data, persistentVolumeClaim: {claimName: shared}}]",
    );
    let mut waits = std::collections::BTreeSet::new();
    for last in [
        "kubectl delete pod web-a --force",
        "kubectl delete node n0",
        "kubectl scale deploy web --replicas=40",
    ] {
        let steps = [r#"{run: power-off n0}"#.to_string(), json!({"run": last}).to_string()];
        let text =
            file("{name: n0}, {name: n1}", &[&steps[0], &steps[1]], &[claim.clone(), web.clone()]);
        let trace = try_play(&text).unwrap();
        waits.extend(moments(&trace).into_iter().flat_map(|moment| compare(&trace, moment)));
    }
    let all = ["attach", "detach", "force-detach", "kubelet", "pod-gc", "scheduler", "toleration"];
    assert_eq!(Vec::from_iter(waits), all);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_snapshot_of_any_run_shows_its_waits(text in any_file(), stops in prop::collection::vec(any::<Index>(), 4)) {
        let trace = try_play(&text).unwrap();
        let moments = moments(&trace);
        for stop in stops {
            compare(&trace, *stop.get(&moments));
        }
    }
}

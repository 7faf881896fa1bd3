//! These test the rules that come from upstream's source and that no recording shows, one at a
//! time.

use model::cluster::{Cluster, Time};
use model::sim::{Ending, Trace, What};
use report::{Situation, commands};
use testing::manifests::{
    CLAIM, budget, claim, play, pods, pods_at, priority_class, try_play, with_claims, workload,
};

const ONE: &str = "{name: n1, cpu: 64}";
const TWO: &str = "{name: n1}, {name: n2}";
const NEVER_READY: &str = concat!(
    "kubectl patch deploy web -p ",
    r#"'{"spec":{"template":{"metadata":{"annotations":{"stuckpod/ready-after":"never"}}}}}'"#
);

fn last(trace: &Trace) -> &Cluster {
    &trace.state(trace.end()).cluster
}

fn times(trace: &Trace, what: What) -> Vec<i32> {
    let changes = trace.changes.iter().filter(|it| it.what == what && it.at.time >= Time::ZERO);
    changes.map(|change| change.at.time.as_seconds()).collect()
}

fn answers(trace: &Trace) -> Vec<(Option<u8>, String)> {
    commands(trace)
        .iter()
        .map(|it| (it.exit, it.output.last().cloned().unwrap_or_default()))
        .collect()
}

fn web(spec: &str) -> String {
    workload("Deployment", "web", spec, "")
}

#[test]
fn replicas_spread_by_default_even_on_to_a_fuller_node() {
    let trace =
        play("{name: n1, cpu: 64}, {name: n2, cpu: 8, zone: b}", &[], &[web("replicas: 2")]);
    assert_eq!(pods(&trace), "web-a Running n1, web-b Running n2");
}

#[test]
fn scaling_in_the_middle_of_a_rollout_is_proportional() {
    let strategy = "replicas: 10, strategy: {rollingUpdate: {maxSurge: 3, maxUnavailable: 2}}";
    let trace =
        play(ONE, &[NEVER_READY, "kubectl scale deploy/web --replicas=15"], &[web(strategy)]);
    let sizes = |step| {
        let sets = trace.state(trace.after_step(step)).cluster.replica_sets.iter();
        std::collections::BTreeSet::from_iter(sets.map(|set| set.replicas))
    };
    assert_eq!([sizes(0), sizes(1)], [[5, 8].into(), [7, 11].into()]);
}

#[test]
fn min_ready_seconds_paces_a_rollout() {
    let trace =
        play(ONE, &["kubectl rollout restart deploy"], &[web("replicas: 2, minReadySeconds: 30")]);
    assert_eq!(times(&trace, What::PodTerminating), [30, 60]);
}

#[test]
fn a_daemon_set_rolls_node_by_node_and_follows_the_nodes() {
    let steps = [
        "kubectl set image ds/agent '*=app:2'",
        "add-node n3",
        "kubectl taint node n1 gone:NoExecute",
    ];
    let trace = play(TWO, &steps, &[workload("DaemonSet", "agent", "", "")]);
    assert_eq!(times(&trace, What::PodTerminating), [0, 2, 4]);
    assert_eq!(pods(&trace), "agent-d Running n2, agent-e Running n3");
}

#[test]
fn a_relabelled_pod_is_let_go_and_an_orphan_is_adopted() {
    let trace = play(ONE, &["kubectl label pod web-a app-"], &[web("")]);
    assert_eq!(pods(&trace), "web-a Running n1, web-b Running n1");
    assert_eq!(last(&trace).pods[0].owner, None);

    let set = workload("StatefulSet", "pg", "replicas: 2", "");
    let again = format!("{{apply: [{set}]}}");
    let trace = play(ONE, &["kubectl delete sts pg --cascade=orphan", &again], &[set]);
    assert_eq!(times(&trace, What::PodTerminating), [0; 0]);
    assert!(last(&trace).pods.iter().all(|pod| pod.owner.is_some()));
}

#[test]
fn deleting_an_owner_collects_its_pods_and_the_claims_that_it_owns() {
    let policy = with_claims("persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}");
    let scratch = format!(
        "volumes: [{{name: tmp, ephemeral: {{volumeClaimTemplate: {{spec: {{{CLAIM}}}}}}}}}]"
    );
    let objects = [
        workload("StatefulSet", "gone", &policy, ""),
        workload("StatefulSet", "kept", &with_claims(""), ""),
        workload("Deployment", "web", "", &scratch),
    ];
    let trace = play(ONE, &["kubectl delete deploy,sts --all --cascade=foreground"], &objects);
    assert_eq!(trace.state(trace.steps[0].before).cluster.claims.len(), 3);
    let left: Vec<_> = last(&trace).claims.iter().map(|claim| claim.name.as_str()).collect();
    assert_eq!(
        (left, last(&trace).volumes.len(), pods(&trace)),
        (vec!["data-kept-0"], 1, String::new())
    );
    assert_eq!(commands(&trace)[0].ended, Some(2.0));
}

#[test]
fn a_pod_that_returns_to_its_taint_repeats() {
    let patient =
        "tolerations: [{key: upkeep, operator: Exists, tolerationSeconds: 35, effect: NoExecute}]";
    let trace = play(
        ONE,
        &["kubectl taint node n1 upkeep:NoExecute"],
        &[workload("StatefulSet", "pg", "", patient)],
    );
    assert_eq!(
        (trace.ending, times(&trace, What::PodTerminating)),
        (Ending::Repeats, vec![35, 72])
    );
    // Here nothing waits at all, and only the controller's rate limit lets time pass.
    let pinned = workload("Deployment", "web", "", "nodeName: n1");
    assert_eq!(
        play(ONE, &["kubectl taint node n1 upkeep:NoExecute"], &[pinned]).ending,
        Ending::Repeats
    );
}

#[test]
fn a_missing_priority_class_keeps_a_workload_from_making_pods() {
    let class = format!("{{apply: [{}]}}", priority_class("high", "value: 9"));
    let trace =
        play(ONE, &[&class], &[workload("Deployment", "web", "", "priorityClassName: high")]);
    assert!(
        Situation::at(&trace, trace.steps[0].before).diagnose_objects()[0]
            .predicate()
            .ends_with("no PriorityClass with name high was found")
    );
    assert_eq!(last(&trace).pods[0].spec.priority, 9);
}

#[test]
fn a_volume_that_comes_later_is_bound_at_the_next_resync() {
    let claim = claim("data", "storageClassName: ''");
    let volume = "{at: 20, apply: [{apiVersion: v1, kind: PersistentVolume, metadata: \
        {name: disk}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}}}]}";
    assert_eq!(times(&play(ONE, &[volume], &[claim]), What::ClaimBound), [30]);
}

#[test]
fn a_provisioner_that_is_no_driver_attaches_nothing() {
    let class = "{apiVersion: storage.k8s.io/v1, kind: StorageClass, \
        provisioner: rancher.io/local-path, metadata: {name: local, \
        annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}}";
    let trace = play(
        "{name: n1, slots: 0}",
        &[],
        &[class.into(), workload("StatefulSet", "pg", &with_claims(""), "")],
    );
    assert_eq!((&*pods(&trace), last(&trace).attachments.len()), ("pg-0 Running n1", 0));
}

#[test]
fn a_drain_that_is_refused_for_ever_is_at_rest() {
    let trace = play(TWO, &["kubectl drain n1"], &[web(""), budget("web", "minAvailable: 100%")]);
    assert_eq!((trace.ending, answers(&trace)[0].0), (Ending::Rest, None));
    assert!(
        Situation::at(&trace, trace.end()).evictions()[0]
            .predicate()
            .ends_with("it has 1 healthy Pod and needs 1")
    );
}

#[test]
fn a_drain_of_a_dead_node_can_time_out_or_stop_waiting() {
    let steps = [
        "{at: 0, run: power-off n1}",
        "{at: 1, run: kubectl drain n1 --timeout=10s}",
        "{at: 20, run: kubectl drain n1 --skip-wait-for-delete-timeout=5}",
    ];
    let trace = play(TWO, &steps, &[web("")]);
    let ends: Vec<_> = commands(&trace).iter().map(|it| (it.exit, it.ended)).collect();
    assert_eq!(ends, [(Some(1), Some(11.0)), (Some(0), Some(36.0))]);
}

#[test]
fn applying_again_keeps_what_the_manifest_leaves_out() {
    let again = format!("{{apply: [{}]}}", web(""));
    let steps =
        ["kubectl scale deploy web --replicas 2", "kubectl rollout restart deploy/web", &again];
    let trace = play(ONE, &steps, &[web("")]);
    assert_eq!(answers(&trace)[2].1, "deployment.apps/web unchanged");
    assert_eq!(pods(&trace), "web-c Running n1, web-d Running n1");
}

#[test]
fn each_kind_of_patch_has_its_own_way_with_lists() {
    let steps = [
        "kubectl delete pvc data-pg-0 --wait=false",
        r#"kubectl patch pvc data-pg-0 -p '{"metadata":{"finalizers":[]}}'"#,
        concat!(
            r#"kubectl patch sts pg -p '{"spec":{"template":"#,
            r#"{"spec":{"containers":[{"name":"app","env":[{"name":"A"}]}]}}}}'"#
        ),
    ];
    let set = [workload("StatefulSet", "pg", &with_claims(""), "")];
    let trace = play(ONE, &steps, &set);
    assert_eq!(answers(&trace)[1].1, "persistentvolumeclaim/data-pg-0 patched (no change)");
    assert_eq!(
        (last(&trace).pods[0].uid.0, last(&trace).pods[0].spec.requests.get("cpu")),
        (2, 1000)
    );
    let remove = concat!(
        "kubectl patch pvc data-pg-0 --type json -p ",
        r#"'[{"op":"remove","path":"/metadata/finalizers"}]'"#
    );
    assert!(last(&play(ONE, &[steps[0], remove], &set)).claims.is_empty());
}

#[test]
fn a_refused_command_fails_and_changes_nothing() {
    let refusals = [
        ("kubectl drain n9", "Error from server (NotFound): nodes \"n9\" not found"),
        (
            "kubectl -n shop delete deploy/web",
            "Error from server (NotFound): namespaces \"shop\" not found",
        ),
        (
            "kubectl label pod -l 'app in (web,db)' app=db",
            "error: 'app' already has a value (web), and --overwrite is false",
        ),
        ("kubectl taint nodes --all upkeep-", "error: taint \"upkeep\" not found"),
        ("kubectl set image deploy/web web=web:2", "error: unable to find container named \"web\""),
        (
            "kubectl rollout undo deploy/web",
            "error: no rollout history found for deployment \"web\"",
        ),
        (
            "kubectl scale deploy/web --current-replicas=2 --replicas=3",
            "error: Expected replicas to be 2, was 1",
        ),
        (
            "kubectl patch pod web-a -p 'spec: {nodeName: n2}'",
            "The Pod \"web-a\" is invalid: spec.nodeName: field is immutable",
        ),
    ];
    for (command, line) in refusals {
        let trace = play(ONE, &[command], &[web("")]);
        assert_eq!(answers(&trace), [(Some(1), line.into())]);
        assert_eq!(last(&trace), &trace.state(trace.steps[0].before).cluster, "{command}");
    }
}

#[test]
fn a_namespace_takes_only_its_own_objects_with_it() {
    let elsewhere = web("").replacen("{name: web}", "{name: web, namespace: shop}", 1);
    let trace = play(ONE, &["kubectl delete ns shop"], &[web(""), elsewhere]);
    assert_eq!(pods_at(&trace, Time::seconds(6)), "web-a Running n1, web-a Terminating n1");
    assert_eq!((&*pods(&trace), commands(&trace)[0].ended), ("web-a Running n1", Some(7.0)));
}

#[test]
fn a_workload_that_an_operator_owns_is_held_to_the_limit_on_pods() {
    let owned = "{name: db, ownerReferences: \
        [{apiVersion: example.com/v1, kind: Database, name: db, uid: one, controller: true}]}";
    for kind in ["Deployment", "ReplicaSet", "StatefulSet"] {
        let live = workload(kind, "db", "replicas: 0", "").replacen("{name: db}", owned, 1);
        let text = format!(
            "apiVersion: stuckpod/v1\nkind: Scenario\nnow: '2026-03-01T14:05:00Z'\n\
             snapshot: [{{kind: Node, metadata: {{name: n1}}}}, {live}]\n\
             steps: [{{run: kubectl scale {kind} db --replicas=501}}]"
        );
        let error = try_play(&text).err().map(|error| error.to_string()).unwrap_or_default();
        assert!(error.contains("more than the limit of 500 Pods"), "{kind}: {error}");
    }
}

//! What must never happen, whatever the manifests and the commands.

use model::cluster::Time;
use model::scheduler::Snapshot;
use model::scheduler::node_volume_limits::Slots;
use model::sim::{Actor, DRIVER, Ending, Trace, What};
use proptest::prelude::{Strategy, prop, proptest};
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use report::{Situation, timeline};

use crate::manifests::{CLAIM, budget, file, try_play, with_claims, workload};

const KINDS: &[(&str, &str)] = &[
    ("Deployment", ""),
    ("Deployment", "strategy: {type: Recreate}"),
    (
        "Deployment",
        "minReadySeconds: 7, strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}",
    ),
    ("ReplicaSet", ""),
    ("StatefulSet", ""),
    (
        "StatefulSet",
        "podManagementPolicy: Parallel, persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}",
    ),
    ("DaemonSet", ""),
    ("DaemonSet", "updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}"),
];

/// `@` is the workload's name.
const PODS: &[&str] = &[
    "",
    "priorityClassName: high",
    "terminationGracePeriodSeconds: 0",
    "volumes: [{name: data, persistentVolumeClaim: {claimName: shared}}]",
    "volumes: [{name: tmp, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]",
    "tolerations: [{key: upkeep, operator: Exists, effect: NoExecute, tolerationSeconds: 35}]",
    "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: @}}}]}}",
    "topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: @}}}]",
];

const BUDGETS: &[&str] =
    &["", "minAvailable: 1", "minAvailable: 2", "minAvailable: 60%", "maxUnavailable: 1"];

/// `@` is a workload's name, and `#` a Node's.
const COMMANDS: &[&str] = &[
    "kubectl drain # --ignore-daemonsets --force",
    "kubectl drain # --ignore-daemonsets --force --timeout=40s",
    "kubectl drain -l kubernetes.io/os --ignore-daemonsets",
    "kubectl uncordon #",
    "kubectl taint node # upkeep:NoExecute",
    "kubectl taint node # upkeep-",
    "kubectl taint node # node.kubernetes.io/out-of-service:NoExecute",
    "kubectl delete node #",
    "kubectl delete pod -l app=@",
    "kubectl delete pod -l app=@ --force",
    "kubectl delete pvc --all",
    "kubectl delete pv --all",
    "kubectl delete deploy,sts,ds @ --cascade=foreground",
    "kubectl label pod -l app=@ app-",
    "kubectl scale deploy,sts,rs @ --replicas=4",
    "kubectl scale deploy,sts,rs @ --replicas=1",
    "kubectl rollout restart deploy,sts,ds @",
    "kubectl rollout undo deploy,sts,ds @",
    r#"kubectl patch deploy,sts,ds @ -p '{"spec":{"template":{"metadata":{"annotations":{"stuckpod/ready-after":"20"}}}}}'"#,
    r#"kubectl patch pod @-a @-0 -p '{"metadata":{"finalizers":["example.com/keep"]}}'"#,
    "edit-spec deploy,sts,ds @ requests.cpu=500m podAntiAffinity=preferred",
    "power-off #",
    "cut-off #",
    "bring-back #",
    "add-node spare --slots=1",
];

pub fn any_file() -> impl Strategy<Value = String> {
    let nodes = prop::collection::vec((1..6, 0..2, 1..4), 3);
    let workloads =
        prop::collection::vec((select(KINDS), 0..4, select(PODS), select(BUDGETS)), 1..4);
    let steps =
        prop::collection::vec((select(COMMANDS), 0..3, 0..3, prop::option::of(0..70)), 1..10);
    (nodes, workloads, steps).prop_map(|(nodes, workloads, steps)| {
        let node = |(index, (cpu, zone, slots))| {
            format!("{{name: n{index}, cpu: {cpu}, zone: z{zone}, slots: {slots}}}")
        };
        let nodes: Vec<_> = nodes.into_iter().enumerate().map(node).collect();
        let mut objects = vec![
            "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 10}".into(),
            format!(
                "{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: shared}}, spec: {{{CLAIM}}}}}"
            ),
        ];
        for (index, ((kind, spec), replicas, pod, limit)) in workloads.into_iter().enumerate() {
            let name = format!("w{index}");
            let spec = match kind {
                "DaemonSet" => spec.into(),
                "StatefulSet" => with_claims(&format!("replicas: {replicas}, {spec}")),
                _ => format!("replicas: {replicas}, {spec}"),
            };
            objects.push(workload(kind, &name, &spec, &pod.replace('@', &name)));
            objects.extend((!limit.is_empty()).then(|| budget(&name, limit)));
        }
        let mut time = 0;
        let step = |(command, name, node, wait): (&str, i32, i32, Option<i32>)| {
            let run = command.replace('@', &format!("w{name}")).replace('#', &format!("n{node}"));
            time += wait.unwrap_or(0);
            serde_json::json!({"run": run, "at": wait.map(|_| time)}).to_string()
        };
        let steps: Vec<_> = steps.into_iter().map(step).collect();
        file(&nodes.join(", "), &steps.iter().map(String::as_str).collect::<Vec<_>>(), &objects)
    })
}

/// Counted from the Pods themselves, and not from the status that the eviction API goes by.
fn no_eviction_passes_a_budget(trace: &Trace) {
    for change in trace.changes.iter().filter(|change| change.what == What::PodEvicted) {
        let (pod, cluster) = (change.about.pod.as_ref().unwrap(), &trace.state(change.at).cluster);
        let was_healthy = pod.ready && !pod.terminating;
        for budget in cluster
            .budgets
            .iter()
            .filter(|it| was_healthy && it.selects(pod.namespace, &pod.labels))
        {
            let covered = cluster.pods.iter().filter(|it| budget.selects(it.namespace, &it.labels));
            let healthy = covered.filter(|it| it.ready && !it.terminating).count() as u32;
            assert!(healthy >= budget.status.desired, "{} went at {}", pod.name, change.at.time);
        }
    }
}

/// For a Pod with a claim that has no volume yet, the choice is made when it is assumed.
fn no_binding_passes_the_slots(trace: &Trace) {
    let is_choice = |what| matches!(what, What::PodBound | What::PodAssumed);
    let mut chosen = std::collections::BTreeSet::new();
    for change in
        trace.changes.iter().filter(|it| it.actor == Actor::Scheduler && is_choice(it.what))
    {
        let (pod, node) = (change.about.pod.as_ref().unwrap(), change.about.node.unwrap());
        if !chosen.insert((pod.uid, node)) {
            continue;
        }
        let mut cluster = trace.state(change.at).cluster.clone();
        // As the scheduler saw it: without this Pod, or those that it bound later in the same pass.
        let pass = trace.changes.iter().filter(|it| it.at == change.at && is_choice(it.what));
        for later in pass.skip_while(|it| !std::ptr::eq(*it, change)).flat_map(|it| &it.about.pod) {
            cluster.pods.remove(&later.namespace, &later.name);
        }
        let snapshot = Snapshot::new(&cluster, trace.config.version);
        let info = snapshot.nodes.iter().find(|info| info.node.name == node).unwrap();
        let slots = Slots::count(&snapshot, info, DRIVER, Some(pod));
        assert!(!slots.exceeded(), "{} on {node} at {}: {slots:?}", pod.name, change.at.time);
    }
}

fn no_read_write_once_volume_is_on_two_nodes(trace: &Trace) {
    for state in &trace.states {
        let pairs = state.cluster.attachments.windows(2);
        assert!(
            pairs.into_iter().all(|pair| pair[0].volume != pair[1].volume),
            "at {}",
            state.time
        );
    }
}

fn it_ends_and_says_why(trace: &Trace) {
    assert!(matches!(trace.ending, Ending::Rest | Ending::Repeats), "{:?}", trace.ending);
    assert!(trace.states.is_sorted_by_key(|state| state.time));
    assert!(timeline(trace, trace.end()).iter().all(|(at, _)| at.time >= Time::ZERO));
    let situation = Situation::at(trace, trace.end());
    for pod in situation.cluster().pods.iter().filter(|pod| !pod.ready || pod.terminating) {
        assert!(situation.diagnose(pod).is_some(), "{} has no reason", pod.name);
    }
    for deadline in situation.diagnose_all().iter().filter_map(|diagnosis| diagnosis.deadline) {
        assert!(trace.ending == Ending::Repeats || deadline.at <= trace.end().time);
    }
}

/// `PROPTEST_CASES` searches further, from a random seed.
pub fn seeded() -> Config {
    let usual = Config { failure_persistence: None, max_shrink_iters: 300, ..Config::default() };
    match std::env::var_os("PROPTEST_CASES") {
        Some(_) => usual,
        None => Config { cases: 500, rng_seed: RngSeed::Fixed(1), ..usual },
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_manifests_and_commands_keep_the_invariants(text in any_file()) {
        let trace = try_play(&text).unwrap();
        no_eviction_passes_a_budget(&trace);
        no_binding_passes_the_slots(&trace);
        no_read_write_once_volume_is_on_two_nodes(&trace);
        it_ends_and_says_why(&trace);
        assert!(trace == try_play(&text).unwrap(), "the same file gave another trace");
        crate::pictures::check(trace, 3, &text);
    }

    #[test]
    fn any_run_is_told_truly(text in any_file()) {
        crate::narrator::check(&crate::narrator::tell(&text), &text);
    }
}

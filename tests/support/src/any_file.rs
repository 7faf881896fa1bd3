//! Random scenario files.

use proptest::prelude::{Strategy, prop};
use proptest::sample::select;

use crate::manifests::{CLAIM, budget, file, with_claims, workload};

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

//! These test what kubectl and the API server make of a change, where no recording shows it.

use model::cluster::Time;
use model::sim::{Trace, What};
use report::commands;
use testing::assert_has;
use testing::manifests::{
    budget, claim, file, play, pods, pods_at, priority_class, try_play, with_claims, workload,
};

fn rollouts(trace: &Trace) -> usize {
    trace.changes.iter().filter(|change| change.what == What::TemplateChanged).count()
}

#[test]
fn each_command_exits_as_kubectl_does() {
    let objects = [
        workload("Deployment", "web", "revisionHistoryLimit: 0", ""),
        workload("StatefulSet", "db", "serviceName: db", ""),
        workload("DaemonSet", "agent", "", ""),
        budget("web", "minAvailable: 1"),
        priority_class("low", "value: 1, globalDefault: true"),
        priority_class("high", "value: 1"),
    ];
    let cases = [
        ("delete pod db-0 --force --now", 1, "--force and --grace-period greater than 0"),
        ("delete pod db-0 --now --grace-period=5", 1, "--now and --grace-period"),
        ("delete pod db-0 -A", 1, "by name across all namespaces"),
        ("delete pods --all -l app=none", 1, "non empty selector"),
        ("delete pc system-node-critical", 1, "system priority class"),
        ("taint node n1 a=1:NoSchedule a=2:NoSchedule", 1, "duplicated taints"),
        ("taint node n1 a=1:NoSchedule a-", 1, "both modify and remove"),
        ("label node n1 role=a/b", 1, "invalid label value"),
        ("cordon n1 n9", 1, "nodes \"n9\" not found"),
        ("patch sts db -p 'spec: {serviceName: db}'", 0, "(no change)"),
        ("patch sts db -p 'spec: {serviceName: other}'", 1, "immutable"),
        ("patch deploy web -p 'spec: {selector: {matchLabels: {app: web}}}'", 0, "(no change)"),
        ("patch deploy web -p 'spec: {replica: 5}'", 0, "Warning: unknown field \"spec.replica\""),
        ("patch deploy web -p 'spec: {minReadySeconds: 900}'", 1, "greater than minReadySeconds"),
        (
            "patch deploy web -p 'spec: {template: {spec: {containers: [{name: b}]}}}'",
            1,
            "containers[0].image: Required",
        ),
        (
            "patch ds agent -p 'spec: {updateStrategy: {rollingUpdate: {maxSurge: 1}}}'",
            1,
            "may not be set",
        ),
        ("patch sts db -p 'spec: {updateStrategy: {type: OnDelete}}'", 1, "only allowed for"),
        ("patch pc high -p 'globalDefault: true'", 1, "Only one default"),
        ("patch pdb web -p 'spec: {minAvailable: 150%}'", 1, "greater than 100%"),
        ("patch pod db-0 -p 'spec: {activeDeadlineSeconds: 5000}'", 0, "pod/db-0 patched"),
    ];
    for (command, exit, words) in cases {
        let trace = play("{name: n1}", &[&format!("kubectl {command}")], &objects);
        let row = &commands(&trace)[0];
        assert_eq!(row.exit, Some(exit), "{command}");
        assert_has(&row.output.join("\n"), &[words]);
        let cluster = |moment| &trace.state(moment).cluster;
        assert!(cluster(trace.end()) == cluster(trace.steps[0].before), "{command}");
    }
    let steps = ["kubectl set image deploy/web app=app:2", "kubectl rollout undo deploy/web"];
    assert_has(
        &commands(&play("{name: n1}", &steps, &objects))[1].output[0],
        &["no rollout history"],
    );
}

#[test]
fn an_apply_is_a_rollout_just_when_the_stored_template_changes() {
    let with = |entries: &str| {
        workload("Deployment", "web", "", "")
            .replace("name: app,", &format!("name: app, {entries},"))
    };
    let ports = "ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]";
    let env = "env: [{name: A, value: a}, {name: B, value: b}]";
    for (first, second, count) in [
        (ports, ports, 0),
        (
            "ports: [{containerPort: 53}]",
            "ports: [{containerPort: 53, protocol: TCP}], args: []",
            0,
        ),
        ("readinessProbe: {}", "readinessProbe: {periodSeconds: 10, initialDelaySeconds: 0}", 0),
        ("stdin: false", "imagePullPolicy: Always", 1),
        (env, "env: [{name: A, value: a}]", 1),
        (env, "env: [{name: B, value: b}, {name: A, value: a}]", 1),
    ] {
        let trace =
            play("{name: n1}", &[&format!("{{apply: [{}]}}", with(second))], &[with(first)]);
        assert_eq!(rollouts(&trace), count, "{first} to {second}");
    }
}

#[test]
fn an_unchanged_manifest_starts_no_rollout_in_a_snapshot() {
    let live = workload("Deployment", "web", "", "dnsPolicy: ClusterFirst, securityContext: {}")
        .replace("{cpu: 1}", "{cpu: 1000m}");
    let text = format!(
        "apiVersion: stuckpod/v1\nkind: Scenario\nnow: '2026-03-01T14:05:00Z'\n\
         snapshot: [{{kind: Node, metadata: {{name: n1}}}}, {live}]\nsteps: [{{apply: [{}]}}]",
        workload("Deployment", "web", "", "")
    );
    assert_eq!(rollouts(&try_play(&text).unwrap()), 0);
}

#[test]
fn two_restarts_at_one_time_are_two_rollouts() {
    let step = "{at: 0, run: kubectl rollout restart deploy/web}";
    assert_eq!(
        rollouts(&play("{name: n1}", &[step, step], &[workload("Deployment", "web", "", "")])),
        2
    );
}

#[test]
fn a_deployments_counts_go_on_after_its_rollout() {
    let trace = play("{name: n1}", &["power-off n1"], &[workload("Deployment", "web", "", "")]);
    let progress = trace.state(trace.end()).cluster.deployments[0].status.progress.unwrap();
    assert_eq!((progress.ready, progress.available), (0, 0));
}

#[test]
fn a_daemon_sets_pod_that_is_leaving_a_closed_node_counts_as_unavailable() {
    let steps = ["kubectl taint node n1 leaving:NoSchedule", "kubectl rollout restart ds/agent"];
    let trace = play("{name: n1}, {name: n2}", &steps, &[workload("DaemonSet", "agent", "", "")]);
    assert_eq!(pods_at(&trace, Time::seconds(1)), "agent-a Terminating n1, agent-b Running n2");
}

#[test]
fn a_label_does_not_move_a_machine_to_its_disks_zone() {
    let relabel = "kubectl label node n2 topology.kubernetes.io/zone=a --overwrite";
    let db = workload("StatefulSet", "db", &with_claims(""), "");
    let trace =
        play("{name: n1, zone: a}, {name: n2, zone: b}", &["kubectl drain n1", relabel], &[db]);
    assert_eq!(pods(&trace), "db-0 ContainerCreating n2");
    assert!(trace.any(What::AttachOutOfZone).is_some() && trace.any(What::Attached).is_none());
}

#[test]
fn no_volume_is_made_for_a_claim_with_a_selector() {
    let claim = claim("data", "selector: {matchLabels: {a: b}}");
    let web = workload(
        "Deployment",
        "web",
        "",
        "volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]",
    );
    let trace = play("{name: n1}", &[], &[claim, web]);
    assert_eq!(pods(&trace), "web-a Pending");
    assert_has(&trace.events.last().unwrap().message, &["claim Selector is not supported"]);
}

#[test]
fn pod_level_resources_count_only_where_their_gate_is_on() {
    let web = workload("Deployment", "web", "", "resources: {requests: {cpu: 16}}");
    let text = file("{name: n1}", &[], &[web]);
    let older = text.replacen("nodes:", "kubernetes: '1.33'\nnodes:", 1);
    assert_eq!(
        [text, older].map(|it| pods(&try_play(&it).unwrap())),
        ["web-a Pending", "web-a Running n1"]
    );
}

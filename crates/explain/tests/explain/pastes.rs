//! What is said of each thing that people paste: its kinds, what is over, and the commands.

use explain::outline::{self, Block};
use explain::{Command, Input, Messages, Source};
use serde_json::json;

/// Returns the kinds in the input's order, as in `(unbound-pvc) ~mount-timeout attach-failed`.
/// What is over is in brackets, and a mere effect has a tilde.
pub fn kinds(text: &str) -> String {
    let mut kinds = Vec::new();
    for reason in Messages::read(text).reasons {
        let kind = json!(reason.kind);
        let name = kind.as_str().unwrap();
        kinds.push(match (reason.past, reason.follows) {
            (true, _) => format!("({name})"),
            (false, true) => format!("~{name}"),
            (false, false) => name.into(),
        });
    }
    kinds.join(" ")
}

/// Returns everything that a reader is told.
pub fn words(text: &str) -> String {
    json!(outline::messages(&Messages::read(text))).to_string()
}

pub fn check(cases: &[(&str, &str)]) {
    let wrong = cases.iter().map(|(text, wanted)| (kinds(text), wanted, text));
    let wrong: Vec<_> = wrong.filter(|(got, wanted, _)| got != *wanted).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

pub fn pod(node: &str, middle: &str, events: &str) -> String {
    format!(
        "Name:  api-1\nNamespace:  billing\nNode:  {node}\n{middle}\nVolumes:  <none>\nEvents:\n{events}\n"
    )
}

pub fn container(state: &str) -> String {
    format!("Status:  Running\nContainers:\n  server:\n    Image:  api:2\n    {state}")
}

#[test]
#[expect(clippy::too_many_lines, reason = "it is one flat table")]
fn an_events_reason_decides_and_its_words_refine() {
    let cases = [
        (
            "ProvisioningFailed",
            "rpc error: VolumeLimitExceeded: Maximum number of volumes allowed (10) exceeded",
            "provisioning-quota",
        ),
        (
            "ProvisioningFailed",
            "storageclass.storage.k8s.io \"fast\" not found",
            "storage-class-not-found",
        ),
        (
            "ProvisioningFailed",
            "api error UnauthorizedOperation: You may not",
            "provisioning-denied",
        ),
        ("ProvisioningFailed", "the moon is full", "provisioning-failed"),
        (
            "VolumeMismatch",
            "Cannot bind to requested volume \"a\": storageClassName does not match",
            "volume-mismatch",
        ),
        (
            "ClaimLost",
            "Bound claim has lost its PersistentVolume. Data on the volume is lost!",
            "pvc-lost",
        ),
        (
            "FailedScheduling",
            "running PreBind plugin \"VolumeBinding\": binding volumes: context deadline exceeded",
            "volume-binding-timeout",
        ),
        (
            "FailedScheduling",
            "0/2 nodes are available: persistentvolumeclaim \"a\" is being deleted. not found",
            "pvc-being-deleted",
        ),
        (
            "FailedScheduling",
            "0/2 nodes are available: 2 node(s) did not have enough free storage.",
            "not-enough-storage",
        ),
        (
            "FailedScheduling",
            "0/2 nodes are available: waiting for ephemeral volume controller to create the persistentvolumeclaim \"a-b\".",
            "ephemeral-claim",
        ),
        (
            "FailedAttachVolume",
            "failed to publish volume: max number of attachments per server reached",
            "attach-limit-exceeded",
        ),
        (
            "FailedAttachVolume",
            "The maximum number of data disks allowed to be attached to a VM of this size is 4.",
            "attach-limit-exceeded",
        ),
        (
            "FailedAttachVolume",
            "Maximum hyperdisk-ml disks count should be less than or equal to [8]",
            "attach-limit-exceeded",
        ),
        (
            "FailedAttachVolume",
            "The disk resource 'disks/a' is already being used by 'instances/b'",
            "volume-in-use",
        ),
        (
            "FailedAttachVolume",
            "failed to attach disk: \"The resource 'volume' is in use.\"",
            "volume-in-use",
        ),
        (
            "FailedAttachVolume",
            "InvalidVolume.ZoneMismatch: The volume is not in the same availability zone",
            "attach-wrong-zone",
        ),
        ("FailedAttachVolume", "the moon is full", "attach-failed"),
        (
            "FailedMount",
            "Multi-Attach error for volume \"a\" Volume is already exclusively attached",
            "multi-attach",
        ),
        (
            "FailedMount",
            "MountVolume.MountDevice failed for volume \"a\" : rbd image p/i is still being used",
            "volume-in-use",
        ),
        (
            "FailedMount",
            "MountVolume.SetUp failed for volume \"conf\" : configmap \"conf\" not found",
            "config-not-found",
        ),
        (
            "FailedMount",
            "MountVolume.SetUp failed for volume \"tls-secret\" : failed to sync secret cache",
            "kubelet-cache",
        ),
        (
            "FailedMount",
            "driver name a.b not found in the list of registered CSI drivers",
            "driver-not-registered",
        ),
        (
            "FailedMount",
            "bad option; you might need a /sbin/mount.<type> helper program.",
            "mount-helper-missing",
        ),
        ("FailedMount", "mount.nfs: Connection timed out", "share-unreachable"),
        ("FailedMount", "/dev/sdb already mounted or mount point busy.", "device-busy"),
        (
            "FailedMount",
            "Unable to attach or mount volumes: error processing PVC a/b: PVC is not bound",
            "unbound-pvc",
        ),
        ("VolumePermissionChangeInProgress", "processed 9000 files.", "ownership-change"),
        (
            "FailedCreatePodSandBox",
            "failed to allocate for range 0: no IP addresses available in range set",
            "no-pod-address",
        ),
        (
            "FailedCreatePodSandBox",
            "failed to setup network for sandbox \"1\": unauthorized",
            "pod-network",
        ),
        ("Failed", "Error: secret \"keys\" not found", "config-not-found"),
        (
            "Failed",
            "Error: container has runAsNonRoot and image will run as root",
            "container-config",
        ),
        (
            "Unhealthy",
            "Liveness probe failed: HTTP probe failed with statuscode: 500",
            "liveness-probe",
        ),
        ("Unhealthy", "Readiness probe failed: connection refused", "readiness-probe"),
        ("Evicted", "The node was low on resource: memory.", "evicted"),
        ("FailedKillPod", "error killing pod: context deadline exceeded", "kill-failed"),
        (
            "FailedCreate",
            "Error creating: pods \"a\" is forbidden: violates PodSecurity",
            "create-refused",
        ),
        (
            "FailedMount",
            "Failed to attach volume \"a\": status must be 'available'",
            "volume-in-use",
        ),
        ("FailedMount", "an operation with the given Volume ID 1 already exists", "mount-hangs"),
        ("FailedMount", "rpc error: disk: a not attached to node", "attach-pending"),
        ("FailedAttachVolume", "volume a is not ready for workloads", "volume-unhealthy"),
        ("FailedAttachVolume", "Droplet already has a pending event", "attach-busy"),
        ("FailedDraining", "pod a/b has do-not-evict annotation", "drain-blocked"),
        ("Whatever", "the moon is full", "unknown"),
    ];
    for (reason, message, kind) in cases {
        assert_eq!(
            kinds(&format!("  Warning  {reason}  3m (x2 over 9m)  someone  {message}")),
            kind,
            "{message}"
        );
    }
}

#[test]
fn only_kubernetes_own_messages_are_reasons() {
    let script = container(
        "Args:\n      echo Warning Cache is cold; sleep 5\n    State:  Running\n    Ready:  True",
    );
    let log = "2026-03-01 10:00:00 ERROR connection refused\nWarning Disk almost full\n{\"level\":\"error\",\"msg\":\"timeout\"}";
    check(&[
        (&pod("n1/10.0.0.1", &script, ""), "unknown"),
        (log, "unknown"),
        (
            "MountVolume.SetUp failed for volume \"a\" : exit status 32\n\nUnable to attach or mount volumes: unmounted volumes=[a]",
            "mount-failed ~mount-timeout",
        ),
        (
            "failed to provision volume with StorageClass \"a\": VolumeLimitExceeded",
            "provisioning-quota",
        ),
    ]);
    assert!(words(log).contains("not an application's log"));
    assert!(words(&pod("n1/10.0.0.1", &script, "")).contains("Nothing in this text is stuck"));
}

#[test]
fn events_are_weighed_against_each_other() {
    let refused = |age| {
        format!(
            "Warning FailedScheduling {age} default-scheduler 0/1 nodes are available: 1 Too many pods.\n"
        )
    };
    let scheduled =
        |age| format!("Normal Scheduled {age} default-scheduler Successfully assigned a/b to n1\n");
    let held = |age| {
        format!(
            "Warning FailedAttachVolume {age} x Multi-Attach error for volume \"v\" Volume is already used by pod(s) c\n"
        )
    };
    let attached = |volume| {
        format!(
            "Normal SuccessfulAttachVolume 1m x AttachVolume.Attach succeeded for volume \"{volume}\"\n"
        )
    };
    let unbound = "Warning FailedScheduling 9m x 0/1 nodes are available: pod has unbound immediate PersistentVolumeClaims.\n";
    let fails =
        "Warning FailedAttachVolume 1m x AttachVolume.Attach failed for volume \"v\" : no\n";
    let lost = "Warning NodeNotReady 9m node-controller Node is not ready\n";
    let listed = "9m Warning FailedMount pod/db-0 MountVolume.SetUp failed for volume \"a\" : no\n\
        9m Warning FailedMount pod/db-1 MountVolume.SetUp failed for volume \"a\" : no\n\
        2m Normal Scheduled pod/db-0 Successfully assigned a/db-0 to n1";
    check(&[
        (&(refused("2m") + unbound), "too-many-pods (unbound-pvc)"),
        (&(scheduled("5m") + &refused("5m")), "(too-many-pods)"),
        (
            &(scheduled("<unknown>") + &refused("<unknown>") + &held("3m")),
            "(too-many-pods) multi-attach",
        ),
        // The two components round their times differently.
        (&(scheduled("48s") + &held("49s")), "multi-attach"),
        (&(held("8m") + &attached("v")), "(multi-attach)"),
        (&(held("8m") + &attached("other")), "multi-attach"),
        (&(held("8m") + fails), "(multi-attach) attach-failed"),
        (&format!("{lost}Normal Started 1m kubelet Started container a"), "(node-not-ready)"),
        (listed, "(mount-failed) mount-failed"),
    ]);
    assert!(words(&(held("8m") + &attached("v"))).contains("Its warnings are over"));
}

#[test]
fn events_are_weighed_against_the_status() {
    let crash = "Warning BackOff 1m kubelet Back-off restarting failed container";
    let probe = "Warning Unhealthy 5m kubelet Readiness probe failed: no";
    let killed = container(
        "State:  Waiting\n      Reason:  CrashLoopBackOff\n    Last State:  Terminated\n      Reason:  OOMKilled\n      Exit Code:  137",
    );
    let flat: Vec<_> = killed.lines().map(str::trim).collect();
    let refusal = "Status:  Pending\nConditions:\n  Type  Status\n  PodScheduled  False";
    let silent =
        "Status:  Terminating (lasts 2h)\nConditions:\n  Ready  False\n  ContainersReady  True";
    check(&[
        (&pod("n1/", &killed, crash), "oom-killed ~crash-loop"),
        (&flat[3..].join("\n"), "oom-killed"),
        (&pod("n1/", &container("State:  Running\n    Ready:  True"), probe), "(readiness-probe)"),
        (&pod("n1/", &container("State:  Running\n    Ready:  False"), probe), "readiness-probe"),
        (
            &pod("n1/", &container("State:  Waiting\n      Reason:  ContainerCreating"), ""),
            "container-creating",
        ),
        (
            &pod(
                "n1/",
                "Status:  Failed\nReason:  Evicted\nMessage:  Usage of EmptyDir volume \"a\" exceeds the limit",
                "",
            ),
            "evicted",
        ),
        (&pod("n1/", silent, probe), "not-ready terminating (readiness-probe)"),
        (&pod("<none>", refusal, "  <none>"), "events-missing"),
        ("Name:  a\nNode:  <none>\nStatus:  Pending\nContainers:", "events-missing"),
    ]);
    assert!(
        words(&pod("<none>", refusal, ""))
            .contains("kubectl get pod/api-1 --namespace=billing -o yaml")
    );
}

#[test]
#[expect(clippy::too_many_lines, reason = "it is one flat table")]
fn claims_nodes_tables_objects_and_drains_are_read() {
    let claim = |status, events| {
        format!(
            "Name: data\nNamespace: a\nStorageClass: gp3\nStatus: {status}\nUsed By: db-0\nEvents:\n{events}"
        )
    };
    let asked = "Normal ExternalProvisioning 5s (x9 over 2m) persistentvolume-controller Waiting for a volume to be created\n";
    let failed = format!(
        "{asked}Warning ProvisioningFailed 1m ebs.csi.aws.com_x failed to provision volume: no"
    );
    let node = |rest| format!("Name: n1\nRoles: <none>\n{rest}\n");
    let times = "Sun, 01 Mar 2026 14:00:00 +0000   Sun, 01 Mar 2026 14:01:00 +0000";
    let budget = "error when evicting pods/\"a\" -n \"b\" (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget.\n";
    let refusals = "error: unable to drain node \"n1\" due to error: [cannot delete DaemonSet-managed Pods (use --ignore-daemonsets to ignore): a/b, cannot delete Pods with local storage (use --delete-emptydir-data to override): a/c], continuing command...\n";
    check(&[
        (&claim("Pending", asked), "no-provisioner"),
        (&claim("Pending", &failed), "provisioning-failed"),
        (&claim("Bound", &failed), "(provisioning-failed)"),
        (
            &claim("Pending", "Normal WaitForFirstConsumer 5s x waiting for first consumer"),
            "waits-for-consumer",
        ),
        (&claim("Terminating (lasts 3h)", ""), "pvc-being-deleted"),
        (
            &node(format!(
                "  Ready  Unknown  {times}  NodeStatusUnknown  Kubelet stopped posting node status."
            )),
            "node-not-ready",
        ),
        (
            &node(format!(
                "  DiskPressure  True  {times}  KubeletHasDiskPressure  kubelet has disk pressure"
            )),
            "node-pressure",
        ),
        (
            &node("Unschedulable: true\nAllocated resources:\n  cpu  3900m (97%)  0 (0%)".into()),
            "node-unschedulable node-full",
        ),
        (
            "NAME READY STATUS RESTARTS AGE\na 1/1 Running 0 1d\nb 0/1 Pending 0 1m\nc 0/1 Init:CrashLoopBackOff 4 (9s ago) 3m",
            "pending crash-loop",
        ),
        ("a 0/1 Pending 0 0s\na 0/1 ContainerCreating 0 1s\na 1/1 Running 0 5s", "unknown"),
        (
            "n1 NotReady <none> 9d v1.34.1\nb a 1/1 Terminating 0 9d 10.0.0.1 n1 <none> <none>",
            "node-not-ready ~terminating",
        ),
        ("NAME STATUS VOLUME CAPACITY\ndata Pending gp3 <unset> 5m", "unbound-pvc"),
        ("csi-1 ebs.csi.aws.com pv-1 n1 false 9m", "attach-pending"),
        (
            "NAME MIN AVAILABLE MAX UNAVAILABLE ALLOWED DISRUPTIONS AGE\nweb 1 N/A 0 9d",
            "disruption-budget",
        ),
        (
            "$ kubectl get pod a -o yaml\nkind: Pod\nmetadata: {name: a, deletionTimestamp: '2026-03-01T14:00:00Z', finalizers: [x/y]}\nstatus: {phase: Failed}",
            "finalizer",
        ),
        (
            "kind: VolumeAttachment\nmetadata: {name: a}\nstatus: {attached: true, detachError: {message: no such VM}}",
            "detach-failed",
        ),
        (&format!("evicting pod b/a\n{budget}"), "disruption-budget"),
        (
            &format!("evicting pod b/a\n{budget}evicting pod b/a\npod/a evicted\nnode/n1 drained"),
            "(disruption-budget)",
        ),
        ("node/n1 cordoned\nevicting pod b/a\nevicting pod b/c\npod/c evicted", "drain-waits"),
        (refusals, "drain-refused drain-refused"),
        ("a 1/1 Running 0 9d\n2m Warning NodeNotReady pod/a Node is not ready", "(node-not-ready)"),
        ("n1 Ready,SchedulingDisabled control-plane 9d v1.34.1", "unknown"),
        ("Name: a\n...\nStatus: Bound\n  Normal Provisioning 9s x busy", "unknown"),
        ("kind: A\n  status:\n    attachError:\n      message: no\n", "attach-failed"),
        (
            "MountVolume.SetUp failed\nOutput: x.\nmount: need a mount.<type> helper program",
            "mount-helper-missing",
        ),
        (
            "kind: Pod\n...\n  deletionTimestamp: 2026-03-01T14:00:00Z\n  finalizers:\n ...",
            "finalizer",
        ),
        (
            "  terminated:\n    reason: OOMKilled\nwaiting:\n  reason: CrashLoopBackOff",
            "oom-killed",
        ),
    ]);
}

#[test]
fn the_preemption_clause_is_read() {
    let told = |clause| {
        words(&format!("0/1 nodes are available: 1 Insufficient cpu. preemption: {clause}"))
    };
    for clause in [
        "not eligible due to a terminating pod on the nominated node.",
        "found a potential placement for pod on node a, preempting 1 victims",
    ] {
        assert!(
            told(clause).contains("Room is being made") && !told(clause).contains("Add a Node")
        );
    }
    let never = told("not eligible due to preemptionPolicy=Never.");
    assert!(never.contains("was not tried") && !never.contains("would not help"));
}

#[test]
fn advice_fits_the_pod() {
    let refused = |owner: &str, reasons: &str| {
        let event = format!("Warning FailedScheduling 1m x 0/3 nodes are available: {reasons}.");
        words(&pod("<none>", &format!("Controlled By:  {owner}/a"), &event))
    };
    let pinned = refused(
        "DaemonSet",
        "1 Insufficient cpu, 2 node(s) didn't match Pod's node affinity/selector",
    );
    assert!(
        pinned.contains("pinned to one Node")
            && !pinned.contains("typo")
            && !pinned.contains("Add a Node")
    );
    for key in [
        "ToBeDeletedByClusterAutoscaler",
        "karpenter.sh/disrupted",
        "node.cloudprovider.kubernetes.io/uninitialized",
        "node.cilium.io/agent-not-ready",
    ] {
        let told = refused("ReplicaSet", &format!("3 node(s) had untolerated taint {{{key}: x}}"));
        assert!(told.contains("Never tolerate") && !told.contains("add a toleration"), "{key}");
    }
    let zone = refused("ReplicaSet", "3 node(s) had volume node affinity conflict");
    assert!(zone.contains("?story=wrong-zone&step=3"));
    assert!(
        refused("ReplicaSet", "pod has unbound immediate PersistentVolumeClaims")
            .contains("?story=unbound-claim&step=1")
    );
    let lost = words(&pod(
        "n1/",
        "Controlled By:  StatefulSet/a",
        "Warning NodeNotReady 1m x Node is not ready",
    ));
    assert!(lost.contains("&workload=statefulset") && lost.contains("kubectl taint node n1 "));
}

#[test]
fn commands_have_the_pastes_names_and_never_the_wrong_node() {
    let held = "Warning FailedAttachVolume 1m x Multi-Attach error for volume \"pv-1\" Volume is already used by pod(s) b";
    let alone = words(&pod("healthy/", "", held));
    assert!(alone.contains("kubectl taint node LOST_NODE ") && alone.contains("Put your own"));
    let with_table = words(&pod("healthy/", "", &format!("{held}\ncsi-9 a.b pv-1 old true 9d")));
    assert!(
        with_table.contains("kubectl taint node old ")
            && with_table.contains("volumeattachment/csi-9")
    );
    let crash = "Warning BackOff 1m kubelet Back-off restarting failed container proxy in pod api-1_billing(1)";
    assert!(
        words(crash)
            .contains("kubectl logs pod/api-1 --namespace=billing --container=proxy --previous")
    );
    assert!(!words("Name:  $(id)\nNode:  <none>\nStatus:  Pending\n").contains("pod/'"));
}

fn commands(blocks: &[Block]) -> Vec<String> {
    let of = |block: &Block| match block {
        Block::Command(command) => vec![command.clone()],
        Block::Fixes(_, fixes) => fixes.iter().filter_map(|fix| fix.command.clone()).collect(),
        Block::Card(_, inner) => commands(inner),
        _ => Vec::new(),
    };
    blocks.iter().flat_map(of).collect()
}

/// `scripts/conformance commands --record` makes the recording.
#[test]
fn what_it_asks_for_it_can_read_without_asking_again() {
    let outputs = testing::recorded::lines("outputs.jsonl.gz");
    let asked = Command::ALL.iter().filter(|it| {
        it.only_looks() && !it.template().contains("logs") && !it.template().contains('>')
    });
    for command in asked {
        let real = outputs.iter().find(|real| real["template"] == command.template());
        let real = real.unwrap_or_else(|| panic!("{} is not recorded", command.template()));
        let source = Source { name: "it".into(), text: real["output"].as_str().unwrap().into() };
        if let Input::Messages(read) = Input::read(vec![source], false).unwrap() {
            let blocks = outline::messages(&read);
            assert!(!json!(blocks).to_string().contains("that Stuckpod"), "{}", real["name"]);
            assert!(
                !commands(&blocks).iter().any(|next| real["name"] == **next),
                "{}",
                real["name"]
            );
        }
    }
}

#[test]
fn a_restart_ends_no_warning_that_keeps_recurring() {
    let state = |restarts| {
        container(&format!(
            "State:  Running\n    Last State:  Terminated\n      Reason:  Completed\n      \
             Exit Code:  0\n    Ready:  True\n    Restart Count:  {restarts}"
        ))
    };
    let events = |age| {
        format!(
            "  Warning  Unhealthy  {age} (x9 over 3h)  kubelet  Liveness probe failed: timeout\n  \
             Normal  Started  {age} (x4 over 3h)  kubelet  Started container server"
        )
    };
    check(&[
        (&pod("n1", &state(3), &events("2s")), "liveness-probe"),
        (&pod("n1", &state(1), &events("2s")), "(liveness-probe)"),
        (&pod("n1", &state(3), &events("40m")), "(liveness-probe)"),
    ]);
}

#[test]
fn the_out_of_service_taint_is_never_said_to_go_by_itself() {
    let taint = "node.kubernetes.io/out-of-service";
    let refusal =
        format!("0/1 nodes are available: 1 node(s) had untolerated taint {{{taint}: x}}.");
    let node =
        format!("Name:  n1\nRoles:  <none>\nTaints:  {taint}=x:NoExecute\nUnschedulable:  false\n");
    for (text, name) in [(refusal, "LOST_NODE"), (node, "n1")] {
        let words = words(&text);
        assert!(words.contains(&format!("kubectl taint node {name} {taint}")), "{words}");
        assert!(words.contains("Once the Node is Ready again") && !words.contains("by itself"));
    }
}

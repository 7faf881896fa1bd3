//! node-1 falls silent at time zero, with the Pod and its disk on it.

use model::cluster::{Name, OUT_OF_SERVICE, Time, Toleration, UNREACHABLE};
use model::sim::{HEARTBEAT, Scenario, Trace, What, simulate};

use super::STORY;
use super::incident::on_node_1;
use crate::handover::{Handover, OLD_POD};
use crate::objects::{BUILT_AT, ZONE_B, run};
use crate::settings::{
    ATTACH_REQUIRED, ATTACH_TAKES, Choices, DETACH_TAKES, FORCE_DETACH, KUBERNETES, Typed,
};
use crate::web_app::{self, ACCESS, Access, NODE_2, PREFER, WorkloadKind};
use crate::{Milestones, Setting, Settings, milestones};

pub const ATTACHMENTS_COMMAND: &str = "kubectl get volumeattachments";
pub const TAINT_COMMAND: &str =
    "kubectl taint node node-1 node.kubernetes.io/out-of-service=nodeshutdown:NoExecute";

#[derive(Clone, Copy, PartialEq)]
pub enum Loss {
    Network,
    Power,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Failure {
    Node,
    /// Both Nodes of the Pod's zone fail, while a third in another zone stays up.
    Zone,
    Cluster,
}

const WORKLOADS: Choices<WorkloadKind, 2> = Choices::new([
    (web_app::ROLLING, "deployment", "Deployment"),
    (WorkloadKind::StatefulSet, "statefulset", "StatefulSet"),
]);
const LOSSES: Choices<Loss, 2> =
    Choices::new([(Loss::Network, "network", "Network"), (Loss::Power, "power", "Power")]);
const FAILURES: Choices<Failure, 3> = Choices::new([
    (Failure::Node, "node", "One Node"),
    (Failure::Zone, "zone", "Its whole zone"),
    (Failure::Cluster, "cluster", "Every Node"),
]);

pub const WORKLOAD: Typed<WorkloadKind> =
    Typed::choice("workload", "Workload", &WORKLOADS, "deployment");
const TOLERATION: Typed<Option<Time>> = Typed::time_or_never("toleration", "Toleration", "300");
pub const FORCE_DELETE_AT: Typed<Option<Time>> =
    Typed::time_or_never("force-delete-at", "Force delete at", "420");
pub const TAINT_AT: Typed<Option<Time>> =
    Typed::time_or_never("taint-at", "Out-of-service taint at", "never");
pub const LOST: Typed<Loss> = Typed::choice("lost", "node-1 has lost its", &LOSSES, "network");
pub const NODE_DELETE_AT: Typed<Option<Time>> =
    Typed::time_or_never("node-delete-at", "Delete the Node at", "never");
const RECOVER_AT: Typed<Option<Time>> =
    Typed::time_or_never("recover-at", "node-1 is back at", "never");
const TOLERATES_TAINT: Typed<bool> =
    Typed::flag("tolerates-taint", "Pod tolerates out-of-service", "false");
pub const FAIL: Typed<Failure> = Typed::choice("fail", "What fails", &FAILURES, "node");

pub const SETTINGS: &[Setting] = &[
    WORKLOAD.setting,
    TOLERATION.setting,
    FORCE_DELETE_AT.setting,
    TAINT_AT.setting,
    LOST.setting,
    NODE_DELETE_AT.setting,
    RECOVER_AT.setting,
    FORCE_DETACH.setting,
    ACCESS.setting,
    TOLERATES_TAINT.setting,
    FAIL.setting,
    PREFER.setting,
    KUBERNETES.setting,
    ATTACH_REQUIRED.setting,
    ATTACH_TAKES.setting,
    DETACH_TAKES.setting,
];

/// Returns the same failure, with nobody acting on it.
pub fn left_alone(settings: &Settings) -> Settings {
    settings
        .with(FORCE_DELETE_AT, None)
        .with(TAINT_AT, None)
        .with(NODE_DELETE_AT, None)
        .with(RECOVER_AT, None)
}

/// Returns settings in which someone taints node-1 while it is only cut off.
fn tainted_too_soon(settings: &Settings) -> Settings {
    settings
        .with(LOST, Loss::Network)
        .with(TAINT_AT, Some(Time::seconds(60)))
        .with(TOLERATES_TAINT, false)
        .with(FAIL, Failure::Node)
        .with(ATTACH_REQUIRED, true)
}

pub fn disk_taken_from_writer(settings: &Settings) -> Scenario {
    scenario(&tainted_too_soon(settings).with(ACCESS, Access::ReadWriteOnce))
}

/// Only a Deployment starts a second Pod beside the first, and only a quick attach is in time.
pub fn two_writers(settings: &Settings) -> Scenario {
    let settings = tainted_too_soon(settings)
        .with(ACCESS, Access::ReadWriteMany)
        .with(ATTACH_TAKES, STORY.defaults().get(ATTACH_TAKES))
        .with(WORKLOAD, web_app::ROLLING)
        .with(PREFER, NODE_2);
    scenario(&settings)
}

pub fn force_delete_command(pod: &str) -> String {
    format!("kubectl delete pod {pod} --force --grace-period=0")
}

pub fn scenario(settings: &Settings) -> Scenario {
    let unforced = with_force_delete(settings, None);
    let Some(time) = settings.get(FORCE_DELETE_AT) else { return unforced };
    // By then the Pod may have gone, and a StatefulSet may have given its name to another.
    let trace = simulate(&unforced);
    let just_before = trace.at(time - Time(1));
    match trace.state(just_before).cluster.pod(OLD_POD) {
        Some(pod) => with_force_delete(settings, Some((time, pod.name))),
        None => unforced,
    }
}

fn with_force_delete(settings: &Settings, force_delete: Option<(Time, Name)>) -> Scenario {
    let mut template = web_app::template(settings);
    template.tolerations = vec![Toleration::no_execute(UNREACHABLE, settings.get(TOLERATION))];
    if settings.get(TOLERATES_TAINT) {
        template.tolerations.push(Toleration::no_execute(OUT_OF_SERVICE, None));
    }
    let mut scenario = web_app::scenario(settings, settings.get(WORKLOAD), template);

    let accident = match settings.get(LOST) {
        Loss::Network => "cut-off",
        Loss::Power => "power-off",
    };
    let nodes = if settings.get(FAIL) == Failure::Node { "node-1" } else { "node-1 node-2" };
    scenario.at(Time::ZERO, run(&format!("{accident} {nodes}")));
    if settings.get(FAIL) == Failure::Zone {
        scenario.at(BUILT_AT + HEARTBEAT, web_app::add_node("node-3", ZONE_B));
    }
    if let Some((time, pod)) = force_delete {
        scenario.at(time, run(&force_delete_command(&pod)));
    }
    let responses = [
        (TAINT_AT, TAINT_COMMAND),
        (NODE_DELETE_AT, "kubectl delete node node-1"),
        (RECOVER_AT, "bring-back node-1"),
    ];
    for (setting, command) in responses {
        if let Some(time) = settings.get(setting) {
            scenario.at(time, run(command));
        }
    }
    scenario
}

pub fn milestones(trace: &Trace) -> Milestones {
    let mut all = milestones::of(&[
        ("node-not-ready", on_node_1(trace, What::NodeNotReady)),
        ("unreachable-taint", on_node_1(trace, What::TaintedUnreachable)),
    ]);
    all.extend(Handover::of(trace).milestones());
    all
}

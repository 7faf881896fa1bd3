//! node-1 falls silent at time zero, with the Pod and its disk on it.

use crate::settings::{
    ATTACH_REQUIRED, ATTACH_TAKES, Choices, DETACH_TAKES, FORCE_DETACH, KUBERNETES, Typed,
};
use crate::web_app::{self, ACCESS, Handover, NODE_1, NODE_2, OLD_POD, PREFER, WorkloadKind};
use crate::{Milestones, Setting, Settings};
use model::cluster::{OUT_OF_SERVICE, Time, Toleration, UNREACHABLE};
use model::sim::{Action, Key, PodRef, Scenario, Trace, What};

#[derive(Clone, Copy, PartialEq)]
pub enum Loss {
    Network,
    Power,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Failure {
    Node,
    /// Both Nodes of the Pod's zone, while a third in another zone stays up.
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
const NODE_DELETE_AT: Typed<Option<Time>> =
    Typed::time_or_never("node-delete-at", "Delete the Node at", "never");
const RECOVER_AT: Typed<Option<Time>> =
    Typed::time_or_never("recover-at", "node-1 is back at", "never");
pub const TOLERATES_TAINT: Typed<bool> =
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

/// The same failure, with nobody acting on it.
pub fn left_alone(settings: &Settings) -> Settings {
    settings
        .with(FORCE_DELETE_AT, None)
        .with(TAINT_AT, None)
        .with(NODE_DELETE_AT, None)
        .with(RECOVER_AT, None)
}

pub fn scenario(settings: &Settings) -> Scenario {
    let mut template = web_app::template(settings);
    template.tolerations = vec![Toleration::no_execute(UNREACHABLE, settings.get(TOLERATION))];
    if settings.get(TOLERATES_TAINT) {
        template.tolerations.push(Toleration::no_execute(OUT_OF_SERVICE, None));
    }
    let mut scenario = web_app::scenario(settings, settings.get(WORKLOAD), template);

    let fail = match settings.get(LOST) {
        Loss::Network => Action::CutOff,
        Loss::Power => Action::PowerOff,
    };
    scenario.at(Time::ZERO, fail(NODE_1.into()));
    if settings.get(FAIL) != Failure::Node {
        scenario.at(Time::ZERO, fail(NODE_2.into()));
    }
    if settings.get(FAIL) == Failure::Zone {
        scenario.at(Time::seconds(-590), web_app::add_node("node-3", "zone-b"));
    }
    for (setting, action) in [
        (FORCE_DELETE_AT, Action::ForceDeletePod(PodRef::Uid(OLD_POD))),
        (TAINT_AT, Action::TaintOutOfService(NODE_1.into())),
        (NODE_DELETE_AT, Action::DeleteNode(NODE_1.into())),
        (RECOVER_AT, Action::BringBack(NODE_1.into())),
    ] {
        if let Some(time) = settings.get(setting) {
            scenario.at(time, action);
        }
    }
    scenario
}

pub fn milestones(trace: &Trace) -> Milestones {
    let first = |what| trace.first(&[what], Key::Node(NODE_1));
    let mut all = crate::milestones(&[
        ("node-not-ready", first(What::NodeNotReady)),
        ("unreachable-taint", first(What::TaintedUnreachable)),
    ]);
    all.extend(Handover::of(trace).milestones());
    all
}

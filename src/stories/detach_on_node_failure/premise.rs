//! node-1 falls silent at time zero, with the Pod and its disk on it.

use crate::cluster::{OUT_OF_SERVICE, Time, Toleration, UNREACHABLE};
use crate::sim::*;
use crate::stories::web_app::{self, ACCESS, Handover, NODE_1, NODE_2, OLD_POD, PREFER};
use crate::stories::*;

const SETTINGS: &[Setting] = &[
    Setting::new(
        "workload",
        "Workload",
        Kind::Choice(&["deployment", "statefulset"]),
        "deployment",
    ),
    Setting::new("toleration", "Toleration", TIME_OR_NEVER, "300"),
    Setting::new("force-delete-at", "Force delete at", TIME_OR_NEVER, "420"),
    Setting::new("taint-at", "Out-of-service taint at", TIME_OR_NEVER, "never"),
    Setting::new("lost", "node-1 has lost its", Kind::Choice(&["network", "power"]), "network"),
    Setting::new("node-delete-at", "Delete the Node at", TIME_OR_NEVER, "never"),
    Setting::new("recover-at", "node-1 is back at", TIME_OR_NEVER, "never"),
    Setting::new("force-detach", "Force detach", Kind::Choice(&["on", "off"]), "on"),
    ACCESS,
    Setting::new("tolerates-taint", "Pod tolerates out-of-service", FLAG, "false"),
    Setting::new("fail", "What fails", Kind::Choice(&["node", "zone", "cluster"]), "node"),
    PREFER,
    KUBERNETES,
    ATTACH_REQUIRED,
    ATTACH_TAKES,
    DETACH_TAKES,
];

pub static PREMISE: Premise =
    Premise::new("detach-on-node-failure", SETTINGS, scenario, milestones);

fn scenario(settings: &Settings) -> Scenario {
    let mut template = web_app::template(settings);
    template.tolerations = vec![Toleration::no_execute(UNREACHABLE, settings.time("toleration"))];
    if settings.text("tolerates-taint") == "true" {
        template.tolerations.push(Toleration::no_execute(OUT_OF_SERVICE, None));
    }
    let kind = match settings.text("workload") {
        "statefulset" => WorkloadKind::StatefulSet,
        _ => web_app::ROLLING,
    };
    let mut scenario = web_app::scenario(settings, kind, template);

    let fail = if settings.text("lost") == "power" { Action::PowerOff } else { Action::CutOff };
    scenario.at(Time::ZERO, fail(NODE_1.into()));
    if settings.text("fail") != "node" {
        scenario.at(Time::ZERO, fail(NODE_2.into()));
    }
    if settings.text("fail") == "zone" {
        scenario.at(Time::seconds(-590), web_app::add_node("node-3", "zone-b"));
    }
    for (setting, action) in [
        ("force-delete-at", Action::ForceDeletePod(PodRef::Uid(OLD_POD))),
        ("taint-at", Action::TaintOutOfService(NODE_1.into())),
        ("node-delete-at", Action::DeleteNode(NODE_1.into())),
        ("recover-at", Action::BringBack(NODE_1.into())),
    ] {
        if let Some(time) = settings.time(setting) {
            scenario.at(time, action);
        }
    }
    scenario
}

fn milestones(trace: &Trace) -> Milestones {
    let first = |what| trace.first(&[what], Key::Node(NODE_1));
    let mut all = crate::stories::milestones(&[
        ("node-not-ready", first(What::NodeNotReady)),
        ("unreachable-taint", first(What::TaintedUnreachable)),
    ]);
    all.extend(Handover::of(trace).milestones());
    all
}

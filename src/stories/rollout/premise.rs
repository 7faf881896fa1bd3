//! A Deployment of one Pod and one disk, whose template changes at time zero.

use std::rc::Rc;

use crate::cluster::{Name, Time};
use crate::sim::*;
use crate::stories::web_app::{self, ACCESS, Handover, NODE_1, NODE_2, PREFER, WORKLOAD};
use crate::stories::*;

const SETTINGS: &[Setting] = &[
    Setting::new(
        "strategy",
        "Strategy",
        Kind::Choice(&["rolling-update", "recreate"]),
        "rolling-update",
    ),
    PREFER,
    ACCESS,
    Setting::new("full-nodes", "Every slot is taken", FLAG, "false"),
    KUBERNETES,
    Setting::new("max-unavailable", "maxUnavailable", count(0, 1), "0"),
    ATTACH_REQUIRED,
    ATTACH_TAKES,
    DETACH_TAKES,
];

pub static PREMISE: Premise = Premise::new("rollout", SETTINGS, scenario, milestones);

fn scenario(settings: &Settings) -> Scenario {
    let strategy = match settings.text("strategy") {
        "recreate" => Strategy::Recreate,
        _ => Strategy::RollingUpdate { max_unavailable: settings.count("max-unavailable") },
    };
    let mut scenario = web_app::scenario(
        settings,
        WorkloadKind::Deployment(strategy),
        web_app::template(settings),
    );
    if settings.text("full-nodes") == "true" {
        let at = Time::seconds(-300);
        for number in 1..2 * MachineType::default().max_volumes {
            let name: Name = format!("db-{number}").into();
            let spec = Rc::new(web_app::pod_spec(
                300,
                1536,
                web_app::create_volumes(&mut scenario, at, &name, 1),
            ));
            let node = if number.is_multiple_of(2) { NODE_1 } else { NODE_2 };
            scenario.at(at, Action::CreatePod { name, spec, node: Some(node.into()) });
        }
    }
    scenario.at(Time::ZERO, Action::Rollout(WORKLOAD.into()));
    scenario
}

fn milestones(trace: &Trace) -> Milestones {
    let exceeded = trace.any(What::ProgressDeadlineExceeded);
    let mut all = Handover::of(trace).milestones();
    all.extend(crate::stories::milestones(&[("progress-deadline-exceeded", exceeded)]));
    all
}

//! A Deployment of one Pod and one disk, whose template changes at time zero.

use std::rc::Rc;

use model::cluster::{Name, Strategy, Time};
use model::sim::{MachineType, Scenario, Trace, What};

use crate::objects::run;
use crate::settings::{ATTACH_REQUIRED, ATTACH_TAKES, Choices, DETACH_TAKES, KUBERNETES, Typed};
use crate::web_app::{self, ACCESS, Handover, NODE_1, NODE_2, PREFER, WorkloadKind};
use crate::{Milestones, Setting, Settings};

pub const SET_IMAGE: &str = "kubectl set image deployment/web web=web:2";

#[derive(Clone, Copy, PartialEq)]
pub enum Update {
    Rolling,
    Recreate,
}

const UPDATES: Choices<Update, 2> = Choices::new([
    (Update::Rolling, "rolling-update", "RollingUpdate"),
    (Update::Recreate, "recreate", "Recreate"),
]);

pub const STRATEGY: Typed<Update> =
    Typed::choice("strategy", "Strategy", &UPDATES, "rolling-update");
pub const FULL_NODES: Typed<bool> = Typed::flag("full-nodes", "Every slot is taken", "false");
pub const MAX_UNAVAILABLE: Typed<u32> =
    Typed::count("max-unavailable", "maxUnavailable", 0..=1, "0");

pub const SETTINGS: &[Setting] = &[
    STRATEGY.setting,
    PREFER.setting,
    ACCESS.setting,
    FULL_NODES.setting,
    KUBERNETES.setting,
    MAX_UNAVAILABLE.setting,
    ATTACH_REQUIRED.setting,
    ATTACH_TAKES.setting,
    DETACH_TAKES.setting,
];

pub fn scenario(settings: &Settings) -> Scenario {
    let strategy = match settings.get(STRATEGY) {
        Update::Recreate => Strategy::Recreate,
        Update::Rolling => web_app::rolling_update(settings.get(MAX_UNAVAILABLE)),
    };
    let mut scenario = web_app::scenario(
        settings,
        WorkloadKind::Deployment(strategy),
        web_app::template(settings),
    );
    if settings.get(FULL_NODES) {
        let at = Time::seconds(-300);
        for number in 1..2 * MachineType::default().max_volumes {
            let name: Name = format!("db-{number}").into();
            let spec = Rc::new(web_app::pod_spec(
                300,
                1536,
                web_app::create_volumes(&mut scenario, at, &name, 1),
            ));
            let node = if number.is_multiple_of(2) { NODE_1 } else { NODE_2 };
            scenario.at(at, web_app::bare_pod(name, spec, Some(node.into())));
        }
    }
    scenario.at(Time::ZERO, run(SET_IMAGE));
    scenario
}

pub fn milestones(trace: &Trace) -> Milestones {
    let exceeded = trace.any(What::ProgressDeadlineExceeded);
    let mut all = Handover::of(trace).milestones();
    all.extend(crate::milestones(&[("progress-deadline-exceeded", exceeded)]));
    all
}

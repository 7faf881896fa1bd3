//! Every Node is healthy, so why does the update hang?

use super::web_app::{self, ACCESS, Handover, PREFER, WORKLOAD};
use super::*;
use crate::sim::{Action, Key, Strategy, What, WorkloadKind};

pub static PREMISE: Premise = Premise {
    id: "rollout",
    settings: &[
        Setting::new(
            "strategy",
            "Strategy",
            Kind::Choice(&["rolling-update", "recreate"]),
            "rolling-update",
        ),
        Setting::new(
            "max-unavailable",
            "maxUnavailable",
            Kind::Count { min: 0, max: 1, words: &[] },
            "0",
        ),
        PREFER,
        ACCESS,
        KUBERNETES,
        ATTACH_REQUIRED,
        ATTACH_TAKES,
        DETACH_TAKES,
    ],
    scenario,
    milestones,
};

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
    scenario.at(Time::ZERO, Action::Rollout(WORKLOAD.into()));
    scenario
}

fn milestones(trace: &Trace) -> Milestones {
    let exceeded = trace.first(&[What::ProgressDeadlineExceeded], Key::Any);
    let mut all = Handover::of(trace).milestones();
    all.extend(super::milestones(&[("progress-deadline-exceeded", exceeded)]));
    all
}

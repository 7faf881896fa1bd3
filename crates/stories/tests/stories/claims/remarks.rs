//! A remark's claim is the name of its setting.

use model::cluster::{Time, ZONE};
use model::sim::{DRIVER, Trace};

use super::detach_on_node_failure::was_healthy;
use super::{Case, pod};

/// A command that fails is recorded, but it is no effect.
fn effects(trace: &Trace) -> Vec<String> {
    let changes = trace.changes.iter().filter(|change| change.about.command.is_none());
    let changes = changes.map(|it| format!("{} {:?} {:?}", it.at.time, it.what, it.about));
    changes.chain(trace.events.iter().map(|it| format!("{} {}", it.at.time, it.message))).collect()
}

pub fn holds(case: &Case) -> bool {
    let setting = case.story.settings.iter().find(|setting| setting.name == case.claim).unwrap();
    let before = case.trace.state(case.trace.at(Time::seconds(-1)));
    let asked = case.settings.count(case.claim) as usize;
    let changes_nothing = |other| {
        let without = case.run_with(&[(case.claim, other)]);
        effects(&without) == effects(case.trace)
    };
    let only = |count: usize| {
        case.says(format!("only {count}"))
            || (count == 0 && (case.says("none") || case.says("no Pod")))
    };
    match case.claim {
        "force-delete-at" | "taint-at" if case.says("does nothing") => changes_nothing("never"),
        _ if case.says("does nothing") => changes_nothing(setting.default),
        "max-unavailable" => changes_nothing("0"),
        "default-class" => case.run_with(&[(case.claim, "false")]).events == case.trace.events,
        "load" => {
            let volumes = before.cluster.volumes.len();
            volumes < asked && only(volumes)
        }
        "interfaces" => {
            let added = before.machine("node-1").unwrap().interfaces as usize - 1;
            added < asked && only(added)
        }
        "delete-at" => {
            let deleted =
                before.cluster.pods.iter().filter(|old| case.pod(&old.name).is_none()).count();
            deleted < case.settings.times("delete-at").count() && only(deleted)
        }
        "refresh" => {
            let believed = before.cluster.volume_limit("node-1", DRIVER).unwrap();
            case.says(format!("{} to {believed}", case.settings.count("reported")))
        }
        "prefer" => {
            let home = pod(case.last(), "web-b").unwrap().node_name.unwrap();
            let verdicts = &case.trace.attempts.last().unwrap().decision.verdicts;
            case.says(home)
                && verdicts
                    .iter()
                    .all(|verdict| verdict.refused.is_none() == (verdict.node == home))
        }
        "force-delete-at" => was_healthy(case),
        "fail" => {
            let spare = case.cluster.nodes.get("node-3").unwrap();
            spare.ready
                && before.cluster.pods[0].spec.node_selector.get(ZONE) != spare.labels.get(ZONE)
        }
        other => panic!("no check for {other}"),
    }
}

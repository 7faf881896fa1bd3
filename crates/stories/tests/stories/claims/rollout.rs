use model::cluster::Time;
use model::sim::{Key, State, What};

use super::{Case, pod};

pub fn new_runs(state: &State) -> bool {
    pod(state, "web-b").is_some_and(|pod| pod.ready)
}

pub fn new_is_bound(state: &State) -> bool {
    pod(state, "web-b").is_some_and(|pod| pod.node_name.is_some())
}

pub fn holds(case: &Case) -> bool {
    let (old, new) = (case.pod("web-a"), case.pod("web-b"));
    let old_serves = old.is_some_and(|pod| pod.ready && !pod.terminating);
    let home = new.and_then(|pod| pod.node_name.as_deref()).unwrap_or_default();
    let shared = case.cluster.volumes.get("pv-web").unwrap().multi_attach;
    let holders = case.cluster.attachments.within("pv-web");
    let on = |node: &str| {
        case.cluster.attachments.iter().filter(|attachment| *attachment.node == *node).count()
    };
    let never = case.when(new_runs).is_none();
    let exceeded = case.trace.first(&[What::ProgressDeadlineExceeded], Key::Any);
    let old_stops_at = case
        .when(|state| pod(state, "web-a").is_none_or(|pod| pod.terminating))
        .map(|state| state.time);
    match case.claim {
        "one-node" => old_serves && !shared && holders.len() == 1,
        "many-nodes" => old_serves && shared,
        "unattached" => old_serves && holders.is_empty(),
        "pods-share" => !shared && old_serves && new_runs(case.state) && home == "node-1",
        "template-changed" => new.is_none() && case.cluster.nodes.iter().all(|node| node.ready),
        "old-first" => old.is_none() && new.is_some(),
        "new-first" => new.is_some() && old_stops_at == case.when(new_runs).map(|state| state.time),
        "both-at-once" => new.is_some() && old_stops_at == Some(Time::ZERO),
        "disk-ignored" => new.is_some() && home.is_empty(),
        "picked" => {
            case.says(format!("picks {home} "))
                && case
                    .trace
                    .attempts
                    .last()
                    .unwrap()
                    .decision
                    .verdicts
                    .iter()
                    .all(|v| v.refused.is_none())
        }
        "only-slot" => {
            case.says(format!("picks {home} "))
                && case
                    .trace
                    .attempts
                    .last()
                    .unwrap()
                    .decision
                    .verdicts
                    .iter()
                    .any(|v| v.refused.is_some())
        }
        "multi-attach" => {
            case.warned("Multi-Attach") && new.unwrap().status() == "ContainerCreating" && !shared
        }
        "no-conflict" => {
            case.trace.events.iter().all(|event| !event.message.contains("Multi-Attach"))
        }
        "no-deadlock" | "recreate-moves" => case.times(new_runs),
        "deadlock" | "unlucky" => never && old_stops_at.is_none() && home == "node-2",
        "deadline-passes" => {
            exceeded.is_some_and(|change| change.at.time == Time::seconds(600))
                && case.says("At 10:00")
        }
        "in-time" => exceeded.is_none() && !never,
        "lucky" => home == "node-1" && case.times(new_runs),
        "recreate-stops" => old.unwrap().terminating && new.is_none(),
        "price" => {
            let lenient = case.run_with(&[
                ("strategy", "rolling-update"),
                ("max-unavailable", "1"),
                ("prefer", "node-2"),
                ("access", "rwo"),
                ("attach-required", "true"),
                ("full-nodes", "false"),
            ]);
            let done = lenient.states.iter().find(|state| new_runs(state)).unwrap();
            old_stops_at == Some(Time::ZERO) && case.says(format!("takes {}.", done.time.spoken()))
        }
        "all-slots-taken" => {
            old.unwrap().terminating && new.is_none() && (on("node-1"), on("node-2")) == (8, 8)
        }
        "own-leftover" => {
            old.is_none()
                && holders.len() == 1
                && case.warned("2 node(s) exceed max volume count")
                && case.times(new_is_bound)
                && case.times(new_runs)
                && case.when(new_is_bound).unwrap().cluster.attachments.within("pv-web").is_empty()
        }
        "bound-when-full" => {
            case.times(new_is_bound) && on(home) == 8 && case.trace.config.version.name == "1.31"
        }
        other => panic!("no check for {other}"),
    }
}

use model::cluster::{Pod, Time};
use model::sim::{Condition, DRIVER, State};

use super::detach_on_node_failure::{outage, serving};
use super::{Case, attach_limits, drain, pod, rollout, unbound_claim, wrong_ceiling, wrong_zone};

pub fn holds(case: &Case) -> bool {
    let runs: fn(&State) -> bool = match case.story.id {
        "detach-on-node-failure" => return after_a_failure(case),
        "drain" => return after_the_drains(case),
        "rollout" => rollout::new_runs,
        _ => wrong_ceiling::web_runs,
    };
    match case.when(runs) {
        Some(state) => case.text == format!("Running after {}.", state.time) && runs(case.last()),
        None => case.says("Never: ") && reason_holds(case),
    }
}

fn after_the_drains(case: &Case) -> bool {
    match (drain::drained(case.trace, "node-1"), drain::drained(case.trace, "node-2")) {
        (Some(first), Some(second)) => {
            case.text == format!("Both Nodes drained after {}.", first.max(second))
        }
        _ => case.says("Never: ") && reason_holds(case),
    }
}

fn after_a_failure(case: &Case) -> bool {
    let trace = case.trace;
    match outage(trace) {
        Some((down, until)) if down == until => case.text == format!("Running after {until}."),
        Some((down, until)) => {
            case.says(format!("Down for {down} in all")) && case.says(format!("until {until}."))
        }
        None => {
            let served = trace
                .states
                .windows(2)
                .any(|pair| pair[1].time > pair[0].time.max(Time::ZERO) && serving(&pair[0]));
            case.says(if served { "for a while" } else { "Never: " }) && reason_holds(case)
        }
    }
}

/// Whether the reason that the words give for an endless wait is true of the run's end.
pub fn reason_holds(case: &Case) -> bool {
    let last = case.last();
    let cluster = &last.cluster;
    let mut live = cluster.pods.iter().filter(|pod| !pod.terminating && !pod.is_finished());
    let waiting: Option<&Pod> = live.rfind(|pod| pod.name.starts_with("web")).map(|pod| &**pod);
    let machine = waiting.and_then(|pod| last.machine(pod.node_name.as_ref()?));
    let is_pending = waiting.is_some_and(|pod| pod.node_name.is_none());
    let held_on_node_1 = cluster.attachments.get_in("pv-web", "node-1").is_some();
    let mut nodes = cluster.nodes.iter();
    match case.text.rsplit_once(": ").unwrap().1.trim_end_matches('.') {
        "every Node fails a filter" => is_pending && case.warned("0/4 nodes are available"),
        "no Node is left with enough free slots" if case.story.id == "attach-limits" => {
            is_pending && !nodes.any(|node| attach_limits::fits(case, last, &node.name))
        }
        "no Node is left with enough free slots" => {
            is_pending
                && nodes.all(|node| {
                    let held =
                        cluster.attachments.iter().filter(|held| held.node == node.name).count();
                    held + waiting.unwrap().spec.claims.len()
                        > cluster.volume_limit(&node.name, DRIVER).unwrap() as usize
                })
        }
        "the Pod is bound to a machine with too few slots" => machine.is_some_and(|machine| {
            attach_limits::used(last, &machine.name).len() as u32 > machine.capacity().unwrap()
        }),
        "each Pod waits for the other" => {
            pod(last, "web-a").is_some_and(|old| old.ready && !old.terminating)
                && held_on_node_1
                && waiting.unwrap().is_on("node-2")
        }
        "the old Pod keeps the name that a new one needs" => {
            waiting.is_none() && pod(last, "web-0").is_some()
        }
        "no Node in its zone can take the new Pod" => {
            let mut in_zone =
                nodes.filter(|node| node.labels.includes(&waiting.unwrap().spec.node_selector));
            is_pending && in_zone.all(|node| !node.taints.is_empty())
        }
        "nothing is left that would free the disk" => {
            held_on_node_1
                && waiting.unwrap().is_on("node-2")
                && machine.unwrap().condition == Condition::Up
        }
        "nothing evicts the Pod from its silent Node" => {
            machine.is_some_and(|machine| machine.condition != Condition::Up)
        }
        "the budget lets no Pod move" => {
            drain::serving(last) == 3 && drain::drained(case.trace, "node-1").is_none()
        }
        "no Node in its disk's zone can take it" => wrong_zone::is_shut_out(last),
        other => unbound_claim::reason_holds(last, other)
            .unwrap_or_else(|| panic!("no check for {other}")),
    }
}

//! A title is held to the run and the moment with which its step opens.

use model::cluster::{CPU, OUT_OF_SERVICE, Time};
use model::sim::{Condition, DRIVER, Key, State, Wait, What};

use super::attach_limits::{held, used};
use super::detach_on_node_failure::{
    OLD, disk, force_detach_clock, gone, is, marked, node, old, on_node_2, outage, tainted,
    was_healthy,
};
use super::rollout::{new_is_bound, new_runs};
use super::wrong_ceiling::web_runs;
use super::{Case, drain, pod, unbound_claim, wrong_zone};

/// These name a topic and assert nothing of the run, or head runs that no setting can change.
const TOPICS: &[&str] = &[
    "Filter",
    "Requests count, not use",
    "When no Node passes",
    "Three more ways to wait",
    "Where the ceiling comes from",
    "What you can change",
    "What a machine really has",
    "What the scheduler believes",
    "A safer number",
    "Three ways to keep it true",
    "One Node, not one Pod",
    "Stop the old Pod first",
    "On full Nodes",
];

pub fn holds(case: &Case) -> bool {
    let checks = [
        unbound_claim::title_holds,
        wrong_zone::title_holds,
        drain::title_holds,
        scheduling,
        attach_limits,
        wrong_ceiling,
        rollout,
        node_failure,
    ];
    TOPICS.contains(&case.claim)
        || checks
            .iter()
            .find_map(|check| check(case))
            .unwrap_or_else(|| panic!("no check for {}", case.claim))
}

fn is_bound(state: &State) -> bool {
    state.cluster.pods.iter().any(|pod| pod.name.starts_with("web") && pod.node_name.is_some())
}

fn scheduling(case: &Case) -> Option<bool> {
    let mut verdicts = case.trace.attempts.iter().flat_map(|attempt| &attempt.decision.verdicts);
    let is_scored = verdicts.any(|verdict| !verdict.scores.is_empty());
    Some(match case.claim {
        "A Pod with no Node" => !is_bound(case.state),
        "Score" => is_scored,
        "Nothing to score" => !is_scored,
        "Bind" => case.ever(is_bound),
        "Nothing to bind" => !case.ever(is_bound),
        _ => return None,
    })
}

fn attach_limits(case: &Case) -> Option<bool> {
    let loaded = case.trace.state(case.trace.at(Time::seconds(-2)));
    let volumes = loaded.cluster.volumes.len() as u32;
    let slots: u32 = loaded.machines.iter().map(|machine| machine.kind.max_volumes).sum();
    let claims = pod(case.last(), "web-0").map_or(0, |pod| pod.spec.claims.len());
    let deleted = case.when(|state| state.cluster.pods.iter().any(|pod| pod.terminating));
    // Whether the first Pod to be deleted takes its slot with it.
    let frees_at_once = || {
        let pod = deleted.unwrap().cluster.pods.iter().find(|pod| pod.terminating).unwrap();
        let went = |pair: &&[State]| {
            pair[0].cluster.pod(pod.uid).is_some() && pair[1].cluster.pod(pod.uid).is_none()
        };
        let (pair, node) =
            (case.trace.states.windows(2).find(went).unwrap(), pod.node_name.unwrap());
        held(case, &pair[1], &node) < held(case, &pair[0], &node)
    };
    Some(match case.claim {
        "The slots fill up" => volumes == slots,
        "Some slots are taken" => 0 < volumes && volumes < slots,
        "Every slot is free" => volumes == 0,
        "One more Pod" => case.cluster.pods.len() > 1,
        "The first Pod" => case.cluster.pods.len() == 1,
        "The filter counts" => claims > 0,
        "No claim to count" => claims == 0,
        "Room to spare" => case.cluster.nodes.iter().all(|node| {
            let pods = case.cluster.pods.iter().filter(|pod| pod.is_on(&node.name));
            pods.map(|pod| pod.spec.requests.get(CPU)).sum::<i64>() * 2 <= node.allocatable.get(CPU)
        }),
        "A detach frees a slot" => !frees_at_once(),
        "A deletion frees a slot" => frees_at_once(),
        "No Pod is deleted" => deleted.is_none(),
        _ => return None,
    })
}

fn wrong_ceiling(case: &Case) -> Option<bool> {
    let overfull = |state: &State| {
        state.machines.iter().any(|machine| {
            let wanted = used(state, &machine.name).len() as u32;
            machine.capacity().is_some_and(|capacity| wanted > capacity)
        })
    };
    let fails = |state: &State| state.cluster.attachments.iter().any(|a| a.attach_error.is_some());
    let is_right = |state: &State| {
        state.cluster.volume_limit("node-1", DRIVER) == state.machines[0].capacity()
    };
    Some(match case.claim {
        "Bound past the hardware" => case.ever(overfull),
        "Bound within the hardware" => case.ever(is_bound) && !case.ever(overfull),
        "Refused up front" | "Nothing to attach" => !case.ever(is_bound),
        "The attach fails" => case.ever(fails),
        "Every attach works" => case.ever(web_runs) && !case.ever(fails),
        "Right once, wrong later" => is_right(case.state) && !is_right(case.last()),
        "Right once, and still right" => is_right(case.state) && is_right(case.last()),
        _ => return None,
    })
}

fn rollout(case: &Case) -> Option<bool> {
    let overlap = |state: &State| pod(state, "web-a").is_some() && pod(state, "web-b").is_some();
    Some(match case.claim {
        "The new Pod comes first" => case.ever(overlap),
        "The old Pod goes first" => !case.ever(overlap),
        "The scheduler picks a Node" => case.ever(new_is_bound),
        "Each waits for the other" | "Nothing ends it" => {
            overlap(case.last()) && !case.ever(new_runs)
        }
        "No deadlock this time" | "It ends by itself" => {
            new_runs(case.last()) && !overlap(case.last())
        }
        _ => return None,
    })
}

fn node_failure(case: &Case) -> Option<bool> {
    let toleration = case.trace.clock(Wait::Toleration, Key::Pod(OLD));
    let six_minutes = force_detach_clock(case);
    let marked_at = case.when(marked);
    let forced = || {
        marked_at.is_some_and(|state| {
            gone(state) && case.settings.times("force-delete-at").any(|at| at == state.time)
        })
    };
    // Terminating once all have acted, with neither the kubelet nor PodGC about to end that.
    let is_stalled =
        case.trace.states.iter().filter(|state| state.time >= Time::ZERO).any(|state| {
            let state = case.trace.state(case.trace.at(state.time));
            old(state).is_some_and(|pod| pod.terminating)
                && !is(state, Condition::Up)
                && node(state).is_some()
                && !tainted(state, OUT_OF_SERVICE)
        });
    let down = |trace| outage(trace).map(|(down, _)| down);
    let recovers = || down(case.trace).is_some();
    let gains = || down(case.main).is_none_or(|before| down(case.trace) < Some(before));
    Some(match case.claim {
        "A Node goes silent" => {
            case.trace.changes.iter().any(|change| What::FAILURES.contains(&change.what))
        }
        "Doubt holds the disk" => {
            disk(case.state, "node-1").is_some() && !node(case.state).unwrap().ready
        }
        "Doubt, but no disk to hold" => disk(case.state, "node-1").is_none(),
        "The toleration runs out" => marked_at
            .is_some_and(|state| toleration.and_then(|clock| clock.deadline) == Some(state.time)),
        "The Pod is not evicted" | "No Pod is Terminating" => marked_at.is_none(),
        "You force delete the Pod" => forced(),
        "You force delete a healthy Pod" => forced() && was_healthy(case),
        "PodGC removes the Pod" => {
            marked_at.is_some_and(|state| gone(state) && node(state).is_none())
        }
        "Your taint evicts the Pod" => {
            marked_at.is_some_and(|state| tainted(state, OUT_OF_SERVICE))
        }
        "Stuck, with no timer" => is_stalled,
        "Not stuck Terminating" => !is_stalled && gone(case.last()),
        "The six-minute clock" => six_minutes
            .is_some_and(|clock| clock.deadline == Some(clock.started.time + Time::seconds(360))),
        "No need to wait six minutes" => {
            six_minutes.is_some_and(|clock| !clock.ran_out() && clock.stopped.is_some())
        }
        "Force detach is off" => case.settings.text("force-detach") == "off",
        "No six-minute clock" => six_minutes.is_none(),
        "The disk moves" => {
            recovers() && case.ever(|state| on_node_2(state) && disk(state, "node-1").is_none())
        }
        "The disk can be shared" => {
            recovers() && case.ever(on_node_2) && case.cluster.volumes[0].multi_attach
        }
        "The disk need not move" => recovers() && !case.ever(on_node_2),
        "The outage never ends" | "The short cut fails" => !recovers(),
        "The short cut" => recovers() && gains(),
        "The short cut gains nothing" => recovers() && !gains(),
        _ => return None,
    })
}

use model::cluster::{OUT_OF_SERVICE, Time};
use model::sim::{Condition, Key, Wait, What};

use super::states::{
    OLD, disk, force_detach_clock, gone, is, is_exclusive, is_in_the_way, marked, node, old,
    on_node_2, outage, tainted, was_healthy,
};
use crate::case::Case;

/// Returns whether the old Pod was ever Terminating once all had acted, with neither the kubelet
/// nor PodGC about to end that.
fn is_stalled(case: &Case) -> bool {
    case.ever(|state| {
        let settled = case.trace.state(case.trace.at(state.time));
        old(settled).is_some_and(|pod| pod.terminating)
            && !is(settled, Condition::Up)
            && node(settled).is_some()
            && !tainted(settled, OUT_OF_SERVICE)
    })
}

pub fn title_holds(case: &Case) -> bool {
    let toleration = case.trace.clock(Wait::Toleration, Key::Pod(OLD));
    let six_minutes = force_detach_clock(case);
    let marked_at = case.when(marked);
    let forced = || {
        marked_at.is_some_and(|state| {
            gone(state) && case.settings.times("force-delete-at").any(|at| at == state.time)
        })
    };
    let down = |trace| outage(trace).map(|(down, _)| down);
    let recovers = || down(case.trace).is_some();
    let gains = || down(case.main).is_none_or(|before| down(case.trace) < Some(before));
    match case.claim {
        "A Node goes silent" => {
            case.trace.changes.iter().any(|change| What::FAILURES.contains(&change.what))
        }
        "Doubt holds the disk" => {
            disk(case.state, "node-1").is_some()
                && !node(case.state).unwrap().ready
                && is_exclusive(case)
        }
        "Doubt, but the disk is shared" => {
            disk(case.state, "node-1").is_some() && case.cluster.volumes[0].multi_attach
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
        "Stuck, with no deadline" => is_stalled(case) && is_in_the_way(case),
        "Nothing waits for the old Pod" => is_stalled(case) && !is_in_the_way(case),
        "Not stuck Terminating" => !is_stalled(case) && gone(case.last()),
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
        other => panic!("no check for {other}"),
    }
}

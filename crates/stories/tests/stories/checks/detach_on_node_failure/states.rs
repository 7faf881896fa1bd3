//! What a state or a run of this story shows.

use model::cluster::{Effect, Node, Pod, Time, Uid, VolumeAttachment};
use model::sim::{Clock, Condition, Key, State, Trace, Wait};

use crate::case::Case;

pub const OLD: Uid = Uid(1);

pub fn old(state: &State) -> Option<&Pod> {
    state.cluster.pod(OLD).map(|pod| &**pod)
}

pub fn marked(state: &State) -> bool {
    old(state).is_none_or(|pod| pod.terminating)
}

pub fn gone(state: &State) -> bool {
    old(state).is_none()
}

pub fn node(state: &State) -> Option<&Node> {
    state.cluster.nodes.get("node-1").map(|node| &**node)
}

pub fn not_ready(state: &State) -> bool {
    node(state).is_some_and(|node| !node.ready)
}

pub fn tainted(state: &State, key: &str) -> bool {
    node(state).is_some_and(|node| {
        node.taints.iter().any(|taint| *taint.key == *key && taint.effect == Effect::NoExecute)
    })
}

pub fn disk<'a>(state: &'a State, node: &str) -> Option<&'a VolumeAttachment> {
    state.cluster.attachments.get_in("pv-web", node).map(|attachment| &**attachment)
}

pub fn detaching(state: &State) -> bool {
    disk(state, "node-1").is_some_and(|attachment| attachment.detaching)
}

pub fn on_node_2(state: &State) -> bool {
    disk(state, "node-2").is_some_and(|attachment| attachment.attached)
}

pub fn is(state: &State, condition: Condition) -> bool {
    state.machine("node-1").unwrap().condition == condition
}

pub fn writing(state: &State) -> bool {
    state.machine("node-1").unwrap().pods.iter().any(|local| local.running)
}

pub fn new_pod_runs(state: &State) -> bool {
    state.cluster.pods.iter().any(|pod| pod.uid != OLD && pod.ready)
}

pub fn serving(state: &State) -> bool {
    let reachable = |pod: &Pod| {
        state.machine(pod.node_name.as_ref().unwrap()).unwrap().condition == Condition::Up
    };
    state.cluster.pods.iter().any(|pod| pod.ready && !pod.terminating && reachable(pod))
}

/// Returns the whole time without a serving Pod, and when that last ended.
pub fn outage(trace: &Trace) -> Option<(Time, Time)> {
    if !serving(trace.states.last()?) {
        return None;
    }
    let mut total = Time::ZERO;
    let mut end = Time::ZERO;
    for [state, next] in trace.states.array_windows() {
        if state.time >= Time::ZERO && next.time > state.time && !serving(state) {
            total = total + (next.time - state.time);
            end = next.time;
        }
    }
    Some((total, end))
}

/// Returns whether the old Pod still served in the last state that has it.
pub fn was_healthy(case: &Case) -> bool {
    case.trace.states.iter().rfind(|state| !gone(state)).is_some_and(serving)
}

/// Returns the last such clock to start on node-1 before its disk begins to detach.
pub fn force_detach_clock<'a>(case: &Case<'a>) -> Option<&'a Clock> {
    let attached = case.trace.states.iter().take_while(|state| !detaching(state)).count();
    let on_node_1 =
        case.trace.clocks.iter().filter(|clock| clock.about.concerns(Key::Node("node-1")));
    on_node_1.rev().find(|clock| clock.wait == Wait::ForceDetach && clock.started.state < attached)
}

/// Returns whether the disk must leave node-1 before another Node can use it.
pub fn is_exclusive(case: &Case) -> bool {
    !case.cluster.volumes[0].multi_attach && disk(case.state_at(-1), "node-1").is_some()
}

/// Returns whether a successor needs the old Pod to give up its disk or its name.
pub fn is_in_the_way(case: &Case) -> bool {
    is_exclusive(case) || !case.cluster.stateful_sets.is_empty()
}

/// Returns whether a Pod that has a healthy Node starts as soon as an attach allows.
pub fn successor_needs_only_an_attach(case: &Case) -> bool {
    let mut successors = case.last().cluster.pods.iter().filter(|pod| pod.uid != OLD);
    let has_place = case.settings.text("fail") == "node";
    let attach_takes = case.trace.config.attach_takes;
    !has_place
        || successors
            .any(|pod| pod.started_at.is_some_and(|at| at <= pod.created_at + attach_takes))
}

use model::cluster::{
    Containers, Effect, Node, OUT_OF_SERVICE, Pod, Time, UNREACHABLE, Uid, VolumeAttachment, ZONE,
};
use model::sim::{Clock, Condition, Key, State, Trace, Wait};

use super::Case;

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

fn not_ready(state: &State) -> bool {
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

fn detaching(state: &State) -> bool {
    disk(state, "node-1").is_some_and(|attachment| attachment.detaching)
}

pub fn on_node_2(state: &State) -> bool {
    disk(state, "node-2").is_some_and(|attachment| attachment.attached)
}

pub fn is(state: &State, condition: Condition) -> bool {
    state.machine("node-1").unwrap().condition == condition
}

fn writing(state: &State) -> bool {
    state.machine("node-1").unwrap().pods.iter().any(|local| local.running)
}

fn new_pod_runs(state: &State) -> bool {
    state.cluster.pods.iter().any(|pod| pod.uid != OLD && pod.ready)
}

pub fn serving(state: &State) -> bool {
    let reachable = |pod: &Pod| {
        state.machine(pod.node_name.as_ref().unwrap()).unwrap().condition == Condition::Up
    };
    state.cluster.pods.iter().any(|pod| pod.ready && !pod.terminating && reachable(pod))
}

/// The whole time without a serving Pod, and when that last ended.
pub fn outage(trace: &Trace) -> Option<(Time, Time)> {
    let down =
        trace.states.windows(2).filter(|pair| pair[0].time >= Time::ZERO && !serving(&pair[0]));
    let lasting = down.filter(|pair| pair[1].time > pair[0].time);
    let (total, end) = lasting.fold((Time::ZERO, Time::ZERO), |(total, _), pair| {
        (total + (pair[1].time - pair[0].time), pair[1].time)
    });
    serving(trace.states.last()?).then_some((total, end))
}

/// Whether the old Pod still served in the last state that has it.
pub fn was_healthy(case: &Case) -> bool {
    case.trace.states.iter().rfind(|state| !gone(state)).is_some_and(serving)
}

/// The last to start on node-1 before its disk begins to detach.
pub fn force_detach_clock<'a>(case: &Case<'a>) -> Option<&'a Clock> {
    let attached = case.trace.states.iter().take_while(|state| !detaching(state)).count();
    let on_node_1 =
        case.trace.clocks.iter().filter(|clock| clock.about.concerns(Key::Node("node-1")));
    on_node_1.rev().find(|clock| clock.wait == Wait::ForceDetach && clock.started.state < attached)
}

pub fn holds(case: &Case) -> bool {
    waiting(case).or_else(|| ending(case)).unwrap_or_else(|| panic!("no check for {}", case.claim))
}

fn waiting(case: &Case) -> Option<bool> {
    let state = case.state;
    let toleration = case.trace.clock(Wait::Toleration, Key::Pod(OLD));
    let grace = Time::seconds(if case.settings.text("kubernetes") == "1.31" { 40 } else { 50 });
    let attached = disk(state, "node-1")
        .is_some_and(|attachment| attachment.attached && !attachment.detaching);
    let new = case.cluster.pods.iter().find(|pod| pod.uid != OLD);
    Some(match case.claim {
        "puzzle" => {
            let waiting =
                case.cluster.pods.iter().find(|pod| pod.is_on("node-2") && case.says(pod.name))?;
            !is(state, Condition::Up)
                && attached
                && !waiting.ready
                && case.says(format!("silent {} ago", case.time.spoken()))
        }
        "healthy" => serving(state) && old(state)?.is_on("node-1"),
        "not-ready" => {
            case.times(not_ready)
                && case.says(grace.spoken())
                && case.time >= grace
                && case.time <= grace + Time::seconds(5)
        }
        "back-in-grace" => {
            case.when(not_ready).is_none() && is(state, Condition::Up) && case.says(case.time)
        }
        "deleted-in-grace" => {
            // A kubelet that starts in the same second makes the object anew.
            case.when(not_ready).is_none()
                && case.times(|state| node(state).is_none_or(|node| node.created_at >= Time::ZERO))
        }
        "maybe-dead" => not_ready(state) && is(state, Condition::PoweredOff) && !writing(state),
        "maybe-alive" => not_ready(state) && is(state, Condition::CutOff) && writing(state),
        "disk-held" => not_ready(state) && attached && case.cluster.pods.len() == 1,
        "disk-unheld" => case.cluster.attachments.is_empty(),
        "torn-away" => {
            writing(state)
                && detaching(state)
                && case.says(state.machine("node-1")?.pods[0].pod.name)
        }
        "two-writers" => {
            writing(state)
                && new_pod_runs(state)
                && on_node_2(state)
                && attached
                && case.says(new?.name)
        }
        "waiting-is-safe" => not_ready(state) && !detaching(state),
        "toleration-starts" => {
            tainted(state, UNREACHABLE)
                && case.says(format!("for {}.", case.settings.times("toleration").next()?.spoken()))
        }
        "no-toleration" => {
            let ever_tainted = case.when(|state| tainted(state, UNREACHABLE));
            toleration.is_none()
                && match () {
                    () if case.says("every Node down") => {
                        case.cluster.nodes.iter().all(|node| !node.ready) && ever_tainted.is_none()
                    }
                    () if case.says("for ever") => {
                        case.settings.times("toleration").next().is_none() && ever_tainted.is_some()
                    }
                    () if case.says("never gets") => ever_tainted.is_none(),
                    () => case.when(marked).is_some_and(|marked| {
                        ever_tainted.is_none_or(|tainted| marked.time <= tainted.time)
                    }),
                }
        }
        "eviction-cancelled" => {
            case.when(marked).is_none() && is(state, Condition::Up) && !tainted(state, UNREACHABLE)
        }
        "never-evicted" | "never-terminating" => {
            case.when(marked).is_none() && case.last().cluster.pods.len() == 1
        }
        "forced-first" => {
            case.times(marked)
                && gone(state)
                && case.settings.times("force-delete-at").next() == Some(case.time)
        }
        "forced-healthy" => case.times(gone) && was_healthy(case),
        "collected-first" => case.times(marked) && gone(state) && node(state).is_none(),
        "tainted-first" => {
            case.times(marked) && case.settings.times("taint-at").next() == Some(case.time)
        }
        "evicted" => case.times(marked) && toleration?.deadline == Some(case.time),
        "name-is-taken" => {
            case.cluster.pods.len() == 1 && old(state)?.terminating && !case.warned("Multi-Attach")
        }
        "replacement" => {
            marked(state)
                && case.says(new?.name)
                && match &new?.node_name {
                    Some(home) => {
                        case.says(format!("binds it to {home}"))
                            && case.cluster.nodes.get(home)?.ready
                            && case.says("still reads Ready")
                                == (state.machine(home)?.condition != Condition::Up)
                    }
                    None => {
                        case.says("tied to zone-a, where no Node")
                            && new?.spec.node_selector.get(ZONE) == Some("zone-a")
                    }
                }
        }
        "multi-attach" => {
            case.says(format!("sits in {}", new?.status()))
                && case.warned("Multi-Attach")
                && attached
        }
        "deadlock" => {
            let pod = old(state)?;
            pod.terminating
                && pod.containers == Containers::Running
                && !is(state, Condition::Up)
                && attached == case.says("in use")
        }
        "no-deadlock" => case.times(gone),
        "no-deadline" => {
            old(case.last())?.terminating
                && case.time >= case.when(marked)?.time + Time::seconds(3600)
        }
        "no-clock-at-all" => !marked(case.last()) && case.time >= Time::seconds(3600),
        _ => return None,
    })
}

fn ending(case: &Case) -> Option<bool> {
    let state = case.state;
    let clock = force_detach_clock(case);
    let risk_is_told =
        case.says("at risk") == writing(state) && case.says("data is safe") != writing(state);
    let (detach, attach) = (case.trace.config.detach_takes, case.trace.config.attach_takes);
    Some(match case.claim {
        "never-removed" => case.when(gone).is_none(),
        "force-deleted" => {
            case.times(gone) && case.settings.times("force-delete-at").next() == Some(case.time)
        }
        "collected-orphan" => case.times(gone) && node(state).is_none(),
        "collected-tainted" => {
            case.times(gone) && not_ready(state) && tainted(state, OUT_OF_SERVICE)
        }
        "kubelet-finishes" => case.times(gone) && is(state, Condition::Up),
        "clock-two-moot" => {
            is(state, Condition::Up) && clock?.stopped?.time <= case.time + Time::seconds(2)
        }
        "force-detach-off" => {
            case.settings.text("force-detach") == "off" && clock?.deadline.is_none()
        }
        "clock-two" => {
            let clock = clock?;
            let unwanted = !case
                .trace
                .state(clock.started)
                .cluster
                .pods
                .iter()
                .any(|pod| pod.is_on("node-1") && pod.containers == Containers::Running);
            let successor = |state: &State| {
                state.cluster.pods.iter().any(|pod| pod.uid != OLD && pod.is_on("node-1"))
            };
            clock.deadline == Some(clock.started.time + Time::seconds(360))
                && unwanted
                && (case.says("At last") || (case.ever(successor) && case.says(clock.started.time)))
        }
        "no-clock-two" => {
            clock.is_none()
                && match case.when(detaching) {
                    Some(state) if case.says("taint") => tainted(state, OUT_OF_SERVICE),
                    Some(state) => case.says("kubelet") && is(state, Condition::Up),
                    None => case.says("nothing to detach") == disk(case.last(), "node-1").is_none(),
                }
        }
        "no-detach" => case.when(detaching).is_none() && disk(case.last(), "node-1").is_some(),
        "forced-by-timeout" => {
            case.times(detaching)
                && risk_is_told
                && not_ready(state)
                && clock?.deadline == Some(case.time)
        }
        "forced-with-no-node" => {
            case.times(detaching)
                && risk_is_told
                && node(state).is_none()
                && clock?.deadline? <= case.time
        }
        "forced-by-taint" => {
            case.times(detaching) && risk_is_told && tainted(state, OUT_OF_SERVICE)
        }
        "detached-safely" => case.times(detaching) && risk_is_told && !writing(state),
        "disk-moves" => {
            on_node_2(state)
                && disk(state, "node-1").is_none()
                && case.says(format!("{} to detach", detach.spoken()))
                && case.says(format!("{} to attach", attach.spoken()))
        }
        "disk-returns" => {
            case.when(on_node_2)?.machine("node-2")?.condition != Condition::Up
                && !on_node_2(state)
                && disk(state, "node-1")?.attached
        }
        "disk-shared" => case.times(on_node_2) && case.settings.text("access") == "rwx",
        "disk-stays" => {
            !case.trace.states[..=case.moment.state].iter().any(on_node_2)
                && (case.says("no attach") || disk(state, "node-1").is_some())
        }
        "running" | "running-beside-writer" => {
            let old_writes = state
                .machine("node-1")?
                .pods
                .iter()
                .any(|local| local.running && local.pod.uid == OLD)
                && (disk(state, "node-1").is_some() || case.cluster.attachments.is_empty());
            case.says(format!(" at {}.", case.time))
                && old_writes == case.says("corrupt")
                && case.cluster.pods.iter().any(|pod| {
                    pod.ready
                        && case.trace.states[case.moment.state - 1]
                            .cluster
                            .pod(pod.uid)
                            .is_some_and(|earlier| !earlier.ready)
                        && case.says(format!("{} mounts", pod.name))
                        && case.says(pod.node_name.as_ref().unwrap())
                })
        }
        "never-runs" => outage(case.trace).is_none() && super::outcomes::reason_holds(case),
        "endless-outage" => outage(case.trace).is_none(),
        "old-pod-survives" => {
            case.when(new_pod_runs).is_none()
                && old(state)?.ready
                && case.says(outage(case.trace)?.1)
        }
        "bill" => {
            let total = outage(case.trace)?.0.spoken();
            case.says(format!("outage lasted {total}."))
                || case.says(format!("outages lasted {total} in all."))
        }
        "second-run" => {
            is(state, Condition::PoweredOff) && case.times(|state| tainted(state, OUT_OF_SERVICE))
        }
        "short-cut" => {
            case.times(gone)
                && clock.is_none()
                && case.says("at once")
                    == (case.when(marked)?.time == Time::seconds(100) && !case.says("already"))
        }
        "short-cut-tolerated" => {
            case.when(marked).is_none() && case.settings.text("tolerates-taint") == "true"
        }
        "comparison" => {
            let (now, before) = (outage(case.trace)?.0, outage(case.main).map(|(down, _)| down));
            case.says("gain most") == before.is_none_or(|before| now < before)
                && match before {
                    Some(before) => case.says(format!("after {now}, against {before} ")),
                    None => case.says(format!("after {now}, where the first run stays down")),
                }
        }
        "short-cut-fails" => outage(case.trace).is_none() && super::outcomes::reason_holds(case),
        "only-when-off" => is(state, Condition::PoweredOff),
        _ => return None,
    })
}

//! `pkg/controller/podgc/gc_controller.go`.

use std::rc::Rc;

use crate::cluster::{OUT_OF_SERVICE, Phase, Pod, Time};
use crate::sim::{About, Key, Wait, What, World};

pub const SWEEP: Time = Time::seconds(20);
/// A real controller's phase depends on when it started. This one fits the recordings.
const SWEEP_PHASE: Time = Time::seconds(10);
/// How long a Node must stay missing, from the sweep that notices.
pub const QUARANTINE: Time = Time::seconds(40);

/// Whenever the sweeps fall: the quarantine, with a sweep before it and a sweep after.
pub const LONGEST_FOR_ORPHAN: Time = Time(QUARANTINE.0 + 2 * SWEEP.0);

pub fn sync(world: &mut World) {
    // All that is left of the others is a finalizer, which is not for PodGC to remove.
    for pod in world.pods_to_check().iter().filter(|pod| !(pod.grace_over && pod.is_finished())) {
        let Some(name) = &pod.node_name else { continue };
        match world.cluster.nodes.get(name) {
            None => gc_orphaned(world, pod, name),
            Some(node) if pod.terminating && !node.ready && node.has_taint(OUT_OF_SERVICE) => {
                gc_terminating(world, pod, name);
            }
            Some(_) => {}
        }
    }
}

/// The first sweep that can see what happened at this time. One at the very same time cannot.
fn sweep_after(time: Time) -> Time {
    (time + Time(1)).next_tick(SWEEP, SWEEP_PHASE)
}

fn gc_orphaned(world: &mut World, pod: &Rc<Pod>, node: &str) {
    let cause = world.latest(&[What::NodeDeleted], Key::Node(node));
    let deleted =
        cause.map_or(world.trace.states[0].time, |index| world.trace.changes[index].at.time);
    let missing_since = deleted.max(pod.created_at);
    if world.wait_until(Wait::PodGc, &About::pod(pod), sweep_after(missing_since) + QUARANTINE) {
        world.finish_pod(pod, Phase::Failed, cause);
    }
}

fn gc_terminating(world: &mut World, pod: &Rc<Pod>, node: &str) {
    if world.wait(Wait::PodGc, &About::pod(pod), Some(sweep_after(world.now))) {
        world.finish_pod(
            pod,
            Phase::Failed,
            world.latest(&[What::TaintedOutOfService], Key::Node(node)),
        );
    }
}

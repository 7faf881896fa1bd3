//! `pkg/controller/tainteviction/taint_eviction.go`.

use std::rc::Rc;

use crate::cluster::{Effect, Node, OUT_OF_SERVICE, Pod, Taint, Time};
use crate::sim::{About, Key, Wait, What, World};

/// Ten years: past the end of any run, and far from overflowing a `Time`.
const LONGEST_TIMER_SECONDS: i64 = 3650 * 86_400;

pub fn sync(world: &mut World) {
    for pod in world.pods_to_check().iter().filter(|pod| !pod.terminating) {
        let Some(node) = &pod.node_name else { continue };
        let about = About::pod(pod);
        let was_waiting = world.is_waiting(Wait::Toleration, &about);
        let evicts = match world.cluster.nodes.get(node).map(|node| patience(pod, node)) {
            Some(Patience::None) => true,
            Some(Patience::Seconds(seconds)) => {
                let length = Time::seconds(seconds.min(LONGEST_TIMER_SECONDS) as i32);
                let taints = world.cluster.nodes.get(node).into_iter().flat_map(|it| &it.taints);
                let evicting = taints.filter(|taint| taint.effect == Effect::NoExecute);
                let tainted = evicting.filter_map(|taint| taint.added_at).min();
                let began = world.began(tainted.map(|at| at.max(pod.created_at)));
                world.wait(Wait::Toleration, &about, Some(began + length))
            }
            // Deleting the Node does not cancel a timer that is running.
            None => was_waiting && world.wait(Wait::Toleration, &about, None),
            Some(Patience::Endless) => {
                if was_waiting {
                    report(world, pod, "Cancelling deletion of");
                }
                false
            }
        };
        if evicts {
            evict(world, pod, node);
        }
    }
}

/// How long a Pod may stay under a NoExecute taint, the shortest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Patience {
    None,
    Seconds(i64),
    Endless,
}

impl Patience {
    /// The first toleration that matches counts, even if a later one is shorter.
    fn with(pod: &Pod, taint: &Taint) -> Self {
        match pod.spec.tolerations.iter().find(|toleration| toleration.tolerates(taint)) {
            Some(toleration) => {
                toleration.seconds.map_or(Self::Endless, |s| Self::Seconds(s.max(0)))
            }
            None => Self::None,
        }
    }
}

fn patience(pod: &Pod, node: &Node) -> Patience {
    let evicting = node.taints.iter().filter(|taint| taint.effect == Effect::NoExecute);
    evicting.map(|taint| Patience::with(pod, taint)).min().unwrap_or(Patience::Endless)
}

/// A plain graceful delete, so no disruption budget applies.
fn evict(world: &mut World, pod: &Rc<Pod>, node: &str) {
    let taints = world.cluster.nodes.get(node).map_or(&[][..], |node| &node.taints);
    let cause =
        match taints.iter().any(|taint| *taint.key == *OUT_OF_SERVICE && !pod.tolerates(taint)) {
            true => &[What::TaintedOutOfService][..],
            false => &[What::TaintedUnreachable, What::Tainted],
        };
    report(world, pod, "Marking for deletion");
    world.delete_pod(pod, world.latest(cause, Key::Node(node)));
}

fn report(world: &mut World, pod: &Pod, verb: &str) {
    let message = format!("{verb} Pod {}/{}", pod.namespace, pod.name);
    world.event(pod.reference(), "TaintManagerEviction", message);
}

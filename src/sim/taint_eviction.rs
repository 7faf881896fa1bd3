//! `pkg/controller/tainteviction/taint_eviction.go`.

use std::rc::Rc;

use super::*;
use crate::cluster::{Effect, Node, OUT_OF_SERVICE, Pod, Time};

pub(super) fn sync(world: &mut World) {
    // Most passes meet no taint, and need not look at every Pod.
    if !world.is_timing(Wait::Toleration)
        && world.cluster.nodes.iter().all(|node| node.taints.is_empty())
    {
        return;
    }
    for pod in world.cluster.pods.clone().iter().filter(|pod| !pod.terminating) {
        let Some(node) = &pod.node_name else { continue };
        let about = About::pod(pod);
        let was_waiting = world.is_waiting(Wait::Toleration, &about);
        let evicts = match world.cluster.nodes.get(node).map(|node| patience(pod, node)) {
            Some(Patience::None) => true,
            Some(Patience::For(length)) => world.wait_for(Wait::Toleration, &about, length),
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

enum Patience {
    None,
    For(Time),
    Endless,
}

/// Every NoExecute taint needs a toleration, and the shortest of those wins.
fn patience(pod: &Pod, node: &Node) -> Patience {
    let mut shortest = None;
    for taint in node.taints.iter().filter(|taint| taint.effect == Effect::NoExecute) {
        match pod.spec.tolerations.iter().find(|toleration| toleration.tolerates(taint)) {
            Some(toleration) => shortest = toleration.lasts.into_iter().chain(shortest).min(),
            None => return Patience::None,
        }
    }
    shortest.map_or(Patience::Endless, Patience::For)
}

/// A plain graceful delete, so no disruption budget applies.
fn evict(world: &mut World, pod: &Rc<Pod>, node: &str) {
    let taints = world.cluster.nodes.get(node).map_or(&[][..], |node| &node.taints);
    let cause =
        match taints.iter().any(|taint| *taint.key == *OUT_OF_SERVICE && !pod.tolerates(taint)) {
            true => What::TaintedOutOfService,
            false => What::TaintedUnreachable,
        };
    report(world, pod, "Marking for deletion");
    world.delete_pod(pod, world.latest(&[cause], Key::Node(node)));
}

fn report(world: &mut World, pod: &Pod, verb: &str) {
    let message = format!("{verb} Pod {NAMESPACE}/{}", pod.name);
    world.event("pod", &pod.name, "TaintManagerEviction", message);
}

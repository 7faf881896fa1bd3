//! `pkg/controller/nodelifecycle/node_lifecycle_controller.go`.

use crate::cluster::{
    Effect, Kind, NOT_READY, Node, Reference, Taint, Time, UNREACHABLE, UNSCHEDULABLE, ZONE,
};
use crate::sim::{About, Condition, Key, Wait, What, World};

const MONITOR_PERIOD: Time = Time::seconds(5);
/// When a real controller's passes fall depends on when it started. This is the middle of the
/// range in the recordings.
const MONITOR_PHASE: Time = Time::seconds(3);
/// `--node-eviction-rate` is 0.1 Nodes a second in each zone.
const TAINT_INTERVAL: Time = Time::seconds(10);
const UNHEALTHY_ZONE_PERCENT: usize = 55;

pub fn sync(world: &mut World) {
    for node in world.cluster.nodes.clone().iter() {
        monitor_node_health(world, node);
    }
}

pub fn sync_taints(world: &mut World) {
    for node in world.cluster.nodes.clone().iter() {
        sync_no_schedule_taint(world, node);
        sync_no_execute_taint(world, node);
    }
}

fn next_pass(time: Time) -> Time {
    time.next_tick(MONITOR_PERIOD, MONITOR_PHASE)
}

fn monitor_node_health(world: &mut World, node: &Node) {
    let name = &node.name;
    let Some(machine) = world.machine(name).filter(|m| m.condition != Condition::Up) else {
        return;
    };
    let deadline = next_pass(machine.last_heartbeat + world.config.version.node_grace);
    if !node.ready || !world.wait(Wait::NodeGrace, &About::node(name), Some(deadline)) {
        return;
    }
    world.update_node(name, |node| node.ready = false);
    let cause = world.latest(What::FAILURES, Key::Node(name));
    world.record(What::NodeNotReady, About::node(name), cause);
    world.event(
        Reference::global(Kind::Node, *name),
        "NodeNotReady",
        format!("Node {name} status is now: NodeNotReady"),
    );
    for pod in world.cluster.pods.clone().iter().filter(|pod| pod.ready && pod.is_on(name)) {
        world.update_pod(pod, |pod| pod.ready = false);
        world.warn(pod.reference(), "NodeNotReady", "Node is not ready".into());
    }
}

fn set_taint(world: &mut World, node: &Node, key: &str, effect: Effect, present: bool) {
    let taint = Taint { added_at: Some(world.now), ..Taint::new(key, "", effect) };
    world.update_node(&node.name, |node| {
        node.taints.retain(|other| (other.key, other.effect) != (taint.key, effect));
        node.taints.extend(present.then_some(taint));
    });
}

fn is_tainted(node: &Node, key: &str, effect: Effect) -> bool {
    node.taints.iter().any(|taint| *taint.key == *key && taint.effect == effect)
}

/// A Node of a snapshot may have said itself that it is not Ready. The model's only fall silent.
fn condition_taint(node: &Node) -> &'static str {
    if node.has_taint(NOT_READY) { NOT_READY } else { UNREACHABLE }
}

/// `doNoScheduleTaintingPass`: taints that mirror the Ready condition and a cordon.
fn sync_no_schedule_taint(world: &mut World, node: &Node) {
    for (key, wanted) in [(condition_taint(node), !node.ready), (UNSCHEDULABLE, node.unschedulable)]
    {
        if is_tainted(node, key, Effect::NoSchedule) != wanted {
            set_taint(world, node, key, Effect::NoSchedule, wanted);
        }
    }
}

fn sync_no_execute_taint(world: &mut World, node: &Node) {
    // With every Node down, the fault is more likely the control plane's own: nothing is evicted.
    let wanted = !node.ready && world.cluster.nodes.iter().any(|node| node.ready);
    if wanted == is_tainted(node, condition_taint(node), Effect::NoExecute)
        || (wanted && in_partial_disruption(world, node))
    {
        return;
    }
    let about = About::node(&node.name);
    let limited_until =
        last_taint_in_zone(world, node).filter(|_| wanted).map(|at| at + TAINT_INTERVAL);
    let next_seen = world
        .latest(&[What::NodeNotReady], Key::Node(&node.name))
        .filter(|_| wanted && world.config.version.taints_a_pass_later)
        .map(|index| world.trace.changes[index].at.time + MONITOR_PERIOD);
    let due = next_pass(limited_until.max(next_seen).map_or(world.now, |at| at.max(world.now)));
    if !world.wait_until(Wait::Tainting, &about, due) {
        return;
    }
    set_taint(world, node, condition_taint(node), Effect::NoExecute, wanted);
    let cause = world.latest(&[What::NodeNotReady, What::NodeReady], Key::Node(&node.name));
    world.record(if wanted { What::TaintedUnreachable } else { What::Untainted }, about, cause);
}

/// Most of a zone is down but not all. In a zone of up to 50 Nodes, that stops the tainting.
fn in_partial_disruption(world: &World, node: &Node) -> bool {
    let zone =
        || world.cluster.nodes.iter().filter(|n| n.labels.get(ZONE) == node.labels.get(ZONE));
    let (all, down) = (zone().count(), zone().filter(|node| !node.ready).count());
    down > 2 && down < all && down * 100 >= all * UNHEALTHY_ZONE_PERCENT
}

fn last_taint_in_zone(world: &World, node: &Node) -> Option<Time> {
    let zone = world.machines.iter().filter(|machine| Some(machine.zone) == node.labels.get(ZONE));
    let taints = zone.filter_map(|m| world.latest(&[What::TaintedUnreachable], Key::Node(&m.name)));
    Some(world.trace.changes[taints.max()?].at.time)
}

//! One Pod's scheduling and binding cycles (`pkg/scheduler/schedule_one.go`, and `binder.go` of
//! the VolumeBinding plugin).

use std::rc::Rc;

use super::scheduling_queue;
use crate::cluster::{Cluster, Name, PersistentVolume, Pod, Time};
use crate::scheduler::{DEFAULT_PROFILE, Decision, Preemption, Snapshot, volume_binding};
use crate::sim::{About, Attempt, Key, Wait, What, World};

/// How often the binding cycle looks whether a Pod's claims are bound.
const BIND_POLL: Time = Time::seconds(1);

/// A Pod that holds its place on a Node in the scheduler's memory alone.
#[derive(Clone)]
pub struct Assumed {
    pod: Rc<Pod>,
    node: Name,
    since: Time,
    cause: Option<usize>,
}

/// What a trace keeps of one Pod's try on one Node, in machine words.
pub const VERDICT_WORK: usize = 32;

/// What a failure does about the Pod's nominated Node.
#[derive(Clone)]
enum Nomination {
    Clear,
    Keep,
    Preempt { node: Name, victims: Vec<Pod> },
}

fn snapshot<'a>(world: &'a World) -> Snapshot<'a> {
    let mut snapshot = Snapshot::new(&world.cluster, world.config.version);
    for Assumed { pod, node, .. } in world.queue.assumed.values() {
        if let Some((pod, index)) =
            world.cluster.current(pod).zip(world.cluster.nodes.position("", node).ok())
        {
            snapshot.nodes[index].pods.push(pod);
        }
    }
    snapshot
}

fn decide(world: &World, pod: &Pod) -> (Decision, Nomination) {
    let is_nominated = |other: &&Pod| {
        other.nominated_node.is_some() && !world.queue.assumed.contains_key(&other.uid)
    };
    let nominated: Vec<_> =
        world.cluster.pods.iter().map(|pod| &**pod).filter(is_nominated).collect();
    let snapshot = snapshot(world);
    let mut decision = snapshot.schedule_beside(&DEFAULT_PROFILE, pod, &nominated);
    if decision.outcome.is_ok() {
        return (decision, Nomination::Keep);
    }
    let nomination = match snapshot.preempt(&DEFAULT_PROFILE, pod, &nominated, &mut decision) {
        Preemption::Impossible => Nomination::Clear,
        Preemption::UnderWay => Nomination::Keep,
        Preemption::Chosen { node, victims } => {
            Nomination::Preempt { node, victims: victims.into_iter().cloned().collect() }
        }
    };
    (decision, nomination)
}

/// Whether the scheduler can't tell two Pods apart, as with the replicas of one ReplicaSet.
fn are_alike(a: &Pod, b: &Pod) -> bool {
    (a.namespace, a.owner, a.nominated_node, b.nominated_node) == (b.namespace, b.owner, None, None)
        && a.labels == b.labels
        && a.spec == b.spec
}

/// Whether trying the waiting Pods again would change anything.
pub fn would_place_any(world: &World) -> bool {
    let mut pods = scheduling_queue::waiting_pods(world);
    pods.dedup_by(|a, b| are_alike(a, b));
    pods.iter().any(|pod| match decide(world, pod) {
        (_, Nomination::Preempt { .. }) => true,
        (decision, _) => decision.outcome.is_ok(),
    })
}

pub fn schedule_all(world: &mut World, pods: &[Rc<Pod>]) {
    // The last failure, while nothing has been written since. It stands for every Pod that is alike.
    let mut failure: Option<(Rc<Pod>, Rc<Decision>)> = None;
    for pod in pods {
        let Some(pod) = world.cluster.current(pod).cloned() else { continue };
        let (decision, nomination) = match failure.take().filter(|(last, _)| are_alike(last, &pod))
        {
            Some((_, decision)) => (decision, Nomination::Clear),
            None => {
                world.work += VERDICT_WORK * world.cluster.nodes.len();
                let (decision, nomination) = decide(world, &pod);
                (Rc::new(decision), nomination)
            }
        };
        match &decision.outcome {
            Ok(node) => assume(world, &pod, *node),
            Err(error) => {
                failure = matches!(nomination, Nomination::Clear)
                    .then(|| (pod.clone(), decision.clone()));
                handle_failure(world, &pod, &decision, &error.message, nomination);
            }
        }
        world.trace.attempts.push(Attempt { at: world.moment(), pod: pod.uid, decision });
    }
}

fn handle_failure(
    world: &mut World,
    pod: &Rc<Pod>,
    decision: &Decision,
    message: &str,
    nomination: Nomination,
) {
    let created = world.latest(&[What::PodCreated], Key::Pod(pod.uid));
    let failure = world.record(What::PodUnschedulable, About::pod(pod), created);
    world.warn(pod.reference(), "FailedScheduling", message.into());
    if matches!(nomination, Nomination::Clear) && pod.nominated_node.is_some() {
        world.update_pod(pod, |pod| pod.nominated_node = None);
        scheduling_queue::notify_of_room(world, pod);
    }
    scheduling_queue::add_unschedulable(world, pod, failure.unwrap_or_default(), decision);
    if let Nomination::Preempt { node, victims } = nomination {
        prepare_candidate(world, pod, node, &victims, failure);
    }
}

/// Deletes the victims, whatever their budgets, and takes the Node from lesser Pods that were promised it.
fn prepare_candidate(
    world: &mut World,
    pod: &Pod,
    node: Name,
    victims: &[Pod],
    cause: Option<usize>,
) {
    let pod = world.update_pod(pod, |pod| pod.nominated_node = Some(node));
    let cause =
        world.record(What::PodNominated, About { node: Some(node), ..About::pod(&pod) }, cause);
    for victim in victims.iter().filter(|victim| !victim.preempted) {
        let victim = world.update_pod(victim, |victim| victim.preempted = true);
        world.delete_pod(&victim, cause);
        world.event(
            victim.reference(),
            "Preempted",
            format!("Preempted by pod {} on node {node}", pod.name),
        );
    }
    for other in world.cluster.pods.clone().iter().filter(|it| it.nominated_node == Some(node)) {
        if other.spec.priority < pod.spec.priority {
            world.update_pod(other, |other| other.nominated_node = None);
            world.queue.forget(other.uid);
        }
    }
}

/// Reserves a volume for each unbound claim, or asks for one in the Node's zone.
fn assume(world: &mut World, pod: &Rc<Pod>, node: Name) {
    let room = [
        What::Detached,
        What::PodGone,
        What::CsiNodeWritten,
        What::Uncordoned,
        What::Untainted,
        What::NodeReady,
    ];
    let made_room =
        world.latest(&room, Key::Node(&node)).filter(|_| world.queue.has_failed(pod.uid));
    let cause = world.latest(&[What::PodCreated], Key::Pod(pod.uid)).max(made_room);
    world.queue.forget(pod.uid);
    let cluster = world.cluster.clone();
    let matches =
        cluster.nodes.get(&node).map(|it| volume_binding::assume_pod_volumes(&cluster, pod, it));
    let Some(matches) = matches.filter(|matches| !matches.is_empty()) else {
        return bind(world, pod, node, cause);
    };
    for (claim, volume) in matches {
        match volume {
            Some(volume) => {
                let claim_ref = Some(claim.claim_ref());
                world.cluster.volumes.put(PersistentVolume { claim_ref, ..volume.clone() });
            }
            None => world.update_claim(claim, |claim| claim.selected_node = Some(node)),
        }
    }
    let cause =
        world.record(What::PodAssumed, About { node: Some(node), ..About::pod(pod) }, cause);
    world
        .queue
        .assumed
        .insert(pod.uid, Assumed { pod: pod.clone(), node, since: world.now, cause });
}

fn bind(world: &mut World, pod: &Pod, node: Name, cause: Option<usize>) {
    world.bind(pod, &node, cause);
    let message = format!("Successfully assigned {}/{} to {node}", pod.namespace, pod.name);
    world.event(pod.reference(), "Scheduled", message);
}

/// `checkBindings`: whether every claim is bound, or `None` if the Pod must be scheduled again.
fn check_bindings(cluster: &Cluster, pod: &Pod, node: Name) -> Option<bool> {
    let (node, mut all_bound) = (cluster.nodes.get(&node)?, true);
    for name in &pod.spec.claims {
        let claim = cluster.claims.get_in(&pod.namespace, name)?;
        let is_in_hand = match claim.volume_name {
            Some(volume) => volume_binding::reaches(cluster.volumes.get(&volume)?, node),
            None if claim.selected_node.is_some() => cluster.class_of(claim).is_some(),
            None => cluster.volumes.iter().any(|it| it.is_reserved_for(claim) && !it.terminating),
        };
        is_in_hand.then_some(())?;
        all_bound &= claim.is_bound();
    }
    Some(all_bound)
}

pub fn finish_binding(world: &mut World) {
    for (uid, Assumed { pod, node, since, cause }) in world.queue.assumed.clone() {
        let current = world.cluster.current(&pod).filter(|pod| !pod.terminating).cloned();
        let about = About { node: Some(node), ..About::pod(&pod) };
        match current.and_then(|pod| Some((check_bindings(&world.cluster, &pod, node)?, pod))) {
            Some((false, _)) => continue,
            Some((true, pod)) => {
                let poll = (world.now + Time(1)).next_tick(BIND_POLL, since);
                if !world.wait(Wait::Binding, &about, Some(poll)) {
                    continue;
                }
                bind(world, &pod, node, cause);
            }
            None => scheduling_queue::notify_of_room(world, &pod),
        }
        world.queue.assumed.remove(&uid);
    }
}

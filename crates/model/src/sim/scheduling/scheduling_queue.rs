//! When the scheduler tries a Pod (`pkg/scheduler/backend/queue/scheduling_queue.go`).

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::schedule_one::{self, Assumed};
use crate::cluster::{Kind, Pod, Time, Uid};
use crate::scheduler::{ClusterEvent, DEFAULT_PROFILE, Decision, NotQueued};
use crate::sim::{About, Wait, What, World};

const MAX_BACKOFF_S: i32 = 10;
/// With no event to wake it, a Pod is tried again by the first flush after this long.
const MAX_UNSCHEDULABLE: Time = Time::seconds(300);
const FLUSH_PERIOD: Time = Time::seconds(30);

#[derive(Default)]
pub struct Queue {
    unschedulable: BTreeMap<Uid, Unschedulable>,
    /// The Pods that have been given a Node, and wait for their claims before they are bound.
    pub assumed: BTreeMap<Uid, Assumed>,
}

/// A Pod that the last cycle could not place.
struct Unschedulable {
    pod: Rc<Pod>,
    attempts: u32,
    tried_at: Time,
    /// The index of the change that recorded the failure.
    failure: usize,
    requeue_on: Vec<ClusterEvent>,
    woken: bool,
}

impl Queue {
    pub fn has_failed(&self, pod: Uid) -> bool {
        self.unschedulable.contains_key(&pod)
    }

    pub fn forget(&mut self, pod: Uid) {
        self.unschedulable.remove(&pod);
    }

    /// An event wakes only the Pods that were refused by a filter which asks for it.
    fn wake(&mut self, event: ClusterEvent, concerns: impl Fn(&Pod) -> bool) {
        for entry in self.unschedulable.values_mut().filter(|entry| !entry.woken) {
            entry.woken = entry.requeue_on.contains(&event) && concerns(&entry.pod);
        }
    }
}

pub fn notify(world: &mut World, event: ClusterEvent) {
    world.queue.wake(event, |_| true);
}

/// Of a Pod that no longer holds a place.
pub fn notify_of_room(world: &mut World, pod: &Pod) {
    notify(world, ClusterEvent::AssignedPodDeleted);
    if !pod.spec.claims.is_empty() {
        notify(world, ClusterEvent::VolumeUserDeleted);
    }
}

pub fn add_unschedulable(world: &mut World, pod: &Rc<Pod>, failure: usize, decision: &Decision) {
    let attempts = world.queue.unschedulable.get(&pod.uid).map_or(1, |entry| entry.attempts + 1);
    let (pod, tried_at, requeue_on) = (pod.clone(), world.now, requeue_on(decision));
    let entry = Unschedulable { pod, attempts, tried_at, failure, requeue_on, woken: false };
    world.queue.unschedulable.insert(entry.pod.uid, entry);
}

/// The highest priority first, and among equals the one that has waited longest since it was made
/// or last tried (`PrioritySort`).
pub fn sync(world: &mut World) {
    handle_events(world);
    schedule_one::finish_binding(world);
    let last_news = world.trace.changes.iter().rposition(|change| is_news(change.what));
    let mut due = waiting_pods(world);
    due.retain(|pod| is_due(world, pod, last_news));
    due.sort_by_key(|pod| {
        let entry = world.queue.unschedulable.get(&pod.uid);
        let since = entry.map_or((pod.created_at, usize::MAX), |it| (it.tried_at, it.failure));
        (Reverse(pod.spec.priority), since, pod.uid)
    });
    schedule_one::schedule_all(world, &due);
}

pub fn waiting_pods(world: &World) -> Vec<Rc<Pod>> {
    let queued = world.cluster.pods.iter().filter(|pod| NotQueued::of(pod).is_none());
    queued.filter(|pod| !world.queue.assumed.contains_key(&pod.uid)).cloned().collect()
}

/// The events that concern only some of the waiting Pods (`pkg/scheduler/eventhandlers.go`).
fn handle_events(world: &mut World) {
    if world.queue.unschedulable.is_empty() {
        return;
    }
    if world.has_changed(Kind::PersistentVolume) || world.has_changed(Kind::StorageClass) {
        // A bound volume is of use only to its own claim's Pods, which that claim wakes.
        let volumes = world.cluster.volumes.changes_since(&world.seen().volumes);
        let is_free = volumes
            .iter()
            .any(|(_, is)| is.is_some_and(|it| !it.provisioned || it.claim_ref.is_none()));
        if is_free || world.has_changed(Kind::StorageClass) {
            notify(world, ClusterEvent::StorageChanged);
        }
    }
    let (cluster, seen, queue) = (world.cluster.clone(), world.seen().clone(), &mut world.queue);
    for (was, claim) in cluster.claims.changes_since(&seen.claims) {
        let Some(claim) = claim else { continue };
        let is_new = was.is_none_or(|was| was.uid != claim.uid);
        let event = if is_new { ClusterEvent::ClaimAdded } else { ClusterEvent::ClaimUpdated };
        queue.wake(event, |pod| {
            pod.namespace == claim.namespace && pod.spec.claims.contains(&claim.name)
        });
    }
    for (was, is) in cluster.pods.changes_since(&seen.pods) {
        if let Some(was) = was.filter(|was| is.is_none_or(|is| is.uid != was.uid)) {
            queue.forget(was.uid);
        }
        let Some(pod) = is else { continue };
        let was = was.filter(|was| was.uid == pod.uid);
        let is_relabelled = was.is_some_and(|was| was.labels != pod.labels);
        if let Some(entry) = queue.unschedulable.get_mut(&pod.uid) {
            entry.woken |= is_relabelled || entry.pod.spec != pod.spec;
        } else if pod.node_name.is_some()
            && (is_relabelled || was.is_none_or(|it| it.node_name.is_none()))
        {
            queue.wake(ClusterEvent::AssignedPodChanged, |own| {
                is_relabelled || is_drawn_to(own, pod)
            });
        }
    }
}

/// Whether another Pod's arrival can help: by satisfying an affinity, or by evening out a spread.
fn is_drawn_to(pod: &Pod, other: &Pod) -> bool {
    let affinity = pod.spec.pod_affinity.iter().filter(|term| !term.anti && term.weight.is_none());
    let spread = pod.spec.topology_spread.iter().filter(|constraint| constraint.required);
    let selectors = affinity.map(|term| &term.selector).chain(spread.map(|it| &it.selector));
    selectors.flatten().any(|selector| selector.matches(&other.labels))
}

/// Whether such a change could give another try another result.
fn is_news(what: What) -> bool {
    !matches!(what, What::PodUnschedulable | What::CommandStarted | What::CommandEnded)
}

/// `last_news` is the index of the last change that was news.
fn is_due(world: &mut World, pod: &Rc<Pod>, last_news: Option<usize>) -> bool {
    let Some(entry) = world.queue.unschedulable.get(&pod.uid) else { return true };
    let due = if entry.woken {
        let backoff = Time::seconds((1 << (entry.attempts - 1).min(4)).min(MAX_BACKOFF_S));
        if world.config.version.pops_from_backoff || entry.tried_at + backoff <= world.now {
            return true;
        }
        entry.tried_at + backoff
    } else if last_news < Some(entry.failure) {
        // The real queue would try for ever, with the same result. Leaving that out ends the run.
        return false;
    } else {
        // The real queue has tried every five minutes since the last failure. The model skipped
        // those tries, but the next one must still fall on that schedule.
        let first = (entry.tried_at + MAX_UNSCHEDULABLE).next_tick(FLUSH_PERIOD, Time::ZERO);
        world.now.max(first).next_tick(MAX_UNSCHEDULABLE, first)
    };
    world.wait_until(Wait::Retry, &About::pod(pod), due)
}

fn requeue_on(decision: &Decision) -> Vec<ClusterEvent> {
    if decision.verdicts.is_empty() {
        return vec![ClusterEvent::NodeAdded];
    }
    let refusers = || decision.verdicts.iter().filter_map(|verdict| verdict.refused.as_ref());
    let filters = DEFAULT_PROFILE
        .filters
        .iter()
        .filter(|f| refusers().any(|failure| failure.plugin == f.plugin));
    filters.flat_map(|filter| filter.requeue_on).copied().collect()
}

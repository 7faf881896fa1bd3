//! Why a Pod has no Node.

use std::rc::Rc;

use model::cluster::{
    Cluster, HOSTNAME, Name, Node, PER_POD_LABELS, PersistentVolume, Pod, PodSpec, ZONE,
};
use model::scheduler::volume_binding::reaches;
use model::scheduler::{DEFAULT_PROFILE, Decision, Snapshot};
use model::sim::{Actor, Change, Clock, Key, What};

use super::{Barred, Cause, Deadline, NoNode, Place, Situation};

/// In a run, the Pods past so many trials go by the scheduler's last word.
const MOST_TRIALS: usize = 20;
/// Each trial visits every Pod and Node. So that a snapshot takes linear time, its trials stop
/// after this many visits.
const MOST_VISITS: usize = 75_000;
const FEWEST_TRIALS: usize = 5;

/// What the scheduler makes of a Pod now, and so of every Pod that is like it.
#[derive(Clone)]
pub(super) struct Trial {
    pod: Pod,
    decision: Rc<Decision>,
    no_node: Option<Rc<NoNode>>,
}

impl<'a> Situation<'a> {
    pub(super) fn why_not_placed(&self, pod: &Pod) -> Cause {
        if pod.spec.is_gated() {
            return Cause::SchedulingGates;
        }
        if let Some(name) = pod.spec.other_scheduler {
            return Cause::OtherScheduler { name };
        }
        if let Some(node) = self.assumed_node(pod) {
            return Cause::Assumed { node };
        }
        if let Some(cause) = self.unusable_claim(pod) {
            return cause;
        }
        if self.snapshot.is_none() && self.trace.last_attempt(pod.uid, self.moment).is_none() {
            return Cause::Queued;
        }
        match (self.trial(pod).map(|trial| trial.no_node), pod.nominated_node) {
            (Some(None), _) => Cause::Queued,
            (_, Some(node)) => Cause::Preempting { node },
            (Some(Some(no_node)), None) => Cause::NoNode(no_node),
            (None, None) => Cause::NotTried,
        }
    }

    fn assumed_node(&self, pod: &Pod) -> Option<Name> {
        let attempt = self.trace.last_attempt(pod.uid, self.moment)?;
        attempt.decision.outcome.as_ref().ok().copied()
    }

    /// Returns what the scheduler would decide now, which its last message may no longer say. Pods
    /// that are alike share one decision.
    pub fn decision(&self, pod: &Pod) -> Option<Rc<Decision>> {
        self.trial(pod).map(|trial| trial.decision)
    }

    fn trial(&self, pod: &Pod) -> Option<Trial> {
        let cluster = self.snapshot.unwrap_or(self.cluster());
        let mut trials = self.trials.borrow_mut();
        let stands_for =
            |trial: &&Trial| trial.pod.uid == pod.uid || are_alike(cluster, pod, &trial.pod);
        if let Some(trial) = trials.iter().find(stands_for) {
            return Some(trial.clone());
        }
        let most = match self.snapshot {
            Some(_) => MOST_VISITS / (cluster.pods.len() + cluster.nodes.len()).max(1),
            None => MOST_TRIALS,
        };
        let is_new_trial = trials.len() < most.max(FEWEST_TRIALS);
        let decision = if is_new_trial {
            Rc::new(self.schedule(pod))
        } else {
            self.trace.last_attempt(pod.uid, self.moment)?.decision.clone()
        };
        let no_node = match decision.outcome {
            Ok(_) => None,
            Err(_) => Some(Rc::new(no_node(cluster, pod, decision.clone()))),
        };
        let trial = Trial { pod: pod.clone(), decision, no_node };
        if is_new_trial {
            trials.push(trial.clone());
        }
        Some(trial)
    }

    fn schedule(&self, pod: &Pod) -> Decision {
        let version = self.trace.config.version;
        if let Some(read) = self.snapshot {
            let scheduler = self.scheduler.get_or_init(|| Snapshot::new(read, version));
            return scheduler.schedule(&DEFAULT_PROFILE, pod);
        }
        let cluster = self.cluster();
        let unplaced = || cluster.pods.iter().filter(|other| other.node_name.is_none());
        let scheduler = self.scheduler.get_or_init(|| {
            let mut scheduler = Snapshot::new(cluster, version);
            for other in unplaced() {
                if let Some(Ok(index)) =
                    self.assumed_node(other).map(|it| cluster.nodes.position("", &it))
                {
                    scheduler.nodes[index].pods.push(other);
                }
            }
            scheduler
        });
        let nominated = unplaced().filter(|other| other.nominated_node.is_some());
        let nominated: Vec<&Pod> = nominated.map(|other| &**other).collect();
        scheduler.schedule_beside(&DEFAULT_PROFILE, pod, &nominated)
    }

    /// Clocks run for many reasons. One is a Pending Pod's only if it leads to the Pod's placing,
    /// with nothing that anyone does later.
    pub(super) fn deadline_for_room(&self, pod: &Pod) -> Option<Deadline> {
        let trace = self.trace;
        let is_later = |change: &&Change| change.at.state > self.moment.state;
        let changes = trace.changes_of(Key::Pod(pod.uid)).map(|index| &trace.changes[index]);
        let placings = [What::PodNominated, What::PodAssumed, What::PodBound];
        let placed = changes.filter(is_later).find(|change| placings.contains(&change.what))?;

        let chain = std::iter::successors(Some(placed), |change| trace.cause_of(change));
        let first_link = chain.take_while(is_later).last()?;
        if first_link.actor == Actor::User {
            return None;
        }
        let clocks = self.running_clocks().filter(|clock| clock.ran_out());
        let ended: Vec<&Clock> =
            clocks.filter(|clock| clock.deadline <= Some(placed.at.time)).collect();
        let brings_link = |clock: &&&Clock| {
            clock.stopped == Some(first_link.at) && clock.about.node == first_link.about.node
        };
        if let Some(clock) = ended.iter().find(brings_link) {
            return Deadline::of(clock);
        }
        // The chain has only what made room on the Node itself, and not what an affinity waited for.
        let between = trace.changes_between(self.moment, placed.at);
        if between.iter().any(|change| change.actor == Actor::User) {
            return None;
        }
        ended.into_iter().filter_map(Deadline::of).max_by_key(|deadline| deadline.at)
    }
}

fn no_node(cluster: &Cluster, pod: &Pod, decision: Rc<Decision>) -> NoNode {
    let volumes = cluster.volumes_of(pod);
    let mut barred = Vec::new();
    let mut is_tied = false;
    for verdict in &decision.verdicts {
        let (Some(node), Some(failure)) = (cluster.nodes.get(&verdict.node), &verdict.refused)
        else {
            continue;
        };
        if volumes.iter().all(|volume| reaches(volume, node)) {
            let is_outside_class = is_outside_class(cluster, pod, node);
            barred.push(Barred { node: node.name, failure: failure.clone(), is_outside_class });
        } else {
            is_tied = true;
        }
    }
    let mut homes: Vec<_> = volumes.iter().filter_map(|volume| home(volume)).collect();
    homes.dedup();
    let is_lower =
        |other: &Rc<Pod>| other.node_name.is_some() && other.spec.priority < pod.spec.priority;
    NoNode { decision, barred, is_tied, homes, outranks_some: cluster.pods.iter().any(is_lower) }
}

/// Returns the one zone or Node that a volume is tied to, if it is tied to just one.
pub fn home(volume: &PersistentVolume) -> Option<Place> {
    let [term] = &volume.node_affinity.as_ref()?[..] else { return None };
    let [rule] = &term.match_expressions[..] else { return None };
    match (&*rule.key, &rule.values[..]) {
        (ZONE, [zone]) => Some(Place::Zone(*zone)),
        (HOSTNAME, [node]) => Some(Place::Node(*node)),
        _ => None,
    }
}

fn is_outside_class(cluster: &Cluster, pod: &Pod, node: &Node) -> bool {
    let claims = pod.spec.claims.iter().filter_map(|it| cluster.claims.get_in(&pod.namespace, it));
    let mut classes = claims.filter(|it| !it.is_bound()).filter_map(|it| cluster.class_of(it));
    classes.any(|class| {
        let terms = &class.allowed_topologies;
        !terms.is_empty() && !terms.iter().any(|term| term.matches(node))
    })
}

/// Whether the scheduler can't tell the two apart, as with most replicas.
fn are_alike(cluster: &Cluster, a: &Pod, b: &Pod) -> bool {
    fn shared_labels(pod: &Pod) -> impl Iterator<Item = &(Name, Name)> {
        pod.labels.0.iter().filter(|(key, _)| !PER_POD_LABELS.contains(&&**key))
    }
    let unused_disk = |name: &Name| {
        let claim = cluster.claims.get_in(&a.namespace, name)?;
        let volume = cluster.volumes.get(claim.volume_name.as_ref()?)?;
        let is_plain =
            !(claim.lost || claim.terminating || claim.bind_pending || volume.multi_attach);
        let is_unused =
            !cluster.attachments.is_empty() && cluster.attachments.within(&volume.name).is_empty();
        if is_plain && is_unused {
            Some((&volume.driver, &volume.node_affinity, &volume.labels, &claim.wants))
        } else {
            None
        }
    };
    let are_alike_disks = |(x, y): (&Name, &Name)| {
        x == y || unused_disk(x).is_some_and(|x| Some(x) == unused_disk(y))
    };
    a.namespace == b.namespace
        && a.owner == b.owner
        && a.nominated_node.is_none()
        && b.nominated_node.is_none()
        && a.spec.claims.len() == b.spec.claims.len()
        && shared_labels(a).eq(shared_labels(b))
        && a.spec.claims.iter().zip(&b.spec.claims).all(are_alike_disks)
        && *a.spec == PodSpec { claims: a.spec.claims.clone(), ..(*b.spec).clone() }
}

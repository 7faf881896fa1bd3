//! Why a Pod has no Node.

use std::rc::Rc;

use model::cluster::{
    Cluster, HOSTNAME, Name, Node, PER_POD_LABELS, PersistentVolume, PersistentVolumeClaim, Pod,
    PodSpec, ZONE,
};
use model::scheduler::volume_binding::reaches;
use model::scheduler::{DEFAULT_PROFILE, Decision, Snapshot};

use super::{Barred, Cause, DiskLocation, NoNode, Situation};

/// After this many trials at one moment of a run, a Pod goes by the scheduler's last decision.
const MOST_TRIALS: usize = 20;
/// Each trial visits every Pod and Node. So that a snapshot takes linear time, its trials stop
/// after this many visits.
const MOST_VISITS: usize = 75_000;
const FEWEST_TRIALS: usize = 5;

/// This is what the scheduler makes of a Pod now, and so of every Pod that is like it.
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
        if self.snapshot.is_none() && !self.was_tried(pod) {
            return Cause::Queued;
        }
        let trial = self.trial(pod);
        if trial.as_ref().is_some_and(|trial| trial.no_node.is_none()) {
            return Cause::Queued;
        }
        // A snapshot may lack the victims.
        if let Some(node) = pod.nominated_node
            && (self.snapshot.is_some() || self.victims(pod, node).next().is_some())
        {
            return Cause::Preempting { node };
        }
        match trial.and_then(|trial| trial.no_node.clone()) {
            Some(no_node) => Cause::NoNode(no_node),
            None => Cause::NotTried,
        }
    }

    /// Lists the Pods that are leaving a Node so that this one can have it.
    pub(super) fn victims(&self, pod: &Pod, node: Name) -> impl Iterator<Item = &'a Rc<Pod>> {
        let priority = pod.spec.priority;
        let leaving = self.pods_on(node).iter().copied().filter(|other| other.terminating);
        leaving.filter(move |other| other.spec.priority < priority && !other.is_finished())
    }

    fn was_tried(&self, pod: &Pod) -> bool {
        let first_attempt = self.trace.attempts_of(pod.uid).next();
        first_attempt.is_some_and(|attempt| attempt.at.state <= self.moment.state)
    }

    fn assumed_node(&self, pod: &Pod) -> Option<Name> {
        // A Pod with no claims is bound as soon as a Node is chosen.
        if pod.spec.claims.is_empty() {
            return None;
        }
        let attempt = self.trace.last_attempt(pod.uid, self.moment)?;
        attempt.decision.outcome.as_ref().ok().copied()
    }

    /// Returns what the scheduler would decide now, which its last message may no longer say. Pods
    /// that are alike share one decision.
    pub fn decision(&self, pod: &Pod) -> Option<Rc<Decision>> {
        Some(self.trial(pod)?.decision.clone())
    }

    fn scheduled_cluster(&self) -> &'a Cluster {
        self.snapshot.unwrap_or(self.cluster())
    }

    fn trial(&self, pod: &Pod) -> Option<Rc<Trial>> {
        let mut trials = self.trials.borrow_mut();
        for trial in trials.iter() {
            if trial.pod.uid == pod.uid || are_alike(self.scheduled_cluster(), pod, &trial.pod) {
                return Some(trial.clone());
            }
        }
        if trials.len() >= self.most_trials() {
            let attempt = self.trace.last_attempt(pod.uid, self.moment)?;
            return Some(self.trial_with(pod, attempt.decision.clone()));
        }
        let trial = self.trial_with(pod, Rc::new(self.schedule(pod)));
        trials.push(trial.clone());
        Some(trial)
    }

    fn most_trials(&self) -> usize {
        let Some(cluster) = self.snapshot else { return MOST_TRIALS };
        let visits_per_trial = (cluster.pods.len() + cluster.nodes.len()).max(1);
        (MOST_VISITS / visits_per_trial).max(FEWEST_TRIALS)
    }

    fn trial_with(&self, pod: &Pod, decision: Rc<Decision>) -> Rc<Trial> {
        let no_node = match decision.outcome {
            Ok(_) => None,
            Err(_) => Some(Rc::new(self.no_node(pod, decision.clone()))),
        };
        Rc::new(Trial { pod: pod.clone(), decision, no_node })
    }

    fn schedule(&self, pod: &Pod) -> Decision {
        let scheduler = self.scheduler.get_or_init(|| self.make_scheduler());
        if self.snapshot.is_some() {
            return scheduler.schedule(&DEFAULT_PROFILE, pod);
        }
        // A nominated Pod that has since been assumed is counted on its Node already.
        let is_nominated =
            |other: &&Pod| other.nominated_node.is_some() && self.assumed_node(other).is_none();
        let nominated: Vec<_> = self.unplaced_pods().filter(is_nominated).collect();
        scheduler.schedule_beside(&DEFAULT_PROFILE, pod, &nominated)
    }

    /// The scheduler counts a Pod that it has assumed as being on its Node already.
    fn make_scheduler(&self) -> Snapshot<'a> {
        let cluster = self.scheduled_cluster();
        let mut scheduler = Snapshot::new(cluster, self.trace.config.version);
        if self.snapshot.is_some() {
            return scheduler;
        }
        for pod in self.unplaced_pods() {
            if let Some(node) = self.assumed_node(pod)
                && let Ok(index) = cluster.nodes.position("", &node)
            {
                scheduler.nodes[index].pods.push(pod);
            }
        }
        scheduler
    }

    fn unplaced_pods(&self) -> impl Iterator<Item = &'a Pod> {
        self.cluster().pods.iter().map(Rc::as_ref).filter(|pod| pod.node_name.is_none())
    }

    fn no_node(&self, pod: &Pod, decision: Rc<Decision>) -> NoNode {
        let cluster = self.scheduled_cluster();
        let volumes = cluster.volumes_of(pod);
        let mut barred = Vec::new();
        let mut is_tied = false;
        for verdict in &decision.verdicts {
            let Some(node) = cluster.nodes.get(&verdict.node) else { continue };
            let Some(failure) = &verdict.refused else { continue };
            if volumes.iter().all(|volume| reaches(volume, node)) {
                let is_outside_class = is_outside_class(cluster, pod, node);
                barred.push(Barred { node: node.name, failure: failure.clone(), is_outside_class });
            } else {
                is_tied = true;
            }
        }
        let mut homes = Vec::new();
        for place in volumes.into_iter().filter_map(home) {
            if !homes.contains(&place) {
                homes.push(place);
            }
        }
        let lowest = self.lowest_priority.get_or_init(|| lowest_priority(cluster));
        let outranks_some = lowest.is_some_and(|lowest| lowest < pod.spec.priority);
        NoNode { decision, barred, is_tied, homes, outranks_some }
    }
}

fn lowest_priority(cluster: &Cluster) -> Option<i32> {
    let placed = cluster.pods.iter().filter(|pod| pod.node_name.is_some());
    placed.map(|pod| pod.spec.priority).min()
}

/// Returns the one zone or Node that a volume is tied to, if it is tied to just one.
pub fn home(volume: &PersistentVolume) -> Option<DiskLocation> {
    let [term] = &volume.node_affinity.as_ref()?[..] else { return None };
    let [rule] = &term.match_expressions[..] else { return None };
    match (&*rule.key, &rule.values[..]) {
        (ZONE, [zone]) => Some(DiskLocation::Zone(*zone)),
        (HOSTNAME, [node]) => Some(DiskLocation::Node(*node)),
        _ => None,
    }
}

fn is_outside_class(cluster: &Cluster, pod: &Pod, node: &Node) -> bool {
    for name in &pod.spec.claims {
        let Some(claim) = cluster.claims.get_in(&pod.namespace, name) else { continue };
        let Some(class) = cluster.class_of(claim) else { continue };
        let terms = &class.allowed_topologies;
        let is_allowed = terms.is_empty() || terms.iter().any(|term| term.matches(node));
        if !claim.is_bound() && !is_allowed {
            return true;
        }
    }
    false
}

/// Returns whether the scheduler can't tell the two apart, as with most replicas.
fn are_alike(cluster: &Cluster, a: &Pod, b: &Pod) -> bool {
    let are_siblings = a.namespace == b.namespace
        && a.owner == b.owner
        && a.nominated_node.is_none()
        && b.nominated_node.is_none()
        && shared_labels(a).eq(shared_labels(b));
    if !are_siblings || a.spec.claims.len() != b.spec.claims.len() {
        return false;
    }
    if a.spec.claims == b.spec.claims {
        return a.spec == b.spec;
    }
    let mut pairs = a.spec.claims.iter().zip(&b.spec.claims);
    pairs.all(|(x, y)| are_claims_alike(cluster, a.namespace, *x, *y))
        && *a.spec == PodSpec { claims: a.spec.claims.clone(), ..(*b.spec).clone() }
}

fn shared_labels(pod: &Pod) -> impl Iterator<Item = &(Name, Name)> {
    pod.labels.0.iter().filter(|(key, _)| !PER_POD_LABELS.contains(&key.as_str()))
}

fn are_claims_alike(cluster: &Cluster, namespace: Name, a: Name, b: Name) -> bool {
    if a == b {
        return true;
    }
    let Some((claim_a, volume_a)) = idle_disk(cluster, namespace, a) else { return false };
    let Some((claim_b, volume_b)) = idle_disk(cluster, namespace, b) else { return false };
    claim_a.wants == claim_b.wants
        && volume_a.driver == volume_b.driver
        && volume_a.node_affinity == volume_b.node_affinity
        && volume_a.labels == volume_b.labels
}

/// Returns a claim and its volume, if they are soundly bound and no Node has the volume.
fn idle_disk(
    cluster: &Cluster,
    namespace: Name,
    claim: Name,
) -> Option<(&PersistentVolumeClaim, &PersistentVolume)> {
    let claim = cluster.claims.get_in(&namespace, &claim)?;
    let volume = cluster.volumes.get(&claim.volume_name?)?;
    let is_plain = !(claim.lost || claim.terminating || claim.bind_pending || volume.multi_attach);
    // A snapshot that has no attachments at all does not show which volumes are idle.
    let is_idle =
        !cluster.attachments.is_empty() && cluster.attachments.within(&volume.name).is_empty();
    if is_plain && is_idle { Some((claim, volume)) } else { None }
}

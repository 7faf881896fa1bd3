//! The times at which a workload that was serving has no Pod that does.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use model::cluster::{Cluster, Kind, Pod, Reference, Time};
use model::sim::{Moment, State, Trace, What};

#[derive(Clone, Debug, PartialEq)]
pub struct Outage {
    pub workload: Reference,
    /// One of the workload's Pods.
    pub pod: Rc<Pod>,
    pub start: Moment,
    /// This is `None` if the outage lasts until someone acts.
    pub end: Option<Moment>,
    /// Whether the workload is scaled to zero or deleted, and so is not meant to serve.
    pub is_intended: bool,
}

impl Outage {
    pub fn length(&self) -> Option<Time> {
        Some(self.end?.time - self.start.time)
    }

    pub fn covers(&self, moment: Moment) -> bool {
        self.start.state <= moment.state && self.end.is_none_or(|end| moment.state < end.state)
    }
}

/// Lists the outages that begin after a moment, in order.
pub fn outages(trace: &Trace, since: Moment) -> Vec<Outage> {
    let machine_news = [What::NodeCutOff, What::NodePoweredOff, What::NodeBack, What::NodeAdded];
    let changes = trace.changes.iter().filter(|change| machine_news.contains(&change.what));
    let recounts: BTreeSet<_> = changes.map(|change| change.at.state).collect();

    let mut serving = BTreeMap::<Reference, i64>::new();
    for pod in trace.state(since).cluster.pods.iter() {
        if let Some(workload) = served_by(trace.state(since), pod) {
            *serving.entry(workload).or_default() += 1;
        }
    }
    let mut all: Vec<Outage> = Vec::new();
    let mut open = BTreeMap::<Reference, usize>::new();
    for index in since.state + 1..trace.states.len() {
        let before = &trace.states[index - 1];
        let after = &trace.states[index];
        let now = Moment { state: index, time: after.time };
        let changes = serving_changes(before, after, recounts.contains(&index));
        let mut starts = Vec::new();
        for (workload, (pod, change)) in changes {
            let count = serving.entry(workload).or_default();
            *count += change;
            if *count == 0 && change < 0 {
                starts.push((workload, pod));
            }
        }
        open.retain(|workload, outage| {
            let outage = &mut all[*outage];
            let is_down = serving[workload] == 0;
            if is_down && outage.is_intended != is_wanted(&after.cluster, &outage.pod) {
                return true;
            }
            // One that is scaled to zero while it is down has one outage end and another begin.
            if is_down {
                starts.push((*workload, outage.pod.clone()));
            }
            outage.end = Some(now);
            false
        });
        for (workload, pod) in starts {
            let is_intended = !is_wanted(&after.cluster, &pod);
            open.insert(workload, all.len());
            all.push(Outage { workload, pod, start: now, end: None, is_intended });
        }
    }
    all
}

/// A bare Pod is no workload, and a static Pod is part of its Node.
fn served_by(state: &State, pod: &Pod) -> Option<Reference> {
    if !state.serves(pod) {
        return None;
    }
    pod.workload().filter(|workload| workload.kind != Kind::Node)
}

/// Gives, for each workload, one of its Pods and how many more of them serve than did.
fn serving_changes(
    before: &State,
    after: &State,
    recounts: bool,
) -> BTreeMap<Reference, (Rc<Pod>, i64)> {
    let mut changes = BTreeMap::new();
    let mut count = |state: &State, pod: &Rc<Pod>, amount: i64| {
        if let Some(workload) = served_by(state, pod) {
            changes.entry(workload).or_insert_with(|| (pod.clone(), 0)).1 += amount;
        }
    };
    if recounts {
        before.cluster.pods.iter().for_each(|pod| count(before, pod, -1));
        after.cluster.pods.iter().for_each(|pod| count(after, pod, 1));
    } else {
        for (was, is) in after.cluster.pods.changes_since(&before.cluster.pods) {
            was.into_iter().for_each(|pod| count(before, pod, -1));
            is.into_iter().for_each(|pod| count(after, pod, 1));
        }
    }
    changes
}

/// Whether the Pod's workload is still meant to run, as it is not once scaled to zero or deleted.
fn is_wanted(cluster: &Cluster, pod: &Pod) -> bool {
    if cluster.is_namespace_terminating(&pod.namespace) {
        return false;
    }
    if pod.owner.is_some_and(|owner| owner.kind == Kind::Other) {
        return true;
    }
    // A Deployment that a snapshot lacks may be known only by its ReplicaSets.
    let workload = pod.workload().and_then(|it| cluster.workload(it));
    let set = pod.owner.and_then(|it| cluster.workload(it)).filter(|set| set.owner.is_none());
    let workload = workload.or(set);
    workload.is_some_and(|it| !it.terminating && (it.replicas > 0 || it.kind == Kind::DaemonSet))
}

/// Lists the outages that begin at time zero or later.
pub fn outages_since_zero(trace: &Trace) -> Vec<Outage> {
    let is_snapshot = trace.states[0].time >= Time::ZERO;
    outages(trace, if is_snapshot { Moment::default() } else { trace.at(Time(-1)) })
}

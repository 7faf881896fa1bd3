//! The workloads whose last ready Pod the commands take away.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::Serialize;

use super::affected::Fate;
use super::{seconds, start_of};
use crate::diagnosis::Examination;
use model::cluster::{Cluster, Kind, Pod, Reference};
use model::sim::{Trace, What};
use report::{any_serves, downtime};

/// A workload that has no Pod serving for a while.
#[derive(Serialize)]
pub struct Outage {
    pub namespace: &'static str,
    pub kind: &'static str,
    pub name: &'static str,
    /// In seconds. `None` is until someone acts, and zero is for as long as a Pod takes to start.
    pub down: Option<f64>,
}

/// What is known of one workload over a run.
#[derive(Default)]
struct Service {
    pods: Vec<Rc<Pod>>,
    /// The states in which one of those changed.
    states: BTreeSet<usize>,
}

/// Whether the Pod's workload is still meant to run, as it is not once scaled to zero or deleted.
fn is_wanted(cluster: &Cluster, pod: &Pod) -> bool {
    if cluster.is_namespace_terminating(&pod.namespace) {
        return false;
    }
    if pod.owner.is_some_and(|owner| owner.kind == Kind::Other) {
        return true;
    }
    // A Deployment that the snapshot lacks may be known only by its ReplicaSets.
    let workload = pod.workload().and_then(|it| cluster.workload(it));
    let set = pod.owner.and_then(|it| cluster.workload(it)).filter(|set| set.owner.is_none());
    let workload = workload.or(set);
    workload.is_some_and(|it| !it.terminating && (it.replicas > 0 || it.kind == Kind::DaemonSet))
}

impl Examination<'_> {
    pub(super) fn outages(&self, trace: &Trace, fates: &[Fate]) -> Vec<Outage> {
        let since = start_of(trace);
        let failures = trace.changes.iter().filter(|it| What::FAILURES.contains(&it.what));
        let failures: BTreeSet<_> = failures.map(|change| change.at.state).collect();
        let mut outages = Vec::new();
        for (workload, Service { pods, states }) in self.services(trace, fates) {
            let loses_its_last = |index: &usize| {
                let (before, after) = (&trace.states[index - 1], &trace.states[*index]);
                !any_serves(after, &pods)
                    && any_serves(before, &pods)
                    && is_wanted(&after.cluster, &pods[0])
            };
            if states.union(&failures).filter(|index| **index > since.state).any(loses_its_last) {
                let is_modelled = workload.kind != Kind::Other;
                outages.push(Outage {
                    namespace: workload.namespace.as_str(),
                    kind: if is_modelled {
                        workload.kind.name()
                    } else {
                        self.owner_kind(&pods[0])
                    },
                    name: workload.name.as_str(),
                    down: downtime(trace, since, &pods).map(seconds),
                });
            }
        }
        outages
    }

    /// Of each owner with a Pod that the commands touch. A Job's Pods serve nobody, and a static Pod
    /// is part of its Node.
    fn services(&self, trace: &Trace, fates: &[Fate]) -> BTreeMap<Reference, Service> {
        let mut all = BTreeMap::<_, Service>::new();
        for pod in fates.iter().map(|fate| fate.lineage.first()) {
            if let Some(workload) = pod.workload()
                && !["Job", "Node"].contains(&self.owner_kind(pod))
            {
                all.entry(workload).or_default();
            }
        }
        for pod in trace.states[0].cluster.pods.iter() {
            if let Some(service) = pod.workload().and_then(|it| all.get_mut(&it)) {
                service.pods.push(pod.clone());
            }
        }
        for change in &trace.changes {
            let Some(pod) = &change.about.pod else { continue };
            let Some(service) = pod.workload().and_then(|it| all.get_mut(&it)) else { continue };
            service.states.insert(change.at.state);
            if change.what == What::PodCreated {
                service.pods.push(pod.clone());
            }
        }
        all
    }
}

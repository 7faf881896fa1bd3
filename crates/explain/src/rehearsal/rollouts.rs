//! The rollouts and changes of scale that the commands start, and that never end.

use std::rc::Rc;

use model::cluster::{Cluster, Kind, POD_TEMPLATE_HASH, Pod, REVISION_HASH, Strategy, Workload};
use model::sim::Trace;

use super::caveats::{full_reference, listed};
use super::start_of;

/// Returns a sentence for each rollout or change of scale that the commands start and that never
/// ends.
pub(super) fn unfinished(trace: &Trace) -> Vec<String> {
    let start = &trace.state(start_of(trace)).cluster;
    let end = &trace.state(trace.end()).cluster;
    let stores = [&end.deployments, &end.stateful_sets, &end.daemon_sets];
    let mut sentences = Vec::new();
    for new in stores.into_iter().flat_map(|store| store.iter()).filter(|it| !it.terminating) {
        let Some(old) = start.workload(new.reference()) else { continue };
        let plan = |it: &Workload| (it.template.hash, it.strategy, it.paused);
        let what = if plan(old) != plan(new) && !has_rolled_out(end, new) {
            "rollout"
        } else if old.replicas != new.replicas && !has_scaled(end, new) {
            "scaling"
        } else {
            continue;
        };
        let name = full_reference(new.reference());
        sentences.push(format!("The {what} of {} {name} would not finish.", new.kind.name()));
    }
    sentences
}

fn active_pods<'a>(cluster: &'a Cluster, workload: &Workload) -> Vec<&'a Pod> {
    let pods = cluster.pods.within(&workload.namespace).iter().map(|pod| &**pod);
    pods.filter(|pod| pod.is_active() && pod.workload() == Some(workload.reference())).collect()
}

/// A Deployment in the middle of a rollout may have more Pods than it wants.
fn has_scaled(cluster: &Cluster, workload: &Workload) -> bool {
    let count = active_pods(cluster, workload).len();
    let wanted = workload.replicas as usize;
    count == wanted || count > wanted && workload.kind == Kind::Deployment
}

/// Judges as `kubectl rollout status` does. What a pause, a partition or `OnDelete` holds back is
/// not waited for.
fn has_rolled_out(cluster: &Cluster, workload: &Workload) -> bool {
    if workload.paused || workload.strategy == Strategy::OnDelete {
        return true;
    }
    if workload.kind == Kind::Deployment {
        let wanted = workload.replicas;
        let counts = workload.status.progress.map(|it| (it.updated, it.old, it.available));
        return counts == Some((wanted, 0, wanted));
    }
    let is_held_back = |pod: &Pod| match workload.strategy {
        Strategy::Partitioned(Some(partition)) => {
            workload.ordinal_of(pod) < Some(workload.stateful.first_ordinal + partition)
        }
        _ => false,
    };
    let is_done = |pod: &&Pod| {
        is_held_back(pod)
            || pod.ready && pod.labels.get(REVISION_HASH) == Some(&workload.template.hash)
    };
    active_pods(cluster, workload).iter().all(is_done)
        && (workload.kind == Kind::DaemonSet || has_scaled(cluster, workload))
}

/// Says which workloads get a new template that no Pod is made from, as when they are paused.
pub(super) fn untried(trace: &Trace) -> Option<String> {
    let start = &trace.state(start_of(trace)).cluster;
    let end = &trace.state(trace.end()).cluster;
    let is_untried = |new: &&Rc<Workload>| {
        let is_new = start
            .workload(new.reference())
            .is_some_and(|old| old.template.hash != new.template.hash);
        let has_template = |pod: &&Pod| {
            pod.labels.get(REVISION_HASH).or(pod.labels.get(POD_TEMPLATE_HASH))
                == Some(&new.template.hash)
        };
        is_new && new.kind != Kind::ReplicaSet && !active_pods(end, new).iter().any(has_template)
    };
    let untried = end.all_workloads().filter(is_untried);
    let names = listed(untried.map(|workload| full_reference(workload.reference())))?;
    Some(format!("No Pod is made from the new template of these, so it is not tried: {names}."))
}

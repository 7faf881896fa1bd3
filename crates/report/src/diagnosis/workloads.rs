//! Why a workload's controller gets no further.

use model::cluster::{Kind, Pod, REVISION_HASH, Reference, Rollout, Strategy, Workload};
use model::sim::{Key, Wait};

use super::{Cause, Situation, WorkloadWait};

impl Situation<'_> {
    /// A Deployment answers for its ReplicaSets.
    pub(super) fn workloads(&self) -> Vec<(Reference, Cause)> {
        let mut pods_by_owner = self.cluster().pods_by_owner();
        let mut all = Vec::new();
        for workload in self.cluster().all_workloads() {
            let reference = workload.reference();
            let pods = pods_by_owner.remove(&reference).unwrap_or_default();
            let cause = if workload.terminating {
                Some(Cause::Finalizers(workload.finalizers.clone()))
            } else {
                self.workload_wait(workload, &pods).map(Cause::Workload)
            };
            all.extend(cause.map(|cause| (workload.owner.unwrap_or(reference), cause)));
        }
        all
    }

    fn workload_wait(&self, workload: &Workload, pods: &[&Pod]) -> Option<WorkloadWait> {
        let reference = workload.reference();
        if self.runs(Wait::Admission, Key::Object(reference)) {
            let mut refusals = self.trace.create_refusals.iter();
            let refusal = refusals
                .rfind(|it| it.workload == reference && it.at.state <= self.moment.state)?;
            return Some(WorkloadWait::PodsRefused(refusal.error.clone()));
        }
        match workload.kind {
            Kind::Deployment => deployment_wait(workload),
            Kind::StatefulSet => {
                self.stateful_set_wait(workload, pods).or_else(|| on_delete(workload, pods))
            }
            Kind::DaemonSet => on_delete(workload, pods),
            _ => None,
        }
    }

    fn stateful_set_wait(&self, set: &Workload, pods: &[&Pod]) -> Option<WorkloadWait> {
        let first_ordinal = set.stateful.first_ordinal;
        let unready = pods.iter().filter(|pod| !pod.ready || pod.terminating);
        let awaited = unready.min_by_key(|pod| set.ordinal_of(pod))?;
        let pod = awaited.name;
        let is_wanted = set.ordinal_of(awaited) < Some(first_ordinal.saturating_add(set.replicas));
        if awaited.terminating && is_wanted && self.cause(awaited) != Some(Cause::Stopping) {
            return Some(WorkloadWait::NameHeld { pod });
        }
        if pods.len() != set.replicas as usize {
            return Some(WorkloadWait::Scaling {
                pod,
                has: pods.len() as u32,
                wants: set.replicas,
            });
        }
        let Strategy::Partitioned(partition) = set.strategy else { return None };
        let first_updated = first_ordinal.saturating_add(partition.unwrap_or(0));
        let is_due =
            |pod: &&Pod| set.ordinal_of(pod) >= Some(first_updated) && is_outdated(set, pod);
        if pods.iter().any(is_due) { Some(WorkloadWait::Updating { pod }) } else { None }
    }
}

fn is_outdated(workload: &Workload, pod: &Pod) -> bool {
    pod.labels.get(REVISION_HASH) != Some(&workload.template.hash)
}

fn on_delete(workload: &Workload, pods: &[&Pod]) -> Option<WorkloadWait> {
    if workload.strategy != Strategy::OnDelete {
        return None;
    }
    match pods.iter().filter(|pod| pod.is_active() && is_outdated(workload, pod)).count() {
        0 => None,
        outdated => Some(WorkloadWait::OnDelete { outdated: outdated as u32 }),
    }
}

fn deployment_wait(deployment: &Workload) -> Option<WorkloadWait> {
    let progress = deployment.status.progress?;
    let is_under_way = progress.old > 0 && progress.stage != Rollout::Complete;
    if deployment.paused && (is_under_way || progress.hash != deployment.template.hash) {
        return Some(WorkloadWait::Paused);
    }
    if !is_under_way {
        return None;
    }
    let is_past_deadline = progress.stage == Rollout::DeadlineExceeded;
    Some(WorkloadWait::RollingOut { old: progress.old, new: progress.updated, is_past_deadline })
}

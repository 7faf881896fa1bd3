//! Why anything other than a Pod waits.

use model::cluster::{Kind, PersistentVolumeClaim, Reference};
use model::sim::{Wait, shortfall};

use super::{
    Cause, ClaimFault, Deadline, Diagnosis, DiskHold, DiskWait, Protection, Situation, Subject,
};

fn untimed(object: Reference, cause: Cause) -> Diagnosis {
    Diagnosis { subject: Subject::Object(object), cause, deadline: None }
}

impl Situation<'_> {
    /// Diagnoses commands, budgets, workloads, claims, volumes and namespaces, in that order.
    pub fn diagnose_objects(&self) -> Vec<Diagnosis> {
        let cluster = self.cluster();
        let mut all = Vec::new();
        for (index, command) in self.trace.commands.iter().enumerate() {
            if command.runs_at(self.moment) {
                let subject = Subject::Command(index);
                all.push(Diagnosis { subject, cause: Cause::Departures, deadline: None });
            }
        }
        all.extend(self.evictions());
        all.extend(self.workloads().into_iter().map(|(object, cause)| untimed(object, cause)));
        all.extend(cluster.claims.iter().filter_map(|claim| self.diagnose_claim(claim)));
        for volume in cluster.volumes.iter().filter(|volume| volume.terminating) {
            let cause = match volume.claim_ref {
                Some(claim) if volume.finalizers.is_empty() => {
                    Cause::Protected(Protection::Claim(claim.name))
                }
                _ => Cause::Finalizers(volume.finalizers.clone()),
            };
            all.push(untimed(Reference::global(Kind::PersistentVolume, volume.name), cause));
        }
        for namespace in cluster.namespaces.iter().filter(|namespace| namespace.terminating) {
            let object = Reference::global(Kind::Namespace, namespace.name);
            all.push(untimed(object, Cause::Protected(Protection::Content)));
        }
        all
    }

    /// Diagnoses the budgets that a drain waits for.
    pub fn evictions(&self) -> Vec<Diagnosis> {
        let cluster = self.cluster();
        let mut all = Vec::new();
        for clock in self.running_clocks().filter(|clock| clock.wait == Wait::Eviction) {
            let (Some(pod), Some(command)) = (&clock.about.pod, clock.about.command) else {
                continue;
            };
            for budget in cluster.budgets.iter().filter(|it| it.selects(pod.namespace, &pod.labels))
            {
                let shortfall = shortfall(cluster, budget);
                all.push(Diagnosis {
                    subject: Subject::Object(budget.reference()),
                    cause: Cause::Eviction { pod: pod.clone(), command, shortfall },
                    deadline: Deadline::of(clock),
                });
            }
        }
        all
    }

    pub fn diagnose_claim(&self, claim: &PersistentVolumeClaim) -> Option<Diagnosis> {
        let cause = match self.claim_fault(claim)? {
            ClaimFault::Terminating => {
                let users: Vec<_> = self.cluster().users_of(claim).map(|pod| pod.name).collect();
                if users.is_empty() {
                    Cause::Finalizers(claim.finalizers.clone())
                } else {
                    Cause::Protected(Protection::Users(users))
                }
            }
            fault => Cause::Unbound(fault),
        };
        let deadline = self.binding_deadline(claim.reference());
        Some(Diagnosis { subject: Subject::Object(claim.reference()), cause, deadline })
    }

    /// Diagnoses the silent Nodes and the disks on their way off that none of these Pods waits for.
    pub(super) fn nodes_and_disks(&self, pods: &[Diagnosis]) -> Vec<Diagnosis> {
        let mut all = Vec::new();
        for clock in self.running_clocks() {
            let Some(node) = clock.about.node else { continue };
            let disk = |volume, hold| {
                let object = Reference::global(Kind::PersistentVolume, volume);
                (object, Cause::Disk(DiskWait { volume, node, hold }))
            };
            let (object, cause) = match (clock.wait, clock.about.volume) {
                (Wait::NodeGrace, _) => {
                    (Reference::global(Kind::Node, node), Cause::MissedHeartbeats)
                }
                (Wait::Detach, Some(volume)) => disk(volume, DiskHold::Detaching),
                (Wait::ForceDetach, Some(volume)) => disk(volume, DiskHold::Mounted),
                _ => continue,
            };
            let deadline = Deadline::of(clock);
            let is_waited_for = pods.iter().any(|pod| match &pod.cause {
                Cause::SilentNode { node: own } | Cause::Unconfirmed { node: own } => {
                    *own == node && cause == Cause::MissedHeartbeats
                }
                Cause::NoNode(_) => deadline.is_some() && pod.deadline == deadline,
                own => *own == cause,
            });
            if !is_waited_for {
                all.push(Diagnosis { subject: Subject::Object(object), cause, deadline });
            }
        }
        all
    }
}

//! Why anything other than a Pod waits.

use std::collections::{HashMap, HashSet};

use model::cluster::{Kind, Name, PersistentVolume, PersistentVolumeClaim, Reference};
use model::sim::{Clock, Wait, shortfall};

use super::{
    Cause, ClaimFault, Deadline, Diagnosis, DiskHold, DiskWait, Protection, Situation, Subject,
};

pub(super) fn untimed(object: Reference, cause: Cause) -> Diagnosis {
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
        all.extend(self.diagnose_workloads());
        all.extend(cluster.claims.iter().filter_map(|claim| self.diagnose_claim(claim)));
        for volume in cluster.volumes.iter().filter(|volume| volume.terminating) {
            let object = Reference::global(Kind::PersistentVolume, volume.name);
            all.push(untimed(object, why_volume_stays(volume)));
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
        // Counting a budget's Pods is slow, and one budget can hold back many evictions.
        let mut shortfalls = HashMap::new();
        for clock in self.running_clocks().filter(|clock| clock.wait == Wait::Eviction) {
            let Some(pod) = &clock.about.pod else { continue };
            let Some(command) = clock.about.command else { continue };
            for budget in cluster.budgets.iter() {
                if !budget.selects(pod.namespace, &pod.labels) {
                    continue;
                }
                let reference = budget.reference();
                let shortfall =
                    *shortfalls.entry(reference).or_insert_with(|| shortfall(cluster, budget));
                all.push(Diagnosis {
                    subject: Subject::Object(reference),
                    cause: Cause::Eviction { pod: pod.clone(), command, shortfall },
                    deadline: Deadline::of(clock),
                });
            }
        }
        all
    }

    pub fn diagnose_claim(&self, claim: &PersistentVolumeClaim) -> Option<Diagnosis> {
        let cause = match self.claim_fault(claim)? {
            ClaimFault::Terminating => self.why_claim_stays(claim),
            fault => Cause::Unbound(fault),
        };
        let deadline = self.binding_deadline(claim);
        Some(Diagnosis { subject: Subject::Object(claim.reference()), cause, deadline })
    }

    fn why_claim_stays(&self, claim: &PersistentVolumeClaim) -> Cause {
        let users: Vec<_> = self.cluster().users_of(claim).map(|pod| pod.name).collect();
        if users.is_empty() {
            Cause::Finalizers(claim.finalizers.clone())
        } else {
            Cause::Protected(Protection::Users(users))
        }
    }

    /// Diagnoses the silent Nodes and the departing disks that none of these Pods waits for.
    pub(super) fn nodes_and_disks(&self, pods: &[Diagnosis]) -> Vec<Diagnosis> {
        let awaited = Awaited::by(pods);
        let all = self.running_clocks().filter_map(|clock| self.node_or_disk(clock));
        all.filter(|diagnosis| !awaited.has(diagnosis)).collect()
    }

    fn node_or_disk(&self, clock: &Clock) -> Option<Diagnosis> {
        let node = clock.about.node?;
        if clock.wait == Wait::NodeGrace {
            return Some(Diagnosis {
                subject: Subject::Object(Reference::global(Kind::Node, node)),
                cause: Cause::MissedHeartbeats,
                deadline: Deadline::of(clock),
            });
        }
        let volume = clock.about.volume?;
        let (hold, deadline) = match clock.wait {
            Wait::Detach => (DiskHold::Detaching, Deadline::of(clock)),
            Wait::ForceDetach => (DiskHold::Mounted, self.unmount_deadline(volume, node)),
            _ => return None,
        };
        Some(Diagnosis {
            subject: Subject::Object(Reference::global(Kind::PersistentVolume, volume)),
            cause: Cause::Disk(DiskWait { volume, node, hold }),
            deadline,
        })
    }
}

fn why_volume_stays(volume: &PersistentVolume) -> Cause {
    match volume.claim_ref {
        Some(claim) if volume.finalizers.is_empty() => {
            Cause::Protected(Protection::Claim(claim.name))
        }
        _ => Cause::Finalizers(volume.finalizers.clone()),
    }
}

/// These are the Nodes and disks that the diagnoses of Pods already speak of.
#[derive(Default)]
struct Awaited {
    silent_nodes: HashSet<Name>,
    /// Each is a volume and the Node that has it.
    disks: HashSet<(Name, Name)>,
    deadlines_for_room: Vec<Deadline>,
}

impl Awaited {
    fn by(pods: &[Diagnosis]) -> Self {
        let mut awaited = Self::default();
        for Diagnosis { cause, deadline, .. } in pods {
            match (cause, deadline) {
                (Cause::SilentNode { node, .. } | Cause::Unconfirmed { node }, _) => {
                    awaited.silent_nodes.insert(*node);
                }
                (Cause::Disk(wait), _) => {
                    awaited.disks.insert((wait.volume, wait.node));
                }
                (Cause::NoNode(_), Some(deadline)) => awaited.deadlines_for_room.push(*deadline),
                _ => {}
            }
        }
        awaited
    }

    fn has(&self, diagnosis: &Diagnosis) -> bool {
        let is_named = match (&diagnosis.subject, &diagnosis.cause) {
            (_, Cause::Disk(wait)) => self.disks.contains(&(wait.volume, wait.node)),
            (Subject::Object(node), _) => self.silent_nodes.contains(&node.name),
            _ => false,
        };
        is_named || diagnosis.deadline.is_some_and(|it| self.deadlines_for_room.contains(&it))
    }
}

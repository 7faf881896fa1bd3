//! Why a claim can't be used.

use model::cluster::{Kind, NO_PROVISIONER, PersistentVolumeClaim, Pod, Reference};
use model::sim::{Key, Wait};

use super::{Cause, ClaimFault, Deadline, Situation};

impl Situation<'_> {
    /// Returns `None` for a claim that is bound, and is to stay.
    pub fn claim_fault(&self, claim: &PersistentVolumeClaim) -> Option<ClaimFault> {
        if claim.terminating {
            return Some(ClaimFault::Terminating);
        }
        if claim.lost {
            return Some(ClaimFault::Lost);
        }
        if claim.is_bound() {
            return None;
        }
        Some(self.why_unbound(claim))
    }

    fn why_unbound(&self, claim: &PersistentVolumeClaim) -> ClaimFault {
        if let Some(volume) = claim.volume_name {
            return ClaimFault::NamedVolume(volume);
        }
        let cluster = self.cluster();
        let Some(class) = cluster.class_of(claim) else {
            return if !claim.wants.class.is_empty() {
                ClaimFault::UnknownClass(claim.wants.class)
            } else if !claim.takes_default_class {
                ClaimFault::NoClass
            } else if cluster.default_class().is_some() {
                ClaimFault::DefaultClassDue
            } else {
                ClaimFault::NoDefaultClass
            };
        };
        if class.waits_for_first_consumer && claim.selected_node.is_none() {
            ClaimFault::NoConsumer
        } else if *class.provisioner == *NO_PROVISIONER {
            ClaimFault::NoProvisioner
        } else if self.state().stopped_provisioners.contains(&class.provisioner) {
            ClaimFault::ProvisionerDown(class.provisioner)
        } else if !claim.selector.0.is_empty() {
            ClaimFault::Selector
        } else {
            ClaimFault::Provisioning { node: claim.selected_node }
        }
    }

    /// Returns the first of the Pod's claims that holds it up.
    pub(super) fn unusable_claim(&self, pod: &Pod) -> Option<Cause> {
        let is_placed = pod.node_name.is_some();
        for &name in &pod.spec.claims {
            let Some(claim) = self.cluster().claims.get_in(&pod.namespace, &name) else {
                return Some(Cause::Claim { claim: name, fault: ClaimFault::Missing });
            };
            let Some(fault) = self.claim_fault(claim) else { continue };
            let has_volume =
                claim.volume_name.is_some_and(|it| self.cluster().volumes.get(&it).is_some());
            let holds_it_up = match fault {
                // It is the claim that waits, for the scheduler to place the Pod.
                ClaimFault::NoConsumer => is_placed,
                ClaimFault::NamedVolume(_) => !(is_placed && has_volume),
                // A real kubelet mounts no claim that is being deleted, where the model's does.
                ClaimFault::Terminating => !(is_placed && has_volume) || self.snapshot.is_some(),
                _ => true,
            };
            if holds_it_up {
                return Some(Cause::Claim { claim: name, fault });
            }
        }
        None
    }

    pub(super) fn claim_deadline(&self, pod: &Pod) -> Option<Deadline> {
        pod.spec.claims.iter().find_map(|claim| {
            self.binding_deadline(Reference::new(
                Kind::PersistentVolumeClaim,
                pod.namespace,
                *claim,
            ))
        })
    }

    pub(super) fn binding_deadline(&self, claim: Reference) -> Option<Deadline> {
        self.deadline(&[Wait::Provision, Wait::Resync], Key::Object(claim))
    }
}

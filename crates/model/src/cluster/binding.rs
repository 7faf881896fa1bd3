//! These are the rules by which a claim and a volume suit each other (`pv_controller.go`, and
//! `FindMatchingVolume` in `component-helpers/storage/volume/pv_helpers.go`).

use super::{ClaimRef, PersistentVolume, PersistentVolumeClaim, VolumePhase};

/// This is why a claim can't bind to the volume that it names. It prints as the volume binder's
/// own words, and the claim's `wants` and the volume's `offers` have the values that differ.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum BindingObstacle {
    /// The volume is bound to this other claim, was bound to it, or is kept for it. That may be an
    /// earlier claim of the same name.
    #[error("already bound to a different claim")]
    BoundToAnotherClaim(ClaimRef),
    #[error("the volume is marked for deletion")]
    VolumeTerminating,
    #[error("requested PV is too small")]
    TooSmall,
    #[error("storageClassName does not match")]
    StorageClass,
    #[error("volumeAttributesClassName does not match")]
    AttributesClass,
    #[error("incompatible volumeMode")]
    VolumeMode,
    #[error("incompatible accessMode")]
    AccessMode,
}

/// Returns the first thing that keeps a claim from the volume that its `volumeName` names, or
/// `None` if the volume binder would bind the two or has done so.
pub fn binding_obstacle(
    claim: &PersistentVolumeClaim,
    volume: &PersistentVolume,
) -> Option<BindingObstacle> {
    match volume.claim_ref {
        // The binder trusts a volume that names the claim in turn, and checks nothing more.
        Some(_) if volume.is_reserved_for(claim) => None,
        Some(other) => Some(BindingObstacle::BoundToAnotherClaim(other)),
        None if claim.is_bound() => None,
        None => volume.mismatch(claim),
    }
}

impl PersistentVolume {
    /// This is `checkVolumeSatisfyClaim`.
    fn mismatch(&self, claim: &PersistentVolumeClaim) -> Option<BindingObstacle> {
        let offers = &self.offers;
        let wants = &claim.wants;
        if self.terminating {
            Some(BindingObstacle::VolumeTerminating)
        } else if offers.bytes < wants.bytes {
            Some(BindingObstacle::TooSmall)
        } else if offers.class != wants.class {
            Some(BindingObstacle::StorageClass)
        } else if offers.attributes_class != wants.attributes_class {
            Some(BindingObstacle::AttributesClass)
        } else if offers.block != wants.block {
            Some(BindingObstacle::VolumeMode)
        } else if !self.has_access_modes_of(claim) {
            Some(BindingObstacle::AccessMode)
        } else {
            None
        }
    }

    pub fn has_access_modes_of(&self, claim: &PersistentVolumeClaim) -> bool {
        claim.wants.access_modes.iter().all(|mode| self.offers.access_modes.contains(mode))
    }

    pub fn is_reserved_for(&self, claim: &PersistentVolumeClaim) -> bool {
        let Some(reserved) = self.claim_ref else { return false };
        reserved.namespace == claim.namespace
            && reserved.name == claim.name
            && reserved.uid.is_none_or(|uid| uid == claim.uid)
    }

    /// Returns whether it is reserved for the claim, and passes the few tests that a search for a
    /// volume puts even to such a one.
    pub(crate) fn is_usable_reservation_for(&self, claim: &PersistentVolumeClaim) -> bool {
        self.is_reserved_for(claim)
            && !self.terminating
            && self.offers.bytes >= claim.wants.bytes
            && self.offers.attributes_class == claim.wants.attributes_class
            && self.offers.block == claim.wants.block
    }

    pub fn is_free_for(&self, claim: &PersistentVolumeClaim) -> bool {
        self.claim_ref.is_none()
            && self.phase == VolumePhase::Available
            && self.mismatch(claim).is_none()
            && claim.selector.matches(&self.labels)
    }
}

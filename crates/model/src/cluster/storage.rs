use super::{
    Kind, LabelSelector, Meta, Name, NodeSelectorTerm, Object, Operator, Reference, Time, Uid, ZONE,
};

/// The provisioner of a class whose volumes are all made by hand.
pub const NO_PROVISIONER: &str = "kubernetes.io/no-provisioner";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PersistentVolume {
    pub meta: Meta,
    /// Empty for a volume that no CSI driver serves, such as a local or an NFS one.
    pub driver: Name,
    /// With the driver, this identifies the disk: two volumes can name the same one.
    pub handle: Name,
    /// ReadWriteMany or ReadOnlyMany: several Nodes may have it attached.
    pub multi_attach: bool,
    /// It is of an in-tree type, and the driver is the one that took that type over.
    pub migrated: bool,
    /// A Node must match one of these terms.
    pub node_affinity: Option<Vec<NodeSelectorTerm>>,
    pub offers: Storage,
    pub claim_ref: Option<ClaimRef>,
    pub phase: VolumePhase,
    /// `persistentVolumeReclaimPolicy: Delete`.
    pub deleted_on_release: bool,
    /// Whether a provisioner made it, and so can delete it.
    pub provisioned: bool,
    /// Whether the finalizer of volume protection was taken off.
    pub unprotected: bool,
}

/// What a claim asks for, or a volume has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Storage {
    /// Empty for no class.
    pub class: Name,
    pub attributes_class: Name,
    pub bytes: i64,
    pub access_modes: Vec<Name>,
    /// `volumeMode: Block`.
    pub block: bool,
}

/// The claim that a volume is bound to, was bound to, or is kept for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClaimRef {
    pub namespace: Name,
    pub name: Name,
    pub uid: Option<Name>,
}

impl ClaimRef {
    pub fn reference(self) -> Reference {
        Reference { kind: Kind::PersistentVolumeClaim, namespace: self.namespace, name: self.name }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum VolumePhase {
    #[default]
    Pending,
    Available,
    Bound,
    Released,
    Failed,
}

impl PersistentVolume {
    /// The zone that it is tied to, if there is just one.
    pub fn zone(&self) -> Option<&str> {
        let [term] = self.node_affinity.as_deref().unwrap_or_default() else {
            // A regional disk's label lists its zones, with two underscores between them.
            return self.labels.get(ZONE).filter(|zones| !zones.contains("__"));
        };
        let rule = term.match_expressions.iter().find(|rule| *rule.key == *ZONE)?;
        let [zone] = &rule.values[..] else { return None };
        (rule.operator == Operator::In).then_some(zone)
    }
}

/// The tests of `FindMatchingVolume` in `component-helpers/storage/volume/pv_helpers.go`.
impl PersistentVolume {
    pub fn is_big_enough_for(&self, claim: &PersistentVolumeClaim) -> bool {
        let (offers, wants) = (&self.offers, &claim.wants);
        !self.terminating
            && offers.bytes >= wants.bytes
            && (offers.attributes_class, offers.block) == (wants.attributes_class, wants.block)
    }

    pub fn has_access_modes_of(&self, claim: &PersistentVolumeClaim) -> bool {
        claim.wants.access_modes.iter().all(|mode| self.offers.access_modes.contains(mode))
    }

    /// Why it can't serve the claim, in the words of `checkVolumeSatisfyClaim` in `pv_controller.go`.
    pub fn mismatch(&self, claim: &PersistentVolumeClaim) -> Option<&'static str> {
        let (offers, wants) = (&self.offers, &claim.wants);
        let reasons = [
            (self.terminating, "the volume is marked for deletion"),
            (offers.bytes < wants.bytes, "requested PV is too small"),
            (offers.class != wants.class, "storageClassName does not match"),
            (
                offers.attributes_class != wants.attributes_class,
                "volumeAttributesClassName does not match",
            ),
            (offers.block != wants.block, "incompatible volumeMode"),
            (!self.has_access_modes_of(claim), "incompatible accessMode"),
        ];
        reasons.into_iter().find_map(|(holds, why)| holds.then_some(why))
    }

    pub fn is_reserved_for(&self, claim: &PersistentVolumeClaim) -> bool {
        self.claim_ref.is_some_and(|own| {
            (own.namespace, own.name) == (claim.namespace, claim.name)
                && own.uid.is_none_or(|uid| uid == claim.uid)
        })
    }

    pub fn is_free_for(&self, claim: &PersistentVolumeClaim) -> bool {
        self.claim_ref.is_none()
            && self.phase == VolumePhase::Available
            && self.mismatch(claim).is_none()
            && claim.selector.matches(&self.labels)
    }
}

impl PersistentVolumeClaim {
    pub fn reference(&self) -> Reference {
        Reference { kind: Kind::PersistentVolumeClaim, namespace: self.namespace, name: self.name }
    }

    pub fn claim_ref(&self) -> ClaimRef {
        ClaimRef { namespace: self.namespace, name: self.name, uid: Some(self.uid) }
    }

    pub fn is_bound(&self) -> bool {
        self.volume_name.is_some() && !self.bind_pending
    }

    /// The STATUS column of `kubectl get pvc`.
    pub fn status(&self) -> &'static str {
        match self.is_bound() {
            _ if self.terminating => "Terminating",
            _ if self.lost => "Lost",
            true => "Bound",
            false => "Pending",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PersistentVolumeClaim {
    pub meta: Meta,
    /// Whether the finalizer of claim protection was taken off.
    pub unprotected: bool,
    pub volume_name: Option<Name>,
    pub uid: Name,
    /// It names a volume, and the volume controller has yet to confirm that.
    pub bind_pending: bool,
    /// Its phase is Lost.
    pub lost: bool,
    /// The uid of its owner, if that is a Pod.
    pub controller: Option<Uid>,
    /// The Node for which the scheduler has asked that it be provisioned.
    pub selected_node: Option<Name>,
    /// When the volume controller handed it to its class's provisioner.
    pub provisioning_since: Option<Time>,
    /// It has no `storageClassName`, not even an empty one, and so takes the default class.
    pub takes_default_class: bool,
    pub wants: Storage,
    pub selector: LabelSelector,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StorageClass {
    pub meta: Meta,
    pub is_default: bool,
    /// `reclaimPolicy: Retain`.
    pub retains: bool,
    /// `allowVolumeExpansion`.
    pub allows_expansion: bool,
    /// A CSI driver's name, also where the class names the in-tree type that it took over.
    pub provisioner: Name,
    pub waits_for_first_consumer: bool,
    /// A Node must match one of these terms, if there are any.
    pub allowed_topologies: Vec<NodeSelectorTerm>,
}

impl StorageClass {
    /// A CSI driver's name has no slash, and every other provisioner's has one.
    pub fn driver(&self) -> Option<Name> {
        Some(self.provisioner).filter(|name| !name.contains('/'))
    }
}

/// A disk of an in-tree type, written into a Pod's spec.
#[derive(Clone, Debug, PartialEq)]
pub struct InlineDisk {
    /// The CSI driver that took the type over, or else the type's own name.
    pub driver: &'static str,
    pub handle: Name,
    /// Ceph's. Two of its images are the same only if they share one of these.
    pub monitors: Vec<Name>,
    pub sharing: Sharing,
}

/// Which Pods on one Node may use an inline disk together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sharing {
    Exclusive,
    /// This Pod only reads, and so can share with others that do.
    AmongReaders,
    Unchecked,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct VolumeAttachment {
    pub volume: Name,
    pub node: Name,
    pub created_at: Time,
    pub attached: bool,
    /// It has a deletion timestamp, and goes when the driver has detached the disk.
    pub detaching: bool,
    pub deleted_at: Option<Time>,
    pub attach_error: Option<AttachError>,
    /// Its driver gets no further with it, for a reason that a snapshot shows and the model lacks.
    pub stalled: bool,
    /// When the run began its Node had not confirmed the unmount, and no Pod there shows that.
    pub left_mounted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AttachError {
    pub fault: AttachFault,
    /// How often the attach has failed.
    pub failures: u32,
    pub last_at: Time,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AttachFault {
    NoSlot,
    /// The machine is not in the disk's zone, whatever its Node's label says.
    OtherZone,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CsiDriver {
    pub meta: Meta,
    pub attach_required: bool,
}

#[derive(Debug, PartialEq)]
pub struct CsiNode {
    pub name: Name,
    pub drivers: Vec<CsiNodeDriver>,
}

#[derive(Debug, PartialEq)]
pub struct CsiNodeDriver {
    pub name: Name,
    /// `allocatable.count`.
    pub count: Option<u32>,
}

/// Scoped by volume: its real name is only a hash of the volume and the Node.
impl Object for VolumeAttachment {
    fn key(&self) -> (&str, &str) {
        (&self.volume, &self.node)
    }
}

impl Object for CsiNode {
    fn key(&self) -> (&str, &str) {
        ("", &self.name)
    }
}

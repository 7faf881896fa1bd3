use super::{LabelSelector, Labels, Name, NodeSelectorTerm, Object, Time, Uid};

#[derive(Debug, Default, PartialEq)]
pub struct PersistentVolume {
    pub name: Name,
    /// Empty for a volume that no CSI driver serves, such as a local or an NFS one.
    pub driver: Name,
    /// With the driver, this identifies the disk: two volumes can name the same one.
    pub handle: Name,
    /// ReadWriteMany or ReadOnlyMany: several Nodes may have it attached.
    pub multi_attach: bool,
    /// It is of an in-tree type, and the driver is the one that took that type over.
    pub migrated: bool,
    pub labels: Labels,
    /// A Node must match one of these terms.
    pub node_affinity: Option<Vec<NodeSelectorTerm>>,
    pub offers: Storage,
    pub availability: Availability,
}

/// What a claim asks for, or a volume has.
#[derive(Debug, Default, PartialEq)]
pub struct Storage {
    /// Empty for no class.
    pub class: Name,
    pub attributes_class: Name,
    pub bytes: i64,
    pub access_modes: Vec<Name>,
    /// `volumeMode: Block`.
    pub block: bool,
}

/// Which unbound claims may take a volume.
#[derive(Debug, Default, PartialEq)]
pub enum Availability {
    #[default]
    None,
    Any,
    /// By its `claimRef`, which can name the claim's uid as well.
    ReservedFor {
        namespace: Name,
        claim: Name,
        uid: Option<Name>,
    },
}

#[derive(Debug, Default, PartialEq)]
pub struct PersistentVolumeClaim {
    pub namespace: Name,
    pub name: Name,
    pub volume_name: Option<Name>,
    pub uid: Name,
    /// It names a volume, and the volume controller has yet to confirm that.
    pub bind_pending: bool,
    /// Its phase is Lost.
    pub lost: bool,
    pub deleting: bool,
    /// The Pod for which it was made, if it is an ephemeral volume's.
    pub controller: Option<Uid>,
    /// The Node for which the scheduler has asked that it be provisioned.
    pub selected_node: Option<Name>,
    pub wants: Storage,
    pub selector: LabelSelector,
}

#[derive(Debug, PartialEq)]
pub struct StorageClass {
    pub name: Name,
    /// A CSI driver's name, also where the class names the in-tree type that it took over.
    pub provisioner: Name,
    pub waits_for_first_consumer: bool,
    /// A Node must match one of these terms, if there are any.
    pub allowed_topologies: Vec<NodeSelectorTerm>,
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
    /// How often the attach has failed, and when it last did.
    pub attach_error: Option<(u32, Time)>,
}

#[derive(Debug, PartialEq)]
pub struct CsiDriver {
    pub name: Name,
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

impl Object for PersistentVolume {
    fn key(&self) -> (&str, &str) {
        ("", &self.name)
    }
}

impl Object for PersistentVolumeClaim {
    fn key(&self) -> (&str, &str) {
        (&self.namespace, &self.name)
    }
}

/// Scoped by volume: its real name is only a hash of the volume and the Node.
impl Object for VolumeAttachment {
    fn key(&self) -> (&str, &str) {
        (&self.volume, &self.node)
    }
}

impl Object for StorageClass {
    fn key(&self) -> (&str, &str) {
        ("", &self.name)
    }
}

impl Object for CsiDriver {
    fn key(&self) -> (&str, &str) {
        ("", &self.name)
    }
}

impl Object for CsiNode {
    fn key(&self) -> (&str, &str) {
        ("", &self.name)
    }
}

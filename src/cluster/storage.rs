use super::{Name, Object, Time};

#[derive(Debug, Default, PartialEq)]
pub struct PersistentVolume {
    pub name: Name,
    pub driver: Name,
    /// With the driver, this identifies the disk: two volumes can name the same one.
    pub handle: Name,
    /// ReadWriteMany or ReadOnlyMany: several Nodes may have it attached.
    pub multi_attach: bool,
}

#[derive(Debug, Default, PartialEq)]
pub struct PersistentVolumeClaim {
    pub namespace: Name,
    pub name: Name,
    pub volume_name: Option<Name>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct VolumeAttachment {
    pub volume: Name,
    pub node: Name,
    pub created_at: Time,
    pub attached: bool,
    /// It has a deletion timestamp, and goes when the driver has detached the disk.
    pub detaching: bool,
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

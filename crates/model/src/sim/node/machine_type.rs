//! These describe a machine before it exists: by its type in a story, or by its size in a file.

use crate::cluster::{GIB, Name, Node};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MachineType {
    pub cpus: i64,
    pub memory_gib: i64,
    pub max_pods: i64,
    /// This is the driver's first answer to NodeGetInfo, where 0 means no limit.
    pub max_volumes: u32,
    /// Without this, no attach is ever refused.
    pub hardware: Option<Hardware>,
    pub labels: &'static [(&'static str, &'static str)],
    /// This is the key of a NoSchedule taint that the kubelet registers with.
    pub taint: Option<&'static str>,
}

impl Default for MachineType {
    fn default() -> Self {
        Self {
            cpus: 8,
            memory_gib: 32,
            max_pods: 110,
            max_volumes: 8,
            hardware: None,
            labels: &[],
            taint: None,
        }
    }
}

/// This is what a machine can really have attached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hardware {
    pub attachments: u32,
    /// This counts the root disk, and any local ones.
    pub own_disks: u32,
    /// Network interfaces take attachments too.
    pub shared: bool,
}

impl Hardware {
    /// Returns how many attachments are left for volumes.
    pub fn capacity(self, interfaces: u32) -> u32 {
        let for_interfaces = if self.shared { interfaces } else { 0 };
        self.attachments.saturating_sub(self.own_disks + for_interfaces)
    }
}

/// This is a Node's size and place, with the defaults of a scenario file.
#[derive(Clone, Copy, Debug)]
pub struct NodeSize {
    pub zone: Name,
    pub millicores: i64,
    pub bytes: i64,
    pub pods: i64,
    pub slots: u32,
}

impl Default for NodeSize {
    fn default() -> Self {
        Self { zone: "zone-a".into(), millicores: 8000, bytes: 32 * GIB, pods: 110, slots: 8 }
    }
}

impl NodeSize {
    pub fn node(self, name: Name) -> Node {
        let mut node = Node::new(name, &self.zone, self.millicores, self.bytes, self.pods);
        // Every kubelet reports these two, and many charts ask for them.
        node.labels.set("kubernetes.io/arch", "amd64");
        node.allocatable.set("ephemeral-storage".into(), 100 * GIB);
        node
    }
}

//! The API objects that decide where a Pod can run, as plain data.

mod name;
mod node;
mod placement;
mod pod;
mod resources;
mod selector;
mod storage;
mod store;
mod time;
mod version;

pub use name::{Name, hash};
pub use node::*;
pub use placement::*;
pub use pod::*;
pub use resources::*;
pub use selector::*;
pub use storage::*;
pub use store::*;
pub use time::*;
pub use version::*;

/// What the API server holds at one moment. A clone shares every object with the original.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cluster {
    pub nodes: Store<Node>,
    pub csi_nodes: Store<CsiNode>,
    pub csi_drivers: Store<CsiDriver>,
    pub storage_classes: Store<StorageClass>,
    pub volumes: Store<PersistentVolume>,
    pub claims: Store<PersistentVolumeClaim>,
    pub attachments: Store<VolumeAttachment>,
    pub namespaces: Store<Namespace>,
    pub pods: Store<Pod>,
}

impl Cluster {
    pub fn pod(&self, uid: Uid) -> Option<&std::rc::Rc<Pod>> {
        self.pods.iter().find(|pod| pod.uid == uid)
    }

    /// The volumes bound to a Pod's claims.
    pub fn volumes_of(&self, pod: &Pod) -> Vec<&PersistentVolume> {
        let volume = |claim: &Name| {
            let claim = self.claims.get_in(&pod.namespace, claim)?;
            self.volumes.get(claim.volume_name.as_ref()?)
        };
        pod.spec.claims.iter().filter_map(volume).map(|volume| &**volume).collect()
    }

    pub fn uses(&self, pod: &Pod, volume: &str) -> bool {
        self.volumes_of(pod).iter().any(|own| *own.name == *volume)
    }

    pub fn class_of(&self, claim: &PersistentVolumeClaim) -> Option<&StorageClass> {
        self.storage_classes.get(&claim.wants.class).map(|class| &**class)
    }

    /// A driver with no CSIDriver object is taken to attach.
    pub fn attach_required(&self, volume: &PersistentVolume) -> bool {
        self.csi_drivers.get(&volume.driver).is_none_or(|driver| driver.attach_required)
    }

    /// The ceiling that the scheduler believes. `None` is no ceiling; zero admits nothing.
    pub fn volume_limit(&self, node: &str, driver: &str) -> Option<u32> {
        self.csi_nodes.get(node)?.drivers.iter().find(|entry| *entry.name == *driver)?.count
    }
}

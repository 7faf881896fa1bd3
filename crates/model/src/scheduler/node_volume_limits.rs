//! `nodevolumelimits/csi.go`, v1.34.

use super::{ClusterEvent, Filter, NodeInfo, Plugin, PreFilter, Refusal, Snapshot};
use crate::cluster::{Cluster, Object, Pod};

pub static FILTER: Filter = Filter {
    plugin: Plugin::NodeVolumeLimits,
    pre_filter,
    requeue_on: &[
        ClusterEvent::VolumeLimitRaised,
        ClusterEvent::VolumeUserDeleted,
        ClusterEvent::VolumeAttachmentDeleted,
        ClusterEvent::ClaimAdded,
    ],
};

/// The older source of limits, which only a snapshot can hold.
pub static NODE_STATUS_LIMITS: Filter = Filter { pre_filter: node_status_limits, ..FILTER };

/// The filter's sum for one driver on one Node.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Slots {
    /// Distinct volumes of the Node's Pods.
    pub used: u32,
    /// VolumeAttachments that none of those Pods uses, where the release counts them.
    pub leftover: u32,
    /// The incoming Pod's volumes that no Pod there uses. Its own leftover is thus counted twice.
    pub new: u32,
    pub limit: Option<u32>,
}

impl Slots {
    pub fn count(snapshot: &Snapshot, info: &NodeInfo, driver: &str, pod: Option<&Pod>) -> Self {
        let cluster = snapshot.cluster;
        let used = disks(cluster, driver, &info.pods);
        let unused = |disk: &&Disk| used.binary_search(disk).is_err();
        let counted = if snapshot.version.attachments_count { &info.attachments[..] } else { &[] };
        let volumes = counted.iter().filter_map(|a| cluster.volumes.get(&a.volume));
        let own = volumes.filter(|volume| *volume.driver == *driver && !volume.migrated);
        let attached = distinct(own.map(|volume| ("", &*volume.handle)).collect());
        Self {
            used: used.len() as u32,
            leftover: attached.iter().filter(unused).count() as u32,
            new: disks(cluster, driver, pod.as_slice()).iter().filter(unused).count() as u32,
            limit: cluster.volume_limit(&info.node.name, driver),
        }
    }

    pub fn held(self) -> u32 {
        self.used + self.leftover
    }

    /// An over-full Node still takes a Pod that adds nothing.
    pub fn exceeded(self) -> bool {
        self.new > 0 && self.limit.is_some_and(|limit| self.held() + self.new > limit)
    }
}

/// A volume's handle, or the namespace and name of a claim that has no volume yet.
type Disk<'a> = (&'a str, &'a str);

fn distinct(mut disks: Vec<Disk>) -> Vec<Disk> {
    disks.sort_unstable();
    disks.dedup();
    disks
}

/// The distinct volumes that these Pods have from one driver, sorted.
fn disks<'a>(cluster: &'a Cluster, driver: &str, pods: &[&'a Pod]) -> Vec<Disk<'a>> {
    let mut disks = Vec::new();
    for pod in pods {
        for claim in pod.spec.claims.iter().filter_map(|c| cluster.claims.get_in(&pod.namespace, c))
        {
            let (owner, disk) =
                match claim.volume_name.as_ref().and_then(|v| cluster.volumes.get(v)) {
                    Some(volume) => (Some(&volume.driver), ("", &*volume.handle)),
                    None => (cluster.class_of(claim).map(|class| &class.provisioner), claim.key()),
                };
            if owner.is_some_and(|owner| **owner == *driver) {
                disks.push(disk);
            }
        }
        for disk in pod.spec.inline_disks.iter().filter(|disk| disk.driver == driver) {
            disks.push(("", &disk.handle));
        }
    }
    distinct(disks)
}

fn pre_filter<'a>(snapshot: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    if pod.spec.claims.is_empty() && pod.spec.inline_disks.is_empty() {
        return PreFilter::Skip;
    }
    PreFilter::refuse_if(Refusal::VolumeLimit, move |info| {
        let csi_node = snapshot.cluster.csi_nodes.get(&info.node.name);
        let mut drivers = csi_node.into_iter().flat_map(|csi_node| &csi_node.drivers);
        drivers.any(|driver| Slots::count(snapshot, info, &driver.name, Some(pod)).exceeded())
    })
}

fn node_status_limits<'a>(snapshot: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    if !snapshot.version.node_status_limits {
        return PreFilter::Skip;
    }
    PreFilter::refuse_if(Refusal::VolumeLimit, move |info| {
        info.node.allocatable.0.iter().any(|(resource, amount)| {
            let Some(driver) = resource.strip_prefix("attachable-volumes-csi-") else {
                return false;
            };
            let slots = Slots::count(snapshot, info, driver, Some(pod));
            let limit = slots.limit.or(u32::try_from(*amount).ok());
            Slots { limit, ..slots }.exceeded()
        })
    })
}

//! `nodevolumelimits/csi.go`, v1.34.

use super::{ClusterEvent, Filter, NodeInfo, PreFilter, Refusal, Snapshot};
use crate::cluster::{Cluster, Pod};

pub static FILTER: Filter = Filter {
    name: "NodeVolumeLimits",
    pre_filter,
    requeue_on: &[
        ClusterEvent::VolumeLimitRaised,
        ClusterEvent::VolumeUserDeleted,
        ClusterEvent::VolumeAttachmentDeleted,
    ],
};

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
        let used = handles(cluster, driver, &info.pods);
        let unused = |handle: &str| used.binary_search(&handle).is_err();
        let counted = if snapshot.version.attachments_count { &info.attachments[..] } else { &[] };
        let leftover = counted
            .iter()
            .filter_map(|attachment| cluster.volumes.get(&attachment.volume))
            .filter(|volume| *volume.driver == *driver && unused(&volume.handle));
        Self {
            used: used.len() as u32,
            leftover: leftover.count() as u32,
            new: handles(cluster, driver, pod.as_slice()).iter().filter(|h| unused(h)).count()
                as u32,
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

/// The distinct volumes that these Pods have from one driver, sorted.
fn handles<'a>(cluster: &'a Cluster, driver: &str, pods: &[&Pod]) -> Vec<&'a str> {
    let mut handles = Vec::new();
    for pod in pods {
        for volume in cluster.volumes_of(pod) {
            if *volume.driver == *driver
                && let Err(index) = handles.binary_search(&&*volume.handle)
            {
                handles.insert(index, &*volume.handle);
            }
        }
    }
    handles
}

fn pre_filter<'a>(snapshot: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    if pod.spec.claims.is_empty() {
        return PreFilter::Skip;
    }
    PreFilter::Check(Box::new(move |info| {
        let drivers = &snapshot.cluster.csi_nodes.get(&info.node.name)?.drivers;
        let full =
            drivers.iter().any(|d| Slots::count(snapshot, info, &d.name, Some(pod)).exceeded());
        full.then(|| Refusal::resolvable("node(s) exceed max volume count"))
    }))
}

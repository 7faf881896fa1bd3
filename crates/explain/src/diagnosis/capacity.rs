//! How full each Node is.

use std::collections::BTreeMap;

use import::progress;
use import::snapshot::facts::PodFacts;
use model::cluster::quantity::amount;
use model::cluster::{CPU, MEMORY, PODS, Pod, ZONE};
use model::scheduler::NodeInfo;
use model::scheduler::node_volume_limits::Slots;
use serde::{Deserialize, Serialize};

use super::Examination;
use crate::pod::full_name;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Capacity {
    pub name: String,
    pub zone: Option<String>,
    pub ready: bool,
    pub cordoned: bool,
    /// Of whichever of its resources or slots is fullest, in percent.
    pub fullness: i64,
    /// CPU, memory and the Pod count, then any other resource that a Pod there requests.
    pub resources: Vec<Usage>,
    pub slots: Vec<DriverSlots>,
}

/// In millicores, bytes or units.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub resource: String,
    pub allocatable: i64,
    pub requested: i64,
    /// The sum of its Pods' limits, for CPU and memory. Past allocatable, it is overcommitted.
    pub limits: Option<i64>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct DriverSlots {
    pub driver: String,
    pub limit: Option<u32>,
    pub held: u32,
    /// What the Pod in question would add.
    pub new: u32,
    pub holders: Vec<Holder>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Holder {
    /// A claim's name, where it has no volume yet.
    pub volume: String,
    /// Empty where only a VolumeAttachment holds the slot.
    pub pods: Vec<String>,
    pub detaching: bool,
}

fn percent(part: i64, whole: i64) -> i64 {
    match whole {
        0 if part > 0 => 100,
        _ => (i128::from(part) * 100 / i128::from(whole.max(1))).min(99_999) as i64,
    }
}

impl Usage {
    pub fn percent(&self) -> i64 {
        percent(self.requested, self.allocatable)
    }

    pub fn limits_percent(&self) -> Option<i64> {
        self.limits.map(|limits| percent(limits, self.allocatable))
    }

    pub fn words(&self) -> String {
        let spell = |value| amount(&self.resource, value);
        format!("{} of {}", spell(self.requested), spell(self.allocatable))
    }
}

impl DriverSlots {
    pub fn percent(&self) -> i64 {
        self.limit.map_or(
            0,
            |limit| if limit == 0 { 100 } else { percent(self.held.into(), limit.into()) },
        )
    }

    pub fn words(&self) -> String {
        match self.limit {
            Some(limit) => format!("{} of {limit}", self.held),
            None => format!("{}, no limit", self.held),
        }
    }

    pub(super) fn exceeded(&self) -> bool {
        Slots { used: self.held, leftover: 0, new: self.new, limit: self.limit }.exceeded()
    }
}

impl Holder {
    pub fn words(&self) -> String {
        match (&self.pods[..], self.detaching) {
            ([], true) => "no Pod: it is still detaching".into(),
            ([], false) => "no Pod: only its VolumeAttachment".into(),
            (pods, _) => pods.join(", "),
        }
    }
}

impl Examination<'_> {
    pub(super) fn capacities(&self) -> Vec<Capacity> {
        progress::report(format_args!("Adding up {} Nodes", self.snapshot.nodes.len()));
        let mut all: Vec<_> = self.snapshot.nodes.iter().map(|info| self.capacity(info)).collect();
        all.sort_by_key(|node| -node.fullness);
        all
    }

    fn capacity(&self, info: &NodeInfo) -> Capacity {
        let node = info.node;
        let about: Vec<_> = info.pods.iter().map(|pod| self.inventory.about(pod)).collect();
        let limits = |of: fn(&PodFacts) -> i64| {
            Some(about.iter().map(|pod| of(pod)).fold(0, i64::saturating_add))
        };
        let usage = |resource: &str, limits| Usage {
            resource: resource.into(),
            allocatable: node.allocatable.get(resource),
            requested: if resource == PODS {
                info.pods.len() as i64
            } else {
                info.requested(resource)
            },
            limits,
        };
        let mut resources = vec![
            usage(CPU, limits(|pod| pod.cpu_limit)),
            usage(MEMORY, limits(|pod| pod.memory_limit)),
            usage(PODS, None),
        ];
        let others =
            node.allocatable.0.iter().filter(|(name, _)| ![CPU, MEMORY, PODS].contains(&&**name));
        resources
            .extend(others.map(|(name, _)| usage(name, None)).filter(|usage| usage.requested > 0));
        let slots = self.slots(info, None);
        let shares =
            resources.iter().map(Usage::percent).chain(slots.iter().map(DriverSlots::percent));
        Capacity {
            name: node.name.to_string(),
            zone: node.labels.get(ZONE).map(String::from),
            ready: !self.inventory.is_lost(&node.name),
            cordoned: node.unschedulable,
            fullness: shares.max().unwrap_or(0),
            resources,
            slots,
        }
    }

    /// The counts are the filter's own.
    pub(super) fn slots(&self, info: &NodeInfo, pod: Option<&Pod>) -> Vec<DriverSlots> {
        let csi_node = self.snapshot.cluster.csi_nodes.get(&info.node.name);
        let of = |driver: &str| {
            let slots = Slots::count(&self.snapshot, info, driver, pod);
            let holders = self.slot_holders(info, driver);
            DriverSlots {
                driver: driver.into(),
                limit: slots.limit,
                held: slots.held(),
                new: slots.new,
                holders,
            }
        };
        let all = csi_node.iter().flat_map(|node| &node.drivers).map(|driver| of(&driver.name));
        all.filter(|slots| slots.limit.is_some() || slots.held > 0).collect()
    }

    fn slot_holders(&self, info: &NodeInfo, driver: &str) -> Vec<Holder> {
        let cluster = self.snapshot.cluster;
        let mut all = BTreeMap::new();
        let holder =
            |volume: &str| Holder { volume: volume.into(), pods: Vec::new(), detaching: false };
        for pod in &info.pods {
            let claims =
                pod.spec.claims.iter().filter_map(|c| cluster.claims.get_in(&pod.namespace, c));
            let claimed = claims.filter_map(|claim| {
                match claim.volume_name.as_ref().and_then(|v| cluster.volumes.get(v)) {
                    Some(volume) => Some((&*volume.driver, ("", &volume.handle), &volume.name)),
                    None => Some((
                        &*cluster.class_of(claim)?.provisioner,
                        (&*claim.namespace, &claim.name),
                        &claim.name,
                    )),
                }
            });
            let inline = pod
                .spec
                .inline_disks
                .iter()
                .map(|disk| (disk.driver, ("", &disk.handle), &disk.handle));
            for (_, disk, name) in claimed.chain(inline).filter(|(owner, ..)| *owner == driver) {
                all.entry(disk).or_insert_with(|| holder(name)).pods.push(full_name(pod));
            }
        }
        for attachment in
            info.attachments.iter().filter(|_| self.snapshot.version.attachments_count)
        {
            if let Some(volume) = cluster
                .volumes
                .get(&attachment.volume)
                .filter(|v| *v.driver == *driver && !v.migrated)
            {
                all.entry(("", &volume.handle)).or_insert_with(|| holder(&volume.name)).detaching =
                    attachment.detaching;
            }
        }
        let mut holders: Vec<_> = all.into_values().collect();
        holders.sort_by_key(|holder| holder.pods.is_empty());
        holders
    }
}

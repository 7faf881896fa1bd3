//! Where a Pod's disk is, and what the attach/detach controller waits for (`reconciler.go`, v1.34).

mod driver;
mod in_use;
mod unwanted;

use super::finding::{Finding, HeldDisk, Wait};
use super::{Examination, gaps};
use crate::pod::full_name;
use import::snapshot::facts::AttachmentFacts;
use model::cluster::{Name, PersistentVolume, Pod};

impl<'a> Examination<'a> {
    /// How a Node's status names a volume. `None` for one that no driver attaches.
    fn unique_name(&self, volume: &PersistentVolume) -> Option<Name> {
        self.inventory.facts.volumes.get(&volume.name)?.unique_name
    }

    fn disks(&self, pod: &Pod) -> impl Iterator<Item = &'a PersistentVolume> + use<'a> {
        let cluster = self.snapshot.cluster;
        let mut volumes = cluster.volumes_of(pod);
        volumes
            .retain(|volume| self.unique_name(volume).is_some() && cluster.attach_required(volume));
        volumes.into_iter()
    }

    /// Whether a replacement on another Node would wait for a detach, or the snapshot can't tell.
    pub(super) fn may_hold_a_disk(&self, pod: &Pod) -> bool {
        self.has_unknown_disks(pod) || self.disks(pod).any(|volume| !volume.multi_attach)
    }

    /// Those that the snapshot lacks, or whose attachment the model does not follow.
    pub(super) fn has_unknown_disks(&self, pod: &Pod) -> bool {
        self.snapshot.cluster.volumes_of(pod).len() < pod.spec.claims.len()
            || !pod.spec.inline_disks.is_empty()
    }

    fn holders(&self, volume: &PersistentVolume) -> Vec<&'a str> {
        let attachments = self.snapshot.cluster.attachments.within(&volume.name).iter();
        let reported = self.unique_name(volume).and_then(|name| self.attached_to.get(&*name));
        attachments
            .map(|attachment| &*attachment.node)
            .chain(reported.into_iter().flatten().copied())
            .collect()
    }

    fn attachment(&self, volume: &PersistentVolume, node: &str) -> Option<&'a AttachmentFacts> {
        self.inventory.facts.attachments.get(&(volume.name, node.into()))
    }

    /// The Pods on a Node that have the volume, whether or not they still want it.
    fn users(&self, volume: &PersistentVolume, node: &str) -> Vec<&'a Pod> {
        let uses = |pod: &&Pod| self.disks(pod).any(|own| own.name == volume.name);
        self.pods_on.get(node).into_iter().flatten().copied().filter(uses).collect()
    }

    fn held(&self, volume: &PersistentVolume, node: &str) -> HeldDisk {
        let pods = self.users(volume, node).into_iter().filter(|pod| pod.wants_volumes());
        HeldDisk {
            volume: volume.name.to_string(),
            node: node.into(),
            pods: pods.map(full_name).collect(),
        }
    }

    pub(super) fn disks_held(&self, pod: &Pod, node: &str) -> Vec<HeldDisk> {
        let attached = self.disks(pod).filter(|volume| self.holders(volume).contains(&node));
        attached.map(|volume| self.held(volume, node)).collect()
    }

    /// The worst of its disks' waits.
    pub(super) fn waiting_for_disk(&self, pod: &Pod, node: &Name) -> Option<Finding> {
        let mut all: Vec<_> = self.disks(pod).filter_map(|v| self.wait_for(v, pod, node)).collect();
        let disks = all.iter_mut().flat_map(|finding| std::mem::take(&mut finding.disks)).collect();
        let worst = all.into_iter().min_by_key(|finding| finding.wait)?;
        let no_drivers = self.snapshot.cluster.csi_drivers.is_empty() && worst.wait == Wait::Attach;
        let doubts =
            gaps::disk_doubts(&self.snapshot, pod).chain(no_drivers.then_some(gaps::CSI_DRIVERS));
        Some(Finding { disks, ..worst }.doubted(doubts.map(gaps::Missing::sentence)))
    }

    fn wait_for(&self, volume: &PersistentVolume, pod: &Pod, node: &Name) -> Option<Finding> {
        let (cluster, holders) = (self.snapshot.cluster, self.holders(volume));
        let holder = match cluster.attachments.get_in(&volume.name, node) {
            Some(own) if own.detaching => node,
            Some(own) => return (!own.attached).then(|| self.attaching(volume, pod, node)),
            None if holders.contains(&&**node) => return None,
            None => match holders.first().filter(|_| !volume.multi_attach) {
                Some(holder) => *holder,
                None => return Some(self.attaching(volume, pod, node)),
            },
        };
        let users = self.users(volume, holder);
        let detaching =
            cluster.attachments.get_in(&volume.name, holder).is_some_and(|a| a.detaching);
        // One that is not being deleted holds it longest.
        let user =
            users.iter().filter(|user| user.wants_volumes()).min_by_key(|user| user.terminating);
        let finding = match user {
            _ if detaching => self.detaching(volume, pod, holder),
            Some(user) => self.in_use(volume, pod, user, holder),
            None => self.unwanted(volume, pod, holder, &users),
        };
        Some(Finding { disks: vec![self.held(volume, holder)], ..finding })
    }
}

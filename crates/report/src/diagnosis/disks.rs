//! Where a Pod's disk is, and what the attach/detach controller waits for.

use std::rc::Rc;

use model::cluster::{AttachFault, Name, Pod};
use model::sim::{Key, Wait};

use super::{Deadline, DiskHold, DiskWait, Situation};

impl<'a> Situation<'a> {
    /// Lists the disks that a Pod lacks on its Node, the one that may take longest first.
    pub fn disk_waits(&self, pod: &Pod) -> Vec<DiskWait> {
        let Some(node) = pod.node_name else { return Vec::new() };
        let volumes = self.cluster().attachable_volumes(pod).into_iter();
        let mut waits: Vec<_> = volumes.filter_map(|volume| self.disk_wait(volume, node)).collect();
        waits.sort_by_key(|wait| match wait.hold {
            DiskHold::InUse(_) | DiskHold::Mounted if self.is_silent(wait.node) => 0,
            DiskHold::InUse(_) => 1,
            DiskHold::Mounted => 2,
            DiskHold::AttachRefused(_) => 3,
            DiskHold::DetachDue | DiskHold::Detaching => 4,
            DiskHold::Attaching => 5,
        });
        waits
    }

    fn disk_wait(&self, volume: Name, node: Name) -> Option<DiskWait> {
        let cluster = self.cluster();
        if let Some(own) = cluster.attachments.get_in(&volume, &node) {
            let hold = match own.attach_error {
                _ if own.detaching => DiskHold::Detaching,
                _ if own.attached => return None,
                Some(error) => DiskHold::AttachRefused(error.fault),
                None => DiskHold::Attaching,
            };
            return Some(DiskWait { volume, node, hold });
        }
        let is_shared = cluster.volumes.get(&volume).is_some_and(|it| it.multi_attach);
        let other = if is_shared { None } else { cluster.attachments.within(&volume).first() };
        let Some(other) = other else {
            return Some(DiskWait { volume, node, hold: DiskHold::Attaching });
        };
        // A Pod that is not being deleted holds the volume longest.
        let users = self.users_of(volume, other.node).filter(|user| user.wants_volumes());
        let hold = if other.detaching {
            DiskHold::Detaching
        } else if let Some(user) = users.min_by_key(|user| user.terminating) {
            DiskHold::InUse(user.clone())
        } else if self.runs(Wait::ForceDetach, Key::Attachment(&volume, &other.node)) {
            DiskHold::Mounted
        } else {
            DiskHold::DetachDue
        };
        Some(DiskWait { volume, node: other.node, hold })
    }

    /// Lists the Pods on a Node that have the volume, whether or not they still want it.
    pub fn users_of(&self, volume: Name, node: Name) -> impl Iterator<Item = &'a Rc<Pod>> {
        self.pods_on(node).iter().copied().filter(move |pod| self.cluster().uses(pod, &volume))
    }

    pub(super) fn disk_deadline(&self, pod: &Pod, wait: &DiskWait) -> Option<Deadline> {
        let attachment = Key::Attachment(&wait.volume, &wait.node);
        match &wait.hold {
            DiskHold::InUse(user) => self.removal_deadline(user),
            DiskHold::Mounted => self
                .deadline(&[Wait::PodStop], Key::Node(&wait.node))
                .or_else(|| self.deadline(&[Wait::ForceDetach], attachment)),
            DiskHold::AttachRefused(AttachFault::OtherZone) => None,
            DiskHold::AttachRefused(AttachFault::NoSlot) => self
                .deadline(&[Wait::Mount], Key::Pod(pod.uid))
                .or_else(|| self.deadline(&[Wait::Attach, Wait::AttachRetry], attachment)),
            DiskHold::DetachDue | DiskHold::Detaching | DiskHold::Attaching => {
                self.deadline(&[Wait::Attach, Wait::Detach], attachment)
            }
        }
    }
}

//! What happens to disks.
//!
//! `sentence.rs` explains the marks in a template: `@`, `#`, `$` and `<is|are>`.

use model::cluster::{Name, PersistentVolume, VolumePhase};
use model::sim::{Change, Key, MAX_WAIT_FOR_UNMOUNT, What};
use report::{DiskLocation, home};

use super::batch::Batch;
use super::prose::{code, name};
use super::sentence::Statement;
use crate::Assertion;

impl Batch<'_> {
    pub(super) fn tell_storage(&mut self, change: &Change) {
        if let Some(statement) = self.storage_statement(change) {
            self.say(change, statement);
        }
    }

    fn storage_statement(&self, change: &Change) -> Option<Statement> {
        if change.what == What::ClaimLost {
            let template = "@ <loses its volume|lose their volumes>.";
            return Some(Statement::new(template, self.names.object(change.about.object?)));
        }
        let volume = self.after(change).volumes.get(&change.about.volume?)?;
        match change.what {
            What::ClaimBound => self.binding(change, volume),
            What::VolumeReleased if !volume.deleted_on_release && !volume.terminating => {
                let template = "the <volume|volumes> of @ <is|are> kept, as Released. No new claim \
                                will get <it|them>.";
                let claim = self.names.disk(self.before(change), volume.name);
                let kept = Assertion::Reclaimed { volume: volume.name, is_erased: false };
                Some(Statement::new(template, claim).asserting(change.at, kept))
            }
            _ => self.attachment(change, volume.name, change.about.node?),
        }
    }

    fn binding(&self, change: &Change, volume: &PersistentVolume) -> Option<Statement> {
        let claim = change.about.object?;
        // A volume that was provisioned for another claim can be bound again.
        if self.find(What::Provisioned, Key::Volume(volume.name.as_str())).is_none() {
            let template = format!("$ is bound to the volume {}.", code(&volume.name));
            return Some(Statement::of_one(template, self.names.object(claim)));
        }
        let place = home(volume);
        let statement = match place {
            Some(DiskLocation::Zone(place) | DiskLocation::Node(place)) => {
                Statement::new("<a disk is|disks are> made for @, in #.", self.names.drawn(claim))
                    .on(name(&place))
            }
            None => Statement::new("<a disk is|disks are> made for @.", self.names.drawn(claim)),
        };
        Some(statement.asserting(change.at, Assertion::DiskMade { volume: volume.name, place }))
    }

    fn attachment(&self, change: &Change, volume: Name, node: Name) -> Option<Statement> {
        let is_awaited = self.find(What::AttachStarted, Key::Volume(volume.as_str())).is_some();
        let template = match change.what {
            What::Detached if is_awaited => {
                "the <disk|disks> @ <is|are> off #, and can be attached again."
            }
            What::Detached if self.frees_a_slot(change, node) => {
                "the <disk|disks> @ <is|are> off #."
            }
            What::DetachForcedByTaint => "the taint lets the <disk|disks> @ be forced off #.",
            What::DetachForcedByTimeout => &format!(
                "with no unmount confirmed in {} minutes, the <disk|disks> @ <is|are> forced \
                 off #.",
                MAX_WAIT_FOR_UNMOUNT.as_minutes()
            ),
            // A verb has to agree with the Node in these two, so each Node has its own sentence.
            What::DataAtRisk => {
                &format!("{} was still writing to @, so data is at risk.", name(&node))
            }
            What::AttachOutOfZone => &format!(
                "the <disk|disks> @ can't attach, as the machine of {} is in another zone.",
                name(&node)
            ),
            What::AttachFailed => "there is no slot on # for the <disk|disks> @.",
            _ => return None,
        };
        let statement = Statement::new(template, self.names.disk(self.after(change), volume));
        if change.what != What::DetachForcedByTimeout {
            return Some(statement);
        }
        let overdue = Assertion::UnmountOverdue { volume, node, length: MAX_WAIT_FOR_UNMOUNT };
        Some(statement.asserting(change.at, overdue))
    }

    fn frees_a_slot(&self, detach: &Change, node: Name) -> bool {
        let binding = self.find(What::PodBound, Key::Node(node.as_str()));
        binding.is_some_and(|binding| binding.at.state > detach.at.state)
    }

    /// Only a provisioner deletes the disk behind a volume, and only once that is Released.
    pub(super) fn tell_volume_gone(&mut self, change: &Change, volume: Name) {
        let before = self.before(change);
        let is_erased = before.volumes.get(&volume).is_some_and(|volume| {
            volume.deleted_on_release && volume.phase == VolumePhase::Released
        });
        let statement = if is_erased {
            let template =
                "the <disk|disks> @ <is|are> deleted too, with all that was on <it|them>.";
            Statement::new(template, self.names.disk(before, volume))
        } else {
            let template =
                "the <volume|volumes> @ <is|are> gone, but not the <disk|disks> behind <it|them>.";
            Statement::new(template, code(&volume))
        };
        let reclaimed = Assertion::Reclaimed { volume, is_erased };
        self.say(change, statement.asserting(change.at, reclaimed));
    }
}

//! What befalls disks.

use model::cluster::{Name, VolumePhase};
use model::sim::{Change, Key, MAX_WAIT_FOR_UNMOUNT, What};
use report::{Place, home};

use super::instant::Instant;
use super::prose::{code, name};
use super::sentence::Statement;

impl Instant<'_> {
    pub(super) fn storage(&mut self, change: &Change) {
        if let (What::ClaimLost, Some(claim)) = (change.what, change.about.object) {
            let template = "the <claim|claims> @ <loses its volume|lose their volumes>.";
            self.say(change, Statement::new(template, self.names.drawn(claim)));
        }
        let (before, after) = self.around(change);
        let Some(volume) = change.about.volume.and_then(|it| after.volumes.get(&it)) else {
            return;
        };
        let cluster = if change.what == What::VolumeReleased { before } else { after };
        let disk = self.names.disk(cluster, volume.name);
        let template = match change.what {
            What::ClaimBound if volume.provisioned => {
                let Some(Place::Zone(place) | Place::Node(place)) = home(volume) else {
                    return self
                        .say(change, Statement::new("<a disk is|disks are> made for @.", disk));
                };
                let statement = Statement::new("<a disk is|disks are> made for @, in #.", disk);
                return self.say_with_own_place(change, statement.on(Some(name(&place))));
            }
            What::ClaimBound => {
                &format!("the claim @ is bound to the volume {}.", code(&volume.name))
            }
            What::VolumeReleased if !volume.deleted_on_release => {
                "<its volume is|their volumes are> kept, as Released. No new claim will get <it|them>."
            }
            What::Detached
                if self.find(What::AttachStarted, Key::Volume(volume.name.as_str())).is_some() =>
            {
                "the <disk|disks> @ <is|are> off #, and can be attached again."
            }
            What::Detached if self.frees_a_slot(change) => "the <disk|disks> @ <is|are> off #.",
            What::DetachForcedByTaint => "the taint lets the <disk|disks> @ be forced off #.",
            What::DetachForcedByTimeout => &format!(
                "with no unmount confirmed in {} minutes, the <disk|disks> @ <is|are> forced off #.",
                MAX_WAIT_FOR_UNMOUNT.as_minutes()
            ),
            What::DataAtRisk => "# was still writing to @, so data is at risk.",
            What::AttachOutOfZone => {
                "the <disk|disks> @ can't attach, as the machine of # is in another zone."
            }
            What::AttachFailed => "there is no slot on # for the <disk|disks> @.",
            _ => return,
        };
        self.say(change, Statement::new(template, disk));
    }

    fn frees_a_slot(&self, detach: &Change) -> bool {
        let bound =
            detach.about.node.and_then(|node| self.find(What::PodBound, Key::Node(node.as_str())));
        bound.is_some_and(|bound| bound.at.state > detach.at.state)
    }

    /// Only a provisioner deletes the disk behind a volume, and only once that is Released.
    pub(super) fn volume_gone(&mut self, change: &Change, name: Name) {
        let (before, _) = self.around(change);
        let volume = before.volumes.get(&name);
        let statement = if volume
            .is_some_and(|it| it.deleted_on_release && it.phase == VolumePhase::Released)
        {
            let template =
                "the <disk|disks> @ <is|are> deleted too, with all that was on <it|them>.";
            Statement::new(template, self.names.disk(before, name))
        } else {
            let template =
                "the <volume|volumes> @ <is|are> gone, but not the <disk|disks> behind <it|them>.";
            Statement::new(template, code(&name))
        };
        self.say(change, statement);
    }
}

//! The CSI driver: its node plugin, and its controller behind the external-attacher.

use super::*;
use crate::cluster::VolumeAttachment;
use crate::scheduler::ClusterEvent;

pub(super) fn sync(world: &mut World) {
    for machine in world.machines.clone().iter().filter(|machine| !machine.driver_answered) {
        let cause = world.latest(&[What::NodeAdded], Key::Node(&machine.name));
        world.record(What::DriverAnswered, About::node(&machine.name), cause);
        if let Some(machine) = world.machine_mut(&machine.name) {
            machine.driver_answered = true;
        }
    }
    for attachment in world.cluster.attachments.clone().iter() {
        if attachment.detaching {
            detach(world, attachment);
        } else if !attachment.attached {
            attach(world, attachment);
        }
    }
}

fn attach(world: &mut World, attachment: &VolumeAttachment) {
    let VolumeAttachment { volume, node, .. } = attachment;
    let about = About::attachment(volume, node);
    if world.wait_for(Wait::Attach, &about, world.config.attach_takes) {
        world.cluster.attachments.put(VolumeAttachment { attached: true, ..attachment.clone() });
        let cause = world.latest(&[What::AttachStarted], Key::Volume(volume));
        world.record(What::Attached, about, cause);
        if let Some(pod) = cause.and_then(|index| world.trace.changes[index].about.pod.clone()) {
            let message = format!("AttachVolume.Attach succeeded for volume \"{volume}\" ");
            world.event("pod", &pod.name, "SuccessfulAttachVolume", message);
        }
    }
}

fn detach(world: &mut World, attachment: &VolumeAttachment) {
    let VolumeAttachment { volume, node, .. } = attachment;
    let about = About::attachment(volume, node);
    if world.wait_for(Wait::Detach, &about, world.config.detach_takes) {
        world.cluster.attachments.remove(volume, node);
        let cause = world.latest(What::DETACH_STARTS, Key::Volume(volume));
        world.record(What::Detached, about, cause);
        scheduling_queue::notify(world, ClusterEvent::VolumeAttachmentDeleted);
    }
}

//! The CSI driver: its node plugin, and its controller behind the external-attacher.

use super::attach_limit;
use crate::cluster::{AttachError, AttachFault, Kind, Reference, Time, VolumeAttachment};
use crate::scheduler::ClusterEvent;
use crate::sim::scheduling::scheduling_queue;
use crate::sim::{About, Key, Wait, What, World};

const MAX_BACKOFF: Time = Time::seconds(300);

pub fn sync(world: &mut World) {
    for machine in world.machines.clone().iter().filter(|machine| !machine.driver_answered) {
        let cause = world.latest(&[What::NodeAdded], Key::Node(&machine.name));
        world.record(What::DriverAnswered, About::node(&machine.name), cause);
        if let Some(machine) = world.machine_mut(&machine.name) {
            machine.driver_answered = true;
        }
    }
    for attachment in world.cluster.attachments.clone().iter().filter(|it| !it.stalled) {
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
    let under_way = attachment.attach_error.is_none() || world.is_waiting(Wait::Attach, &about);
    let began =
        world.began(Some(attachment.created_at).filter(|_| attachment.attach_error.is_none()));
    if !(under_way || retry_is_due(world, attachment, &about))
        || !world.wait(Wait::Attach, &about, Some(began + world.config.attach_takes))
    {
        return;
    }
    let cause = world.latest(&[What::AttachStarted], Key::Attachment(volume, node));
    let asker = cause.and_then(|index| world.trace.changes[index].about.pod.as_ref());
    let user =
        || world.cluster.pods.iter().find(|pod| pod.is_on(node) && world.cluster.uses(pod, volume));
    let subject =
        asker.or_else(user).map_or(Reference::global(Kind::Node, *node), |pod| pod.reference());
    let Some(fault) = fault_of(world, attachment) else {
        world.cluster.attachments.put(VolumeAttachment {
            attached: true,
            attach_error: None,
            ..attachment.clone()
        });
        world.record(What::Attached, about, cause);
        let message = format!("AttachVolume.Attach succeeded for volume \"{volume}\" ");
        world.event(subject, "SuccessfulAttachVolume", message);
        return;
    };
    let failures = attachment.attach_error.map_or(0, |error| error.failures) + 1;
    let attach_error = Some(AttachError { fault, failures, last_at: world.now });
    world.cluster.attachments.put(VolumeAttachment { attach_error, ..attachment.clone() });
    let (what, code) = match fault {
        AttachFault::NoSlot => (What::AttachFailed, "ResourceExhausted"),
        AttachFault::OtherZone => (What::AttachOutOfZone, "Internal"),
    };
    world.record(what, about, cause);
    let message =
        format!("AttachVolume.Attach failed for volume \"{volume}\" : rpc error: code = {code}");
    world.warn(subject, "FailedAttachVolume", message);
}

/// Why the cloud would refuse this attach now. It goes by where the machine is, and not by a label.
fn fault_of(world: &World, attachment: &VolumeAttachment) -> Option<AttachFault> {
    let disk_zone = world.cluster.volumes.get(&attachment.volume).and_then(|it| it.zone());
    let machine_zone = world.machine(&attachment.node).map_or("", |machine| machine.zone);
    if !machine_zone.is_empty() && disk_zone.is_some_and(|zone| zone != machine_zone) {
        Some(AttachFault::OtherZone)
    } else if !attach_limit::has_room(world, &attachment.node) {
        Some(AttachFault::NoSlot)
    } else {
        None
    }
}

/// The external-attacher waits 1 s, and twice as long after each failure, up to 5 minutes.
fn retry_is_due(world: &mut World, attachment: &VolumeAttachment, about: &About) -> bool {
    let Some(AttachError { failures, last_at, .. }) = attachment.attach_error else { return true };
    let backoff = Time::seconds(1 << (failures - 1).min(9)).min(MAX_BACKOFF);
    let is_futile = match fault_of(world, attachment) {
        Some(AttachFault::OtherZone) => true,
        Some(AttachFault::NoSlot) => backoff == MAX_BACKOFF,
        None => false,
    };
    if is_futile {
        // It would try for ever, with the same result. Leaving that out ends the run.
        return world.wait(Wait::AttachRetry, about, None);
    }
    let next = world.now.max(last_at + backoff).next_tick(backoff, last_at);
    world.wait_until(Wait::AttachRetry, about, next)
}

fn detach(world: &mut World, attachment: &VolumeAttachment) {
    let VolumeAttachment { volume, node, .. } = attachment;
    let about = About::attachment(volume, node);
    let deadline = world.began(attachment.deleted_at) + world.config.detach_takes;
    if world.wait(Wait::Detach, &about, Some(deadline)) {
        world.cluster.attachments.remove(volume, node);
        let cause = world.latest(What::DETACH_STARTS, Key::Volume(volume));
        world.record(What::Detached, about, cause);
        scheduling_queue::notify(world, ClusterEvent::VolumeAttachmentDeleted);
    }
}

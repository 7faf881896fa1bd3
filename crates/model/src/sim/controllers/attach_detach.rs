//! `pkg/controller/volume/attachdetach/reconciler/reconciler.go`.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::cluster::{Containers, Name, OUT_OF_SERVICE, Pod, Time, Uid, VolumeAttachment};
use crate::sim::{About, Key, Wait, What, World};

pub const MAX_WAIT_FOR_UNMOUNT: Time = Time::seconds(360);

#[derive(Default)]
pub struct Memory {
    /// The volumes that each Pod wants on its Node. They are kept here, as its claims may go first.
    desired: BTreeMap<Uid, Vec<Name>>,
    /// Volumes that a Pod has let go of, by Node. Only these can be due for a detach.
    released: Vec<(Name, Name)>,
    /// Volumes for which a Node has had its one Multi-Attach warning.
    reported: Vec<(Name, Name)>,
    populated: bool,
}

/// Any attachment that is there at the first pass may be one that no Pod wants.
fn populate(world: &mut World) {
    let (cluster, mut wanted) = (&world.cluster, BTreeSet::new());
    for pod in cluster.pods.iter().filter(|pod| pod.wants_volumes()) {
        wanted.extend(cluster.attachable_volumes(pod).into_iter().map(|it| (it, pod.node_name)));
    }
    let all = cluster.attachments.iter().map(|own| (own.volume, own.node));
    let released = all.filter(|(volume, node)| !wanted.contains(&(*volume, Some(*node))));
    world.attach_detach.released = released.collect();
}

/// Detaches come first, so that a volume on the move is not reported as held.
pub fn sync(world: &mut World) {
    if !std::mem::replace(&mut world.attach_detach.populated, true) {
        populate(world);
    }
    watch_pods(world);
    let mut released = std::mem::take(&mut world.attach_detach.released);
    released.retain(|(volume, node)| detach_unwanted(world, volume, node));
    world.attach_detach.released = released;
    for pod in world.cluster.pods.clone().iter().filter(|it| it.containers != Containers::Running) {
        if let Some(node) = pod.node_name.filter(|_| pod.wants_volumes()) {
            let volumes = world.cluster.attachable_volumes(pod);
            volumes.iter().for_each(|volume| attach_desired(world, pod, volume, &node));
            world.attach_detach.desired.insert(pod.uid, volumes);
        }
    }
}

fn watch_pods(world: &mut World) {
    let touched: Vec<_> = world.touched_pods().cloned().collect();
    let (cluster, memory) = (&world.cluster, &mut world.attach_detach);
    for pod in touched {
        let Some(node) = pod.node_name else { continue };
        if cluster.current(&pod).is_some_and(|pod| pod.wants_volumes()) {
            memory.desired.entry(pod.uid).or_insert_with(|| cluster.attachable_volumes(&pod));
            continue;
        }
        for volume in memory.desired.remove(&pod.uid).unwrap_or_default() {
            memory.reported.retain(|reported| *reported != (volume, node));
            if !memory.released.contains(&(volume, node)) {
                memory.released.push((volume, node));
            }
        }
    }
}

fn users<'a>(world: &'a World, volume: &Name, node: &Name) -> Vec<&'a str> {
    let wants = |pod: &&Rc<Pod>| {
        pod.node_name == Some(*node)
            && world.attach_detach.desired.get(&pod.uid).is_some_and(|own| own.contains(volume))
    };
    world.cluster.pods.iter().filter(wants).map(|pod| &*pod.name).collect()
}

/// True while the volume is unwanted and its detach has yet to start.
fn detach_unwanted(world: &mut World, volume: &Name, node_name: &Name) -> bool {
    let Some(attachment) = world.cluster.attachments.get_in(volume, node_name).cloned() else {
        return false;
    };
    if attachment.detaching || !users(world, volume, node_name).is_empty() {
        return false;
    }
    if !attachment.attached && attachment.attach_error.is_none() && !attachment.stalled {
        return true; // One operation at a time.
    }
    let about = About::attachment(volume, node_name);
    // A deleted Node counts as not Ready and as untainted.
    let node = world.cluster.nodes.get(node_name).cloned();
    let machine = world.machine(node_name).cloned();
    let latest = |kinds| world.latest(kinds, Key::Node(node_name));
    let released = latest(&[What::PodGone, What::PodTerminating, What::PodFailed]);
    let is_mounted = machine.as_ref().is_some_and(|m| m.volumes_in_use.contains(volume))
        || attachment.left_mounted && latest(&[What::NodeBack]).is_none();
    let (what, cause) = if !is_mounted {
        (What::DetachStarted, released.max(latest(&[What::PodStopped, What::NodeBack])))
    } else if node.as_ref().is_some_and(|node| node.has_taint(OUT_OF_SERVICE)) {
        (What::DetachForcedByTaint, released.max(latest(&[What::TaintedOutOfService])))
    } else {
        let deadline = world.config.force_detach.then(|| world.now + MAX_WAIT_FOR_UNMOUNT);
        if !world.wait(Wait::ForceDetach, &about, deadline) || node.is_some_and(|node| node.ready) {
            world.keep_waiting(Wait::ForceDetach, &about);
            return true;
        }
        (What::DetachForcedByTimeout, released)
    };
    let deleted_at = Some(world.now);
    world.cluster.attachments.put(VolumeAttachment {
        detaching: true,
        deleted_at,
        stalled: false,
        ..(*attachment).clone()
    });
    let detach = world.record(what, about.clone(), cause);
    if let Some(writer) = machine.as_ref().and_then(|machine| machine.writer_of(volume)) {
        world.record(What::DataAtRisk, About { pod: Some(writer.clone()), ..about }, detach);
    }
    false
}

fn attach_desired(world: &mut World, pod: &Rc<Pod>, volume: &Name, node: &Name) {
    let existing = world.cluster.attachments.within(volume);
    if existing.iter().any(|attachment| attachment.node == *node) {
        return;
    }
    let about = About { volume: Some(*volume), ..About::pod(pod) };
    let single = world.cluster.volumes.get(volume).is_some_and(|volume| !volume.multi_attach);
    if let Some(holder) = existing.first().filter(|_| single).cloned() {
        if holder.attached && !holder.detaching {
            report_multi_attach(world, pod, about, &holder);
        }
        return;
    }
    let (created_at, bound) = (world.now, world.latest(&[What::PodBound], Key::Pod(pod.uid)));
    let (volume, node) = (*volume, *node);
    let freed = world.latest(&[What::Detached], Key::Volume(&volume));
    world.record(What::AttachStarted, about, bound.max(freed));
    world.cluster.attachments.put(VolumeAttachment {
        volume,
        node,
        created_at,
        ..Default::default()
    });
}

/// The warning is posted once, and is neither repeated nor corrected.
fn report_multi_attach(world: &mut World, pod: &Pod, about: About, holder: &VolumeAttachment) {
    let volume = &holder.volume;
    let pair = (*volume, pod.node_name.unwrap_or_default());
    if world.attach_detach.reported.contains(&pair) {
        return;
    }
    world.attach_detach.reported.push(pair);
    let detail = match users(world, volume, &holder.node).join(", ") {
        none if none.is_empty() => {
            "exclusively attached to one node and can't be attached to another".into()
        }
        names => format!("used by pod(s) {names}"),
    };
    let message = format!("Multi-Attach error for volume \"{volume}\" Volume is already {detail}");
    world.warn(pod.reference(), "FailedAttachVolume", message);
    world.record(What::MultiAttach, about, world.latest(&[What::PodBound], Key::Pod(pod.uid)));
}

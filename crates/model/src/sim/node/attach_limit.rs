//! A machine's true limit, and the kubelet's ways of catching up with it (KEP-4876:
//! `pkg/volume/csi/csi_plugin.go` and `pkg/kubelet/volumemanager/volume_manager.go`).

use std::rc::Rc;

use super::kubelet;
use crate::cluster::{AttachFault, Containers, Name, Phase, Pod, Time};
use crate::sim::{About, DRIVER, Key, Machine, Wait, What, World};

pub const LIMIT_EXCEEDED: &str = "VolumeAttachmentLimitExceeded";
/// `podAttachAndMountTimeout`. The kubelet starts another wait as each one ends.
pub const MOUNT_TIMEOUT: Time = Time::seconds(123);

pub fn has_room(world: &World, node: &Name) -> bool {
    let Some(capacity) = world.machine(node).and_then(|machine| machine.capacity()) else {
        return true;
    };
    world.cluster.attachments.iter().filter(|a| a.attached && a.node == *node).count()
        < capacity as usize
}

pub fn attach_interface(world: &mut World, node: &Name) {
    let has_room = has_room(world, node);
    if let Some(machine) = world.machine_mut(node)
        && (has_room || machine.kind.hardware.is_some_and(|hardware| !hardware.shared))
    {
        machine.interfaces += 1;
        world.record(What::InterfaceAttached, About::node(node), None);
    }
}

/// The ceiling that the driver would give now, if it differs from the one in the CSINode.
fn changed_limit(world: &World, machine: &Machine) -> Option<u32> {
    let believed =
        world.cluster.volume_limit(&machine.name, DRIVER).filter(|_| machine.registered)?;
    machine.capacity().filter(|capacity| *capacity != believed)
}

fn ask_again(world: &mut World, machine: &Machine) {
    if let Some(count) = changed_limit(world, machine) {
        let cause = world.latest(&[What::InterfaceAttached], Key::Node(&machine.name));
        kubelet::write_csi_node(world, &machine.name, Some(Some(count)), cause);
    }
}

/// Only a refresh that will change something is given a clock.
pub fn refresh(world: &mut World, machine: &Machine) {
    if let Some(period) = world.config.refresh
        && world.config.version.refreshes_limit
        && changed_limit(world, machine).is_some()
    {
        let due = world.now.next_tick(period, Time(period.0 / 2));
        if world.wait_until(Wait::Refresh, &About::node(&machine.name), due) {
            ask_again(world, machine);
        }
    }
}

/// Without the refresh, a timeout changes nothing and the Pod stays where it is.
pub fn reject_if_exhausted(world: &mut World, node: &Name, pod: &Rc<Pod>, volumes: &[Name]) {
    let refused = |volume: &&Name| {
        let error = world.cluster.attachments.get_in(volume, node).and_then(|it| it.attach_error);
        error.is_some_and(|error| error.fault == AttachFault::NoSlot)
    };
    let enabled = world.config.refresh.is_some() && world.config.version.fails_pod_at_limit;
    let Some(volume) = volumes.iter().find(refused).filter(|_| enabled) else { return };
    let admitted = world.latest(&[What::PodAdmitted], Key::Pod(pod.uid));
    let first =
        admitted.map_or(world.now, |index| world.trace.changes[index].at.time) + MOUNT_TIMEOUT;
    if !world.wait_until(
        Wait::Mount,
        &About::pod(pod),
        world.now.max(first).next_tick(MOUNT_TIMEOUT, first),
    ) {
        return;
    }
    if let Some(machine) = world.machine_mut(node) {
        machine.pods.retain(|local| local.pod.uid != pod.uid);
        let machine = machine.clone();
        ask_again(world, &machine);
    }
    let pod = world.update_pod(pod, |pod| {
        (pod.phase, pod.containers) = (Phase::Failed, Containers::Unreported)
    });
    world.warn(
        pod.reference(),
        LIMIT_EXCEEDED,
        "Node has reached its volume attachment limit, rejecting pod.".into(),
    );
    world.record(
        What::PodFailed,
        About::pod(&pod),
        world.latest(&[What::AttachFailed], Key::Volume(volume)),
    );
    world.release(&pod);
}

//! The kubelet (`pkg/kubelet/kubelet.go` and `pkg/volume/csi/nodeinfomanager/nodeinfomanager.go`).

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::attach_limit;
use super::machine::LocalPod;
use crate::cluster::{Containers, CsiNode, CsiNodeDriver, Kind, Name, Phase, Pod, Readiness, Time};
use crate::scheduler::ClusterEvent;
use crate::sim::scheduling::scheduling_queue;
use crate::sim::{About, Condition, Key, Machine, Wait, What, World};

pub const POD_STOP: Time = Time::seconds(2);

/// `entry` is `None` if the drivers have no entry, and `Some(None)` if their entries have no count.
pub fn write_csi_node(
    world: &mut World,
    node: &Name,
    entry: Option<Option<u32>>,
    cause: Option<usize>,
) {
    let is_new = world.cluster.csi_nodes.get(node).is_none();
    let drivers =
        world.drivers.iter().filter_map(|name| Some(CsiNodeDriver { name: *name, count: entry? }));
    world.cluster.csi_nodes.put(CsiNode { name: *node, drivers: drivers.collect() });
    world.record(What::CsiNodeWritten, About::node(node), cause);
    // The entry was removed first, and the queue reads a missing count as zero.
    if is_new || (entry.flatten() > Some(0) && world.config.version.raised_limit_wakes) {
        scheduling_queue::notify(world, ClusterEvent::VolumeLimitRaised);
    }
}

pub fn sync(world: &mut World) {
    let concerned = nodes_with_news(world);
    let is_concerned = |index: &usize| {
        world.machine_has_changed(*index) || concerned.contains(&world.machines[*index].name)
    };
    let machines =
        (0..world.machines.len()).filter(is_concerned).map(|at| world.machines[at].clone());
    let machines: Vec<_> = machines.collect();
    let mut pods_on: HashMap<_, _> = machines.iter().map(|it| (it.name, Vec::new())).collect();
    for pod in world.cluster.pods.iter().filter(|pod| !pod.is_finished()) {
        if let Some(pods) = pod.node_name.and_then(|node| pods_on.get_mut(&node)) {
            pods.push(pod.clone());
        }
    }
    for machine in machines {
        let pods = pods_on.remove(&machine.name).unwrap_or_default();
        if machine.condition == Condition::Up {
            register_driver(world, &machine);
            attach_limit::refresh(world, &machine);
            post_ready(world, &machine.name);
            sync_pods(world, &machine, &pods);
            post_volumes_in_use(world, &machine.name);
        } else {
            for pod in pods.iter().filter(|pod| pod.terminating) {
                world.wait(Wait::Confirmation, &About::pod(pod), None);
            }
        }
    }
}

/// Each kubelet watches only what concerns its own Node.
fn nodes_with_news(world: &World) -> BTreeSet<Name> {
    let (cluster, seen) = (&world.cluster, world.seen());
    let mut nodes: BTreeSet<_> = world.touched_pods().filter_map(|pod| pod.node_name).collect();
    nodes.extend(cluster.nodes.touched_since(&seen.nodes).map(|node| node.name));
    nodes.extend(cluster.csi_nodes.touched_since(&seen.csi_nodes).map(|node| node.name));
    nodes.extend(cluster.attachments.touched_since(&seen.attachments).map(|own| own.node));
    nodes.extend(world.timed().filter_map(|about| about.node));
    if world.has_changed(Kind::PersistentVolumeClaim) {
        let unadmitted = cluster.pods.iter().filter(|pod| pod.containers == Containers::Unreported);
        nodes.extend(unadmitted.filter_map(|pod| pod.node_name));
    }
    nodes
}

fn register_driver(world: &mut World, machine: &Machine) {
    let name = &machine.name;
    if machine.driver_answered && !machine.registered && world.cluster.nodes.get(name).is_some() {
        let cause = world.latest(&[What::DriverAnswered], Key::Node(name));
        write_csi_node(world, name, Some(machine.slots), cause);
        if let Some(machine) = world.machine_mut(name) {
            machine.registered = true;
        }
    }
}

fn post_ready(world: &mut World, name: &Name) {
    if world.cluster.nodes.get(name).is_some_and(|node| !node.ready) {
        world.update_node(name, |node| node.ready = true);
        let cause = world.latest(&[What::NodeBack], Key::Node(name));
        world.record(What::NodeReady, About::node(name), cause);
    }
}

fn sync_pods(world: &mut World, machine: &Machine, pods: &[Rc<Pod>]) {
    for local in &machine.pods {
        match world.cluster.current(&local.pod).cloned() {
            Some(pod) if pod.stalled => {}
            Some(pod) if !pod.terminating => start(world, &machine.name, local, &pod),
            pod => stop(world, &machine.name, local, pod),
        }
    }
    for pod in pods.iter().filter(|pod| machine.pods.iter().all(|local| local.pod.uid != pod.uid)) {
        // A Pod that named its Node has met no scheduler, and may have claims that are not bound.
        if pod.terminating || world.cluster.volumes_of(pod).len() == pod.spec.claims.len() {
            admit(world, &machine.name, pod);
        }
    }
}

fn admit(world: &mut World, node: &Name, pod: &Rc<Pod>) {
    let pod = world.update_pod(pod, |pod| {
        (pod.containers, pod.containers_ready, pod.ready) = (Containers::Creating, false, false);
    });
    let volumes = Rc::new(world.cluster.attachable_volumes(&pod));
    let cause = world.latest(&[What::PodBound], Key::Pod(pod.uid));
    world.record(What::PodAdmitted, About::pod(&pod), cause);
    if let Some(machine) = world.machine_mut(node) {
        machine.pods.push(LocalPod { pod, volumes, running: false });
    }
}

/// Also tells the API again of a Pod that was ready all along, while its Node was thought lost.
fn probe(world: &mut World, pod: &Rc<Pod>) {
    let (about, now) = (About::pod(pod), world.now);
    let due = match pod.spec.readiness {
        Readiness::After(delay) => Some(pod.started_at.unwrap_or(pod.created_at) + delay),
        Readiness::Never => None,
    };
    if pod.containers_ready || world.wait_until(Wait::Readiness, &about, due) {
        world.update_pod(pod, |pod| {
            (pod.containers_ready, pod.ready, pod.ready_since) = (true, true, now)
        });
        if !pod.containers_ready {
            world.record(
                What::PodReady,
                about,
                world.latest(&[What::PodRunning], Key::Pod(pod.uid)),
            );
        }
    }
}

fn start(world: &mut World, node: &Name, local: &LocalPod, pod: &Rc<Pod>) {
    if local.running {
        if !pod.ready {
            probe(world, pod);
        }
        return;
    }
    let attached = |volume: &Name| {
        world.cluster.attachments.get_in(volume, node).is_some_and(|a| a.attached && !a.detaching)
    };
    if !local.volumes.iter().all(attached) {
        attach_limit::reject_if_exhausted(world, node, pod, &local.volumes);
        return;
    }
    if !mount(world, node, pod) {
        return;
    }
    let (now, ready) = (world.now, pod.spec.readiness == Readiness::After(Time::ZERO));
    let pod = world.update_pod(pod, |pod| {
        (pod.phase, pod.containers, pod.started_at) =
            (Phase::Running, Containers::Running, Some(now));
        (pod.containers_ready, pod.ready, pod.ready_since) = (ready, ready, now);
    });
    let disk = local.volumes.last().and_then(|v| world.latest(&[What::Attached], Key::Volume(v)));
    let cause = disk.max(world.latest(&[What::PodAdmitted], Key::Pod(pod.uid)));
    world.record(What::PodRunning, About::pod(&pod), cause);
    if let Some(machine) = world.machine_mut(node) {
        machine.pods.iter_mut().filter(|l| l.pod.uid == pod.uid).for_each(|l| l.running = true);
    }
}

/// `MountDevice` in `pkg/volume/csi/csi_attacher.go`. The real kubelet tries again for ever, with
/// the same result. Leaving that out ends the run.
fn mount(world: &mut World, node: &Name, pod: &Rc<Pod>) -> bool {
    if !world.machine(node).is_some_and(|machine| machine.plugin_stopped) {
        return true;
    }
    let mut volumes = world.cluster.volumes_of(pod).into_iter().map(|it| (it.name, it.driver));
    let Some((volume, driver)) = volumes.find(|(_, driver)| !driver.is_empty()) else {
        return true;
    };
    let about = About { volume: Some(volume), ..About::pod(pod) };
    if world.starts_waiting(Wait::Plugin, &about) {
        let cause = world.latest(&[What::PluginStopped], Key::Node(node));
        world.record(What::MountFailed, about, cause);
        let message = format!(
            "MountVolume.MountDevice failed for volume \"{volume}\" : kubernetes.io/csi: \
             attacher.MountDevice failed to create newCsiDriverClient: driver name {driver} not \
             found in the list of registered CSI drivers"
        );
        world.warn(pod.reference(), "FailedMount", message);
    }
    false
}

/// Stops the containers and unmounts; only then is the Pod object, if still there, removed.
fn stop(world: &mut World, node: &Name, local: &LocalPod, object: Option<Rc<Pod>>) {
    let (about, uid) = (About::pod(&local.pod), local.pod.uid);
    let began = world.began(object.as_ref().and_then(|pod| pod.deleted_at));
    if world.wait(Wait::PodStop, &about, Some(began + POD_STOP)) {
        let marked = world.latest(&[What::PodTerminating], Key::Pod(uid));
        let cause = marked.max(world.latest(&[What::NodeBack], Key::Node(node)));
        let stopped = world.record(What::PodStopped, about, cause);
        if let Some(machine) = world.machine_mut(node) {
            machine.pods.retain(|local| local.pod.uid != uid);
        }
        if let Some(pod) = object {
            let phase = if local.running { Phase::Succeeded } else { Phase::Failed };
            world.finish_pod(&pod, phase, stopped);
        }
    }
}

fn post_volumes_in_use(world: &mut World, node: &Name) {
    let Some(machine) = world.cluster.nodes.get(node).and(world.machine(node)) else { return };
    let mounted = || machine.pods.iter().flat_map(|local| local.volumes.iter());
    if !mounted().eq(machine.volumes_in_use.iter()) {
        let in_use = Rc::new(mounted().cloned().collect());
        if let Some(machine) = world.machine_mut(node) {
            machine.volumes_in_use = in_use;
        }
    }
}

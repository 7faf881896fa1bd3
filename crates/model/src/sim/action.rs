//! What people, or accidents, do to a cluster. An action on a missing object does nothing.

use std::rc::Rc;

use super::{
    About, Command, Condition, DRIVER, MachineType, NAMESPACE, What, World, attach_limit, kubectl,
    kubelet, machine, provisioner, scheduling_queue,
};
use crate::cluster::{
    AnyObject, Cluster, Effect, Kind, Name, Node, NodeSelectorTerm, OUT_OF_SERVICE,
    PersistentVolume, PersistentVolumeClaim, Pod, PodSpec, Reference, Taint, Uid, VolumePhase,
    Workload, ZONE,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// A kubectl command, or an accident.
    Run(Rc<Command>),
    /// A machine whose kubelet registers this Node, with so many slots for each driver.
    Join {
        node: Node,
        slots: u32,
    },
    AddNode {
        name: Name,
        zone: &'static str,
        machine: MachineType,
    },
    /// Only the object: no kubelet stands behind it, so no driver registers there.
    CreateNode(Node),
    /// An object that does not exist yet, with no command to show for it.
    Create(Rc<AnyObject>),
    /// By the name that its classes give.
    StopProvisioner(Name),
    StartProvisioner(Name),
    /// The drivers' plugin on this Node.
    StopPlugin(Name),
    StartPlugin(Name),
    /// The machine runs on, with no way to reach the API server.
    CutOff(Name),
    PowerOff(Name),
    BringBack(Name),
    /// A further network interface, if the machine has room for one.
    AttachInterface(Name),
    Cordon(Name),
    Uncordon(Name),
    TaintOutOfService(Name),
    RemoveOutOfService(Name),
    DeleteNode(Name),
    /// Removes the driver's entry from the CSINode, then adds one with this count, if any. The
    /// count is immutable in place.
    RewriteCsiNode {
        node: Name,
        count: Option<u32>,
    },
    /// A PersistentVolume, and a claim that is bound to it.
    CreateVolume {
        name: Name,
        claim: Name,
        multi_attach: bool,
        /// The only zone that it can be used in.
        zone: Option<&'static str>,
    },
    /// A bare Pod, which nothing replaces. With a Node, it bypasses the scheduler.
    CreatePod {
        name: Name,
        spec: Rc<PodSpec>,
        node: Option<Name>,
    },
    DeletePod(PodRef),
    ForceDeletePod(PodRef),
    RemoveSchedulingGates(PodRef),
    CreateWorkload(Rc<Workload>),
    /// `kubectl rollout restart` of a Deployment.
    Rollout(Name),
}

#[derive(Clone, Debug, PartialEq)]
pub enum PodRef {
    Named(Name),
    /// This very Pod, and not a successor with its name. Pods are numbered from 1 as they are made.
    Uid(Uid),
}

impl PodRef {
    pub fn find<'a>(&self, cluster: &'a Cluster) -> Option<&'a Rc<Pod>> {
        match self {
            Self::Named(name) => cluster.pod_named(name),
            Self::Uid(uid) => cluster.pod(*uid),
        }
    }
}

impl Action {
    pub(super) fn apply(&self, world: &mut World) {
        match self {
            Self::Run(command) => kubectl::start(world, command),
            Self::Join { node, slots } => machine::join(world, node.clone(), *slots),
            Self::AddNode { name, zone, machine } => machine::boot(world, name, zone, machine),
            Self::CreateNode(node) => create_node(world, node),
            Self::Create(object) => drop(world.create(AnyObject::clone(object))),
            Self::StopProvisioner(name) => provisioner::set_running(world, *name, false),
            Self::StartProvisioner(name) => provisioner::set_running(world, *name, true),
            Self::StopPlugin(node) => machine::set_plugin_stopped(world, node, true),
            Self::StartPlugin(node) => machine::set_plugin_stopped(world, node, false),
            Self::CutOff(name) => machine::set_condition(world, name, Condition::CutOff),
            Self::PowerOff(name) => machine::set_condition(world, name, Condition::PoweredOff),
            Self::BringBack(name) => machine::set_condition(world, name, Condition::Up),
            Self::AttachInterface(name) => attach_limit::attach_interface(world, name),
            Self::Cordon(name) => drop(world.edit_node(name, |node| node.unschedulable = true)),
            Self::Uncordon(name) => drop(world.edit_node(name, |node| node.unschedulable = false)),
            Self::TaintOutOfService(name) => {
                let taint = Taint::new(OUT_OF_SERVICE, "nodeshutdown", Effect::NoExecute);
                let taint = Taint { added_at: Some(world.now), ..taint };
                world.edit_node(name, |node| {
                    if !node.has_taint(OUT_OF_SERVICE) {
                        node.taints.push(taint);
                    }
                });
            }
            Self::RemoveOutOfService(name) => {
                world.edit_node(name, |node| node.taints.retain(|it| *it.key != *OUT_OF_SERVICE));
            }
            Self::DeleteNode(name) => world.delete_node(name),
            Self::RewriteCsiNode { node, count } => {
                if world.cluster.nodes.get(node).is_some() {
                    kubelet::write_csi_node(world, node, count.map(Some), None);
                }
            }
            Self::CreateVolume { name, claim, multi_attach, zone } => {
                create_volume(&mut world.cluster, name, claim, *multi_attach, *zone);
            }
            Self::CreatePod { name, spec, node } => create_pod(world, name, spec, node.as_ref()),
            Self::DeletePod(pod) => {
                if let Some(pod) = pod.find(&world.cluster).cloned() {
                    world.delete_pod(&pod, None);
                }
            }
            Self::ForceDeletePod(pod) => {
                if let Some(pod) = pod.find(&world.cluster).cloned() {
                    world.remove_pod(&pod, None);
                }
            }
            Self::RemoveSchedulingGates(pod) => {
                if let Some(pod) = pod.find(&world.cluster).cloned() {
                    world.update_pod(&pod, |pod| {
                        Rc::make_mut(&mut pod.spec).scheduling_gates.clear()
                    });
                }
            }
            Self::CreateWorkload(workload) => {
                world
                    .cluster
                    .put_workload(Workload { created_at: world.now, ..(**workload).clone() });
            }
            Self::Rollout(name) => {
                let deployment = Reference::new(Kind::Deployment, NAMESPACE.into(), *name);
                if let Some(AnyObject::Workload(mut workload)) = world.cluster.find(deployment) {
                    kubectl::restart(&mut workload, world.now);
                    world.update(AnyObject::Workload(workload));
                }
            }
        }
    }
}

fn create_node(world: &mut World, node: &Node) {
    if world.cluster.nodes.get(&node.name).is_none() {
        world.cluster.nodes.put(node.clone());
        world.record(What::NodeAdded, About::node(&node.name), None);
        scheduling_queue::notify(world, crate::scheduler::ClusterEvent::NodeAdded);
    }
}

fn create_volume(
    cluster: &mut Cluster,
    name: &Name,
    claim: &Name,
    multi_attach: bool,
    zone: Option<&str>,
) {
    let claim = cluster.claims.put(PersistentVolumeClaim {
        namespace: NAMESPACE.into(),
        name: *claim,
        volume_name: Some(*name),
        ..Default::default()
    });
    cluster.volumes.put(PersistentVolume {
        name: *name,
        driver: DRIVER.into(),
        handle: *name,
        multi_attach,
        node_affinity: zone.map(|zone| vec![NodeSelectorTerm::label_is(ZONE, zone)]),
        claim_ref: Some(claim.claim_ref()),
        phase: VolumePhase::Bound,
        ..Default::default()
    });
}

fn create_pod(world: &mut World, name: &Name, spec: &Rc<PodSpec>, node: Option<&Name>) {
    if world.cluster.pods.get_in(NAMESPACE, name).is_none() {
        let (namespace, name, spec) = (NAMESPACE.into(), *name, spec.clone());
        let pod = Pod { namespace, name, spec, node_name: node.copied(), ..Pod::default() };
        // A refusal leaves the cluster as it was, as for any other action that can't be done.
        let _ = world.create_pod(pod, None);
    }
}

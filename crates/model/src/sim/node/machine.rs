//! The machine behind a Node: what is really happening there, whatever the API believes.

use std::rc::Rc;

use crate::cluster::{
    CPU, Cluster, Containers, Effect, HOSTNAME, Labels, MEMORY, MIB, Meta, Name, Node, PODS, Pod,
    Resources, Taint, Time, UNREACHABLE, ZONE,
};
use crate::scheduler::ClusterEvent;
use crate::sim::scheduling::scheduling_queue;
use crate::sim::{About, MachineType, What, World};

/// How often the kubelet renews its Lease.
pub const HEARTBEAT: Time = Time::seconds(10);

#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    pub name: Name,
    pub zone: &'static str,
    pub kind: MachineType,
    /// The Node that its kubelet registers when it starts.
    node: Rc<Node>,
    /// The ceiling that each driver first gives.
    pub(in crate::sim) slots: Option<u32>,
    pub condition: Condition,
    pub interfaces: u32,
    /// The last renewal of the Lease, once the machine has fallen silent.
    pub last_heartbeat: Time,
    /// Whether the driver has told the kubelet its limit.
    pub driver_answered: bool,
    pub(in crate::sim) registered: bool,
    /// The drivers' Node plugin is not running, so no volume of theirs can be mounted.
    pub plugin_stopped: bool,
    pub pods: Vec<LocalPod>,
    /// `status.volumesInUse` as last posted. The controller remembers it if the Node is deleted.
    pub volumes_in_use: Rc<Vec<Name>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Condition {
    Up,
    CutOff,
    PoweredOff,
}

/// A Pod as the machine has it, whatever has become of its object.
#[derive(Clone, Debug, PartialEq)]
pub struct LocalPod {
    pub pod: Rc<Pod>,
    /// The Pod's volumes that must be attached.
    pub(in crate::sim) volumes: Rc<Vec<Name>>,
    pub running: bool,
}

impl Machine {
    fn new(node: Rc<Node>, kind: MachineType, slots: Option<u32>, now: Time) -> Self {
        Self {
            name: node.name,
            zone: Name::from(node.labels.get(ZONE).unwrap_or_default()).as_str(),
            kind,
            node,
            slots,
            condition: Condition::Up,
            interfaces: 1,
            last_heartbeat: now,
            driver_answered: false,
            registered: false,
            plugin_stopped: false,
            pods: Vec::new(),
            volumes_in_use: Rc::default(),
        }
    }

    /// The machines that a running cluster's objects tell of.
    pub(in crate::sim) fn behind(cluster: &Cluster, now: Time, node_grace: Time) -> Vec<Rc<Self>> {
        let machine = |node: &Rc<Node>| {
            let entry = cluster.csi_nodes.get(&node.name).and_then(|own| own.drivers.first());
            let slots = entry.and_then(|driver| driver.count);
            let taints = node.taints.iter().filter(|it| !node.ready && *it.key == *UNREACHABLE);
            let tainted_at = taints.filter_map(|taint| taint.added_at).min();
            Self {
                // The taint came when the grace period had run out.
                last_heartbeat: tainted_at.map_or(now, |at| at - node_grace),
                condition: if node.ready { Condition::Up } else { Condition::CutOff },
                driver_answered: true,
                registered: true,
                ..Self::new(node.clone(), type_of(node, slots), slots, now)
            }
        };
        let mut machines: Vec<_> = cluster.nodes.iter().map(machine).collect();
        let is_admitted =
            |pod: &&Rc<Pod>| !pod.is_finished() && pod.containers != Containers::Unreported;
        for pod in cluster.pods.iter().filter(is_admitted) {
            let Some(Ok(index)) = pod.node_name.map(|node| cluster.nodes.position("", &node))
            else {
                continue;
            };
            let (volumes, machine) =
                (Rc::new(cluster.attachable_volumes(pod)), &mut machines[index]);
            Rc::make_mut(&mut machine.volumes_in_use).extend(volumes.iter());
            let running = pod.containers == Containers::Running;
            machine.pods.push(LocalPod { pod: pod.clone(), volumes, running });
        }
        machines.into_iter().map(Rc::new).collect()
    }

    /// How many volumes it can really take, where its hardware is modelled.
    pub fn capacity(&self) -> Option<u32> {
        Some(self.kind.hardware?.capacity(self.interfaces))
    }

    pub fn writer_of(&self, volume: &Name) -> Option<&Rc<Pod>> {
        let writer = self.pods.iter().find(|local| local.running && local.volumes.contains(volume));
        writer.map(|local| &local.pod)
    }
}

/// Those that a run starts with are in the order of their Nodes, which spares most searches.
pub fn find_machine<'a>(
    cluster: &Cluster,
    machines: &'a [Rc<Machine>],
    name: &str,
) -> Option<&'a Rc<Machine>> {
    let (Ok(likely) | Err(likely)) = cluster.nodes.position("", name);
    let near = machines.iter().skip(likely.saturating_sub(2));
    near.chain(machines).find(|machine| *machine.name == *name)
}

fn type_of(node: &Node, slots: Option<u32>) -> MachineType {
    MachineType {
        cpus: node.allocatable.get(CPU) / 1000,
        memory_gib: node.allocatable.get(MEMORY) / (1024 * MIB),
        max_pods: node.allocatable.get(PODS),
        max_volumes: slots.unwrap_or(0),
        ..MachineType::default()
    }
}

pub fn boot(world: &mut World, name: &Name, zone: &str, kind: &MachineType) {
    if world.machine(name).is_some() {
        return;
    }
    let (cpu, memory) = (kind.cpus * 1000, kind.memory_gib * 1024 * MIB);
    let node = Node {
        meta: Meta {
            name: *name,
            labels: Labels::of(&[&[(HOSTNAME, &**name), (ZONE, zone)], kind.labels].concat()),
            ..Meta::default()
        },
        taints: kind.taint.iter().map(|key| Taint::new(key, "", Effect::NoSchedule)).collect(),
        allocatable: Resources::of(&[(CPU, cpu), (MEMORY, memory), (PODS, kind.max_pods)]),
        ..Node::default()
    };
    let slots = Some(kind.max_volumes).filter(|count| *count > 0);
    world.machines.push(Rc::new(Machine::new(Rc::new(node), *kind, slots, world.now)));
    register_node(world, name);
}

/// A new machine, which takes the place of any whose Node object is gone.
pub fn join(world: &mut World, node: Node, slots: u32) {
    let (name, kind) = (node.name, type_of(&node, Some(slots)));
    if world.cluster.nodes.get(&name).is_none() {
        world.machines.retain(|machine| machine.name != name);
        world.machines.push(Rc::new(Machine::new(Rc::new(node), kind, Some(slots), world.now)));
        register_node(world, &name);
    }
}

/// A kubelet does this only when it starts, so one that keeps running does not remake a
/// deleted Node.
fn register_node(world: &mut World, name: &Name) {
    let created_at = world.now;
    let Some(machine) = world.machine_mut(name) else { return };
    (machine.driver_answered, machine.registered) = (false, false);
    let node = Node {
        meta: Meta { created_at, ..machine.node.meta.clone() },
        ready: true,
        ..Node::clone(&machine.node)
    };
    world.cluster.nodes.put(node);
    world.record(What::NodeAdded, About::node(name), None);
    scheduling_queue::notify(world, ClusterEvent::NodeAdded);
}

pub fn set_plugin_stopped(world: &mut World, name: &Name, is_stopped: bool) {
    if let Some(machine) = world.machine_mut(name).filter(|it| it.plugin_stopped != is_stopped) {
        machine.plugin_stopped = is_stopped;
        let what = if is_stopped { What::PluginStopped } else { What::PluginStarted };
        world.record(what, About::node(name), None);
    }
}

pub fn set_condition(world: &mut World, name: &Name, condition: Condition) {
    let now = world.now;
    let Some(machine) = world.machine_mut(name) else { return };
    let was = machine.condition;
    if was == condition || (was, condition) == (Condition::PoweredOff, Condition::CutOff) {
        return;
    }
    machine.condition = condition;
    if was == Condition::Up {
        machine.last_heartbeat = now - Time((now - machine.last_heartbeat).0 % HEARTBEAT.0);
    }
    let what = match condition {
        Condition::Up => {
            machine.last_heartbeat = now;
            What::NodeBack
        }
        Condition::CutOff => What::NodeCutOff,
        Condition::PoweredOff => {
            machine.pods.clear();
            What::NodePoweredOff
        }
    };
    world.record(what, About::node(name), None);
    if was == Condition::PoweredOff && world.cluster.nodes.get(name).is_none() {
        register_node(world, name);
    }
}

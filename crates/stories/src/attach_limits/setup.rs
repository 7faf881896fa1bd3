//! Nodes whose slots fill up before time zero, when web-0 is created.

use std::rc::Rc;

use model::cluster::{Name, PodSpec, Time};
use model::sim::{Action, Change, Key, MachineType, Scenario, Trace, What};

use crate::moments::BEFORE_TROUBLE;
use crate::objects::run;
use crate::settings::{ATTACH_REQUIRED, ATTACH_TAKES, DETACH_TAKES, KUBERNETES, Typed};
use crate::web_app::{
    HOME_ZONE, WORKLOAD, WorkloadKind, create_volumes, create_volumes_in, create_workload,
    numbered_node, pod_spec,
};
use crate::{Milestones, Setting, Settings, milestones, web_app};

pub const RESTART_COMMAND: &str = "kubectl rollout restart statefulset web";
pub const CSI_NODE_COMMAND: &str = "kubectl get csinode/node-1 -o yaml";

pub const MAX_NODES: u32 = 12;
pub const MAX_CEILING: u32 = 127;
pub const MAX_LOAD: u32 = MAX_NODES * MAX_CEILING;

/// Each driver reports this with default flags, one network interface and only a boot disk.
const MACHINE_TYPES: &[(&str, i32)] = &[
    ("m5.large", 26),
    ("m5d.large", 25),
    ("m7i.large", 31),
    ("m7i.16xlarge", 47),
    ("m7i.48xlarge", 127),
    ("m4.large", 38),
    ("e2-medium", 15),
    ("n2-standard-8", 127),
    ("d2s_v5", 4),
    ("d4s_v5", 8),
    ("d8s_v5", 16),
    ("d16s_v5", 32),
    ("hetzner", 16),
    ("digitalocean", 7),
];

/// These are four of the same machine types, by names that a reader knows.
pub const REAL_CEILINGS: &[(&str, u32)] =
    &[("Azure D2s", 4), ("Azure D4s", 8), ("AWS m5", 26), ("GCE n2", 127)];

pub const NODES: Typed<u32> = Typed::count("nodes", "Nodes", 1..=MAX_NODES, "3");
pub const CEILING: Typed<u32> =
    Typed::count_or_preset("ceiling", "Slots per Node", 1..=MAX_CEILING, MACHINE_TYPES, "8");
pub const CLAIMS: Typed<u32> = Typed::count("claims", "Claims of web-0", 0..=32, "1");
pub const LOAD: Typed<u32> = Typed::count_or_preset(
    "load",
    "Volumes in use",
    0..=MAX_LOAD,
    &[("full", MAX_LOAD as i32)],
    "24",
);
pub const DELETE_AT: Typed<Vec<Time>> = Typed::times("delete-at", "Delete a Pod at", 8, "30");
pub const REREGISTER_AT: Typed<Option<Time>> =
    Typed::time_or_never("reregister-at", "Change the last ceiling at", "never");
pub const NEW_CEILING: Typed<u32> =
    Typed::count("new-ceiling", "Change it to", 0..=MAX_CEILING, "9");
pub const DRIVER_UNREGISTERED: Typed<bool> =
    Typed::flag("driver-unregistered", "Last Node has no driver entry", "false");

pub const SETTINGS: &[Setting] = &[
    NODES.setting,
    CEILING.setting,
    CLAIMS.setting,
    DETACH_TAKES.setting,
    KUBERNETES.setting,
    LOAD.setting,
    DELETE_AT.setting,
    REREGISTER_AT.setting,
    NEW_CEILING.setting,
    DRIVER_UNREGISTERED.setting,
    ATTACH_REQUIRED.setting,
    ATTACH_TAKES.setting,
];

/// This is earlier than in other stories, to leave time for the waves of Pods.
const BUILT_AT: Time = Time::seconds(-900);
const RUNS_BEFORE_RESTART: Time = Time::seconds(25);
const WAVES: u32 = 4;
const WAVE_GAP_SECONDS: i32 = 120;
/// Past this many volumes on a Node, one Pod takes several, so that Pod slots never run short.
const ONE_VOLUME_PODS: u32 = 16;

pub fn machine(settings: &Settings) -> MachineType {
    MachineType { max_volumes: settings.get(CEILING), ..MachineType::default() }
}

pub fn add_node(number: u32, machine: &MachineType) -> Action {
    Action::AddNode { name: numbered_node(number), zone: HOME_ZONE, machine: *machine }
}

/// Returns the number of volumes in use before web-0, which is no more than there are slots.
pub fn load(settings: &Settings) -> u32 {
    settings.get(LOAD).min(settings.get(NODES) * settings.get(CEILING))
}

pub fn scenario(settings: &Settings) -> Scenario {
    scenario_on(settings, &machine(settings))
}

/// Returns the settings with no Pod deleted and no ceiling changed.
pub fn left_alone(settings: &Settings) -> Settings {
    settings.with(DELETE_AT, Vec::new()).with(REREGISTER_AT, None)
}

/// Returns settings in which each Node has this many free slots, or all if it has fewer.
pub fn nearly_full(settings: &Settings, free_on_each: u32) -> Settings {
    let load = settings.get(NODES) * settings.get(CEILING).saturating_sub(free_on_each);
    left_alone(settings).with(DRIVER_UNREGISTERED, false).with(LOAD, load)
}

/// Returns a run of empty Nodes whose driver reports no ceiling.
pub fn with_no_ceiling(settings: &Settings) -> Scenario {
    let empty = left_alone(settings).with(DRIVER_UNREGISTERED, false).with(LOAD, 0);
    scenario_on(&empty, &MachineType { max_volumes: 0, ..machine(settings) })
}

/// Returns a run in which web-0 takes the very last slot, and is then replaced.
pub fn restarted_at_the_ceiling(settings: &Settings) -> Scenario {
    let full = nearly_full(settings, 0).with(CLAIMS, 1);
    let mut scenario = scenario(&full.with(LOAD, full.get(LOAD) - 1));
    scenario.at(settings.get(ATTACH_TAKES) + RUNS_BEFORE_RESTART, run(RESTART_COMMAND));
    scenario
}

pub fn scenario_on(settings: &Settings, machine: &MachineType) -> Scenario {
    let mut scenario = Scenario::new(settings.config());
    let nodes = settings.get(NODES);
    for number in 1..=nodes {
        scenario.at(BUILT_AT, add_node(number, machine));
    }
    let mut deletable = add_load(&mut scenario, nodes, load(settings));

    let node = numbered_node(nodes);
    if settings.get(DRIVER_UNREGISTERED) {
        scenario.at(BEFORE_TROUBLE, Action::RewriteCsiNode { node, count: None });
    }
    let count = settings.get(CLAIMS);
    let claims = create_volumes_in(Some(HOME_ZONE), &mut scenario, Time::ZERO, WORKLOAD, count);
    let spec = pod_spec(300, 1024, claims);
    scenario.at(Time::ZERO, create_workload(WorkloadKind::StatefulSet, spec));
    for time in settings.get(DELETE_AT) {
        if let Some(pod) = deletable.pop() {
            scenario.at(time, run(&format!("kubectl delete pod {pod}")));
        }
    }
    if let Some(time) = settings.get(REREGISTER_AT) {
        scenario.at(time, Action::RewriteCsiNode { node, count: Some(settings.get(NEW_CEILING)) });
    }
    scenario
}

/// Deals bare Pods round the Nodes in a few waves. Returns the last Node's one-volume Pods.
fn add_load(scenario: &mut Scenario, nodes: u32, load: u32) -> Vec<Name> {
    let most_on_a_node = load.div_ceil(nodes);
    let mut deletable = Vec::new();
    let mut pod_number = 0;
    // Each round gives every Node one more Pod, and this counts the volumes of the earlier rounds.
    let mut dealt = 0;
    while dealt < most_on_a_node {
        let volumes_per_pod = if dealt < ONE_VOLUME_PODS { 1 } else { ONE_VOLUME_PODS };
        let wave = 1 + dealt * WAVES / most_on_a_node;
        let at = BUILT_AT + Time::seconds(WAVE_GAP_SECONDS * wave as i32);
        for node_number in 1..=nodes {
            // Where the load does not divide evenly, the first Nodes get one volume more.
            let volumes_on_node = (load + nodes - node_number) / nodes;
            if volumes_on_node <= dealt {
                continue;
            }
            pod_number += 1;
            let name: Name = format!("db-{pod_number}").into();
            let volumes = volumes_per_pod.min(volumes_on_node - dealt);
            let claims = create_volumes(scenario, at, &name, volumes);
            let spec = load_pod(pod_number, node_number, most_on_a_node, claims);
            scenario.at(at, web_app::bare_pod(name, spec, Some(numbered_node(node_number))));
            if node_number == nodes && volumes_per_pod == 1 {
                deletable.push(name);
            }
        }
        dealt += volumes_per_pod;
    }
    deletable
}

/// Requests shrink as Pods multiply, so that CPU and memory stay far from full. They also vary a
/// little, so that the Nodes' gauges are not all alike.
fn load_pod(
    pod_number: u32,
    node_number: u32,
    most_on_a_node: u32,
    claims: Vec<Name>,
) -> Rc<PodSpec> {
    let most_pods = i64::from(most_on_a_node.clamp(8, ONE_VOLUME_PODS + 8));
    let size = 16 + i64::from(pod_number % 7) - i64::from(node_number % 4);
    let millicores = size * 128 / most_pods;
    let memory_mib = size * 680 / most_pods;
    Rc::new(pod_spec(millicores, memory_mib, claims))
}

/// These tell what becomes of web-0, and of the first Pod that is deleted.
pub struct TurningPoints<'a> {
    pub created: Option<&'a Change>,
    pub refused: Option<&'a Change>,
    pub terminating: Option<&'a Change>,
    pub gone: Option<&'a Change>,
    pub detach_started: Option<&'a Change>,
    pub detached: Option<&'a Change>,
    pub ceiling_changed: Option<&'a Change>,
    pub bound: Option<&'a Change>,
    pub attached: Option<&'a Change>,
    pub running: Option<&'a Change>,
}

impl<'a> TurningPoints<'a> {
    pub fn of(trace: &'a Trace) -> Self {
        let created = trace.any(What::PodCreated);
        let uid = created.and_then(|change| change.about.uid());
        let first_of_web = |what| trace.first(&[what], Key::Pod(uid?));
        Self {
            created,
            refused: first_of_web(What::PodUnschedulable),
            terminating: trace.any(What::PodTerminating),
            gone: trace.any(What::PodGone),
            detach_started: trace.first(What::DETACH_STARTS, Key::Any),
            detached: trace.any(What::Detached),
            ceiling_changed: trace.any(What::CsiNodeWritten),
            bound: first_of_web(What::PodBound),
            attached: trace.any(What::Attached),
            running: first_of_web(What::PodRunning),
        }
    }

    pub fn milestones(&self) -> Milestones {
        milestones::of(&[
            ("web-created", self.created),
            ("web-unschedulable", self.refused),
            ("pod-terminating", self.terminating),
            ("pod-gone", self.gone),
            ("detach-started", self.detach_started),
            ("detached", self.detached),
            ("ceiling-changed", self.ceiling_changed),
            ("web-bound", self.bound),
            ("attached", self.attached),
            ("web-running", self.running),
        ])
    }
}

//! Nodes whose slots fill up before time zero, when web-0 is created.

use std::rc::Rc;

use crate::cluster::{Name, Time};
use crate::sim::*;
use crate::stories::web_app::{
    HOME_ZONE, WORKLOAD, create_volumes, create_workload, node_name_of, pod_spec,
};
use crate::stories::*;

pub const MAX_NODES: i32 = 12;
pub const MAX_CEILING: i32 = 127;
const MAX_LOAD: i32 = MAX_NODES * MAX_CEILING;

/// What each driver reports with default flags, one network interface and only a boot disk.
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

const SETTINGS: &[Setting] = &[
    Setting::new("nodes", "Nodes", count(1, MAX_NODES), "3"),
    Setting::new(
        "ceiling",
        "Slots per Node",
        Kind::Count { min: 1, max: MAX_CEILING, words: MACHINE_TYPES },
        "8",
    ),
    Setting::new("claims", "Claims of web-0", count(0, 32), "1"),
    DETACH_TAKES,
    KUBERNETES,
    Setting::new(
        "load",
        "Volumes in use",
        Kind::Count { min: 0, max: MAX_LOAD, words: &[("full", MAX_LOAD)] },
        "24",
    ),
    Setting::new("delete-at", "Delete a Pod at", Kind::Times { most: 8 }, "30"),
    Setting::new("reregister-at", "Change the last ceiling at", TIME_OR_NEVER, "never"),
    Setting::new("new-ceiling", "Change it to", count(0, MAX_CEILING), "9"),
    Setting::new("driver-unregistered", "Last Node has no driver entry", FLAG, "false"),
    ATTACH_REQUIRED,
    ATTACH_TAKES,
];

pub static PREMISE: Premise = Premise::new(
    "attach-limits",
    SETTINGS,
    |settings| scenario(settings, &machine(settings)),
    |trace| Plot::of(trace).milestones(),
);

pub const BUILT_AT: Time = Time::seconds(-900);
const WAVES: u32 = 4;
const WAVE_GAP_S: i32 = 120;
/// Past this many volumes on a Node, one Pod takes several, so that Pod slots never run short.
const ONE_VOLUME_PODS: u32 = 16;

pub fn machine(settings: &Settings) -> MachineType {
    MachineType { max_volumes: settings.count("ceiling"), ..MachineType::default() }
}

pub fn add_node(number: u32, machine: &MachineType) -> Action {
    Action::AddNode { name: node_name_of(number), zone: HOME_ZONE, machine: *machine }
}

/// The volumes in use before web-0, which is no more than the settings' Nodes have slots for.
pub fn load(settings: &Settings) -> u32 {
    settings.count("load").min(settings.count("nodes") * settings.count("ceiling"))
}

pub fn scenario(settings: &Settings, machine: &MachineType) -> Scenario {
    let mut scenario = Scenario::new(settings.config());
    let nodes = settings.count("nodes");
    for number in 1..=nodes {
        scenario.at(BUILT_AT, add_node(number, machine));
    }
    let mut deletable = add_load(&mut scenario, nodes, load(settings));

    let node = node_name_of(nodes);
    if settings.text("driver-unregistered") == "true" {
        scenario.at(Time::seconds(-1), Action::RewriteCsiNode { node, count: None });
    }
    let claims = create_volumes(&mut scenario, Time::ZERO, WORKLOAD, settings.count("claims"));
    scenario
        .at(Time::ZERO, create_workload(WorkloadKind::StatefulSet, pod_spec(300, 1024, claims)));
    for time in settings.times("delete-at") {
        if let Some(pod) = deletable.pop() {
            scenario.at(time, Action::DeletePod(PodRef::Named(pod)));
        }
    }
    if let Some(time) = settings.time("reregister-at") {
        scenario
            .at(time, Action::RewriteCsiNode { node, count: Some(settings.count("new-ceiling")) });
    }
    scenario
}

/// Deals bare Pods round the Nodes in a few waves. Returns the last Node's one-volume Pods.
fn add_load(scenario: &mut Scenario, nodes: u32, load: u32) -> Vec<Name> {
    let fullest = load.div_ceil(nodes);
    // Requests shrink as Pods multiply, so that CPU and memory stay far from full.
    let share = i64::from(fullest.clamp(8, ONE_VOLUME_PODS + 8));
    let (mut deletable, mut pods, mut dealt) = (Vec::new(), 0, 0);
    while dealt < fullest {
        let size = if dealt < ONE_VOLUME_PODS { 1 } else { ONE_VOLUME_PODS };
        let at = BUILT_AT + Time::seconds(WAVE_GAP_S * (1 + dealt * WAVES / fullest) as i32);
        for number in 1..=nodes {
            let volumes = (load + nodes - number) / nodes;
            if volumes <= dealt {
                continue;
            }
            pods += 1;
            let name: Name = format!("db-{pods}").into();
            let claims = create_volumes(scenario, at, &name, size.min(volumes - dealt));
            let appetite = 16 + i64::from(pods % 7) - i64::from(number % 4);
            let spec = Rc::new(pod_spec(appetite * 128 / share, appetite * 680 / share, claims));
            if number == nodes && size == 1 {
                deletable.push(name);
            }
            scenario.at(at, Action::CreatePod { name, spec, node: Some(node_name_of(number)) });
        }
        dealt += size;
    }
    deletable
}

/// What becomes of web-0, and of the first Pod that is deleted to make room.
pub struct Plot<'a> {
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

impl<'a> Plot<'a> {
    pub fn of(trace: &'a Trace) -> Self {
        let created = trace.any(What::PodCreated);
        let web = |what| trace.first(&[what], Key::Pod(created?.about.uid()?));
        Self {
            created,
            refused: web(What::PodUnschedulable),
            terminating: trace.any(What::PodTerminating),
            gone: trace.any(What::PodGone),
            detach_started: trace.first(What::DETACH_STARTS, Key::Any),
            detached: trace.any(What::Detached),
            ceiling_changed: trace.any(What::CsiNodeWritten),
            bound: web(What::PodBound),
            attached: trace.any(What::Attached),
            running: web(What::PodRunning),
        }
    }

    fn milestones(&self) -> Milestones {
        milestones(&[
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

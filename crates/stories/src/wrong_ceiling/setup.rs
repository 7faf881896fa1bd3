//! Two machines whose true capacity can differ from the ceiling in their CSINodes.

use std::rc::Rc;

use model::cluster::Time;
use model::sim::{
    Action, Config, DRIVER, Hardware, Machine, MachineType, Moment, Scenario, Trace, What,
};

use crate::moments::BEFORE_TROUBLE;
use crate::objects::BUILT_AT;
use crate::settings::{ATTACH_TAKES, Choices, DETACH_TAKES, KUBERNETES, Typed};
use crate::web_app::{self, HOME_ZONE, NODE_1, NODE_2, WORKLOAD, create_volumes, pod_spec};
use crate::{Milestones, Setting, Settings, milestones};

#[derive(Clone, Copy, PartialEq)]
pub struct Instance {
    pub name: &'static str,
    pub hardware: Hardware,
}

// These come from the EBS CSI driver's `pkg/cloud/limits/`. An m5d's local NVMe disk takes an
// attachment.
const M5: Instance = Instance {
    name: "m5.large",
    hardware: Hardware { attachments: 28, own_disks: 1, shared: true },
};
const M5D: Instance =
    Instance { name: "m5d.large", hardware: Hardware { own_disks: 2, ..M5.hardware } };
pub const M7I: Instance = Instance {
    name: "m7i.large",
    hardware: Hardware { attachments: 32, own_disks: 1, shared: false },
};
const INSTANCES: Choices<Instance, 3> =
    Choices::new([(M5, M5.name, M5.name), (M5D, M5D.name, M5D.name), (M7I, M7I.name, M7I.name)]);

const REFRESH_PERIOD: Time = Time::seconds(60);
const LOADED_AT: Time = Time::seconds(-300);
/// This bare Pod holds the volumes that are in use on node-1.
pub const DB: &str = "db";
pub const FIRST_POD: &str = "web-a";

pub const MACHINE: Typed<Instance> = Typed::choice("machine", "Machine type", &INSTANCES, M5.name);
pub const REPORTED: Typed<u32> = Typed::count("reported", "Reported ceiling", 1..=48, "39");
pub const CLAIMS: Typed<u32> = Typed::count("claims", "Claims of the Pod", 1..=40, "27");
pub const INTERFACES: Typed<u32> = Typed::count("interfaces", "Extra interfaces", 0..=2, "0");
pub const REFRESH: Typed<bool> = Typed::switch("refresh", "Refresh the ceiling", "off");
pub const LOAD: Typed<u32> = Typed::count("load", "Volumes in use on node-1", 0..=31, "0");

pub const SETTINGS: &[Setting] = &[
    MACHINE.setting,
    REPORTED.setting,
    CLAIMS.setting,
    INTERFACES.setting,
    REFRESH.setting,
    LOAD.setting,
    KUBERNETES.setting,
    ATTACH_TAKES.setting,
    DETACH_TAKES.setting,
];

/// node-1 has one slot fewer than it reported, and the Pod needs that one.
pub fn one_short(settings: &Settings) -> Settings {
    settings.with(REPORTED, 26).with(LOAD, 24).with(CLAIMS, 2).with(INTERFACES, 1)
}

/// The driver of the reader's machine answers truly, and the Pod needs the last two slots.
pub fn answering_truly(settings: &Settings) -> Settings {
    let capacity = capacity_when_new(settings);
    settings
        .with(REPORTED, capacity)
        .with(LOAD, capacity - 2)
        .with(CLAIMS, 2)
        .with(INTERFACES, settings.get(INTERFACES).max(1))
        .with(REFRESH, false)
}

/// A new machine has one network interface.
fn capacity_when_new(settings: &Settings) -> u32 {
    settings.get(MACHINE).hardware.capacity(1)
}

pub fn milestones(trace: &Trace) -> Milestones {
    let mut all = milestones::of_new_pod(trace);
    all.extend(milestones::of(&[
        ("attach-failed", trace.any(What::AttachFailed)),
        ("ceiling-changed", trace.any(What::CsiNodeWritten)),
        ("pod-failed", trace.any(What::PodFailed)),
    ]));
    all
}

/// Returns the number of volumes that db has, which is no more than its machine can take.
pub fn load(settings: &Settings) -> u32 {
    settings.get(LOAD).min(capacity_when_new(settings))
}

/// Extra interfaces come to node-1 just before the Pod does, long after the driver has answered.
pub fn scenario(settings: &Settings) -> Scenario {
    let refresh = if settings.get(REFRESH) { Some(REFRESH_PERIOD) } else { None };
    let mut scenario = Scenario::new(Config { refresh, ..settings.config() });

    let machine = MachineType {
        max_volumes: settings.get(REPORTED),
        hardware: Some(settings.get(MACHINE).hardware),
        ..MachineType::default()
    };
    for name in [NODE_1, NODE_2] {
        scenario.at(BUILT_AT, Action::AddNode { name: name.into(), zone: HOME_ZONE, machine });
    }
    let load = load(settings);
    if load > 0 {
        let claims = create_volumes(&mut scenario, LOADED_AT, DB, load);
        let spec = Rc::new(pod_spec(1000, 4096, claims));
        scenario.at(LOADED_AT, web_app::bare_pod(DB.into(), spec, Some(NODE_1.into())));
    }
    for _ in 0..settings.get(INTERFACES) {
        scenario.at(BEFORE_TROUBLE, Action::AttachInterface(NODE_1.into()));
    }
    let claims = create_volumes(&mut scenario, Time::ZERO, WORKLOAD, settings.get(CLAIMS));
    let mut template = web_app::small_pod(claims);
    template.preferred_node_affinity = web_app::preference(NODE_1);
    scenario.at(Time::ZERO, web_app::create_workload(web_app::ROLLING, template));
    scenario
}

/// Returns how many volumes a Node's machine can really take.
pub fn real_ceiling(trace: &Trace, moment: Moment, node: &str) -> u32 {
    trace.state(moment).machine(node).and_then(Machine::capacity).unwrap_or(0)
}

/// Returns what the CSINode of node-1 says, which is all that the scheduler knows.
pub fn believed_ceiling(trace: &Trace, moment: Moment) -> u32 {
    trace.state(moment).cluster.volume_limit(NODE_1, DRIVER).unwrap_or(0)
}

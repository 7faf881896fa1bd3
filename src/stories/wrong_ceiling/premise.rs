//! Two machines whose true capacity can differ from the ceiling in their CSINodes.

use std::rc::Rc;

use crate::cluster::Time;
use crate::sim::*;
use crate::stories::web_app::{
    self, HOME_ZONE, NODE_1, NODE_2, WORKLOAD, create_volumes, pod_spec,
};
use crate::stories::*;

/// From the EBS CSI driver's `pkg/cloud/limits/`. An m5d's local NVMe disk takes an attachment.
const HARDWARE: [(&str, Hardware); 3] = [
    ("m5.large", Hardware { attachments: 28, own_disks: 1, shared: true }),
    ("m5d.large", Hardware { attachments: 28, own_disks: 2, shared: true }),
    ("m7i.large", Hardware { attachments: 32, own_disks: 1, shared: false }),
];
const REFRESH_PERIOD: Time = Time::seconds(60);
const BUILT_AT: Time = Time::seconds(-600);

const SETTINGS: &[Setting] = &[
    Setting::new(
        "machine",
        "Machine type",
        Kind::Choice(&[HARDWARE[0].0, HARDWARE[1].0, HARDWARE[2].0]),
        HARDWARE[0].0,
    ),
    Setting::new("reported", "Reported ceiling", count(1, 48), "39"),
    Setting::new("claims", "Claims of the Pod", count(1, 40), "27"),
    Setting::new("interfaces", "Extra interfaces", count(0, 2), "0"),
    Setting::new("refresh", "Refresh the ceiling", Kind::Choice(&["on", "off"]), "off"),
    Setting::new("load", "Volumes in use on node-1", count(0, 31), "0"),
    KUBERNETES,
    ATTACH_TAKES,
    DETACH_TAKES,
];

pub static PREMISE: Premise = Premise::new("wrong-ceiling", SETTINGS, scenario, |trace| {
    let mut all = web_app::pod_milestones(trace);
    all.extend(milestones(&[
        ("attach-failed", trace.any(What::AttachFailed)),
        ("ceiling-changed", trace.any(What::CsiNodeWritten)),
        ("pod-failed", trace.any(What::PodFailed)),
    ]));
    all
});

pub fn hardware(settings: &Settings) -> Hardware {
    HARDWARE.iter().find(|(name, _)| *name == settings.text("machine")).unwrap_or(&HARDWARE[0]).1
}

/// Extra interfaces come to node-1 just before the Pod does, long after the driver has answered.
fn scenario(settings: &Settings) -> Scenario {
    let refresh = (settings.text("refresh") == "on").then_some(REFRESH_PERIOD);
    let mut scenario = Scenario::new(Config { refresh, ..settings.config() });
    let hardware = hardware(settings);
    let machine = MachineType {
        max_volumes: settings.count("reported"),
        hardware: Some(hardware),
        ..MachineType::default()
    };
    for name in [NODE_1, NODE_2] {
        scenario.at(BUILT_AT, Action::AddNode { name: name.into(), zone: HOME_ZONE, machine });
    }
    let (load, at) = (settings.count("load").min(hardware.capacity(1)), Time::seconds(-300));
    if load > 0 {
        let spec = Rc::new(pod_spec(1000, 4096, create_volumes(&mut scenario, at, "db", load)));
        scenario.at(at, Action::CreatePod { name: "db".into(), spec, node: Some(NODE_1.into()) });
    }
    for _ in 0..settings.count("interfaces") {
        scenario.at(Time::seconds(-1), Action::AttachInterface(NODE_1.into()));
    }
    let mut template = pod_spec(
        100,
        128,
        create_volumes(&mut scenario, Time::ZERO, WORKLOAD, settings.count("claims")),
    );
    template.preferred_node_affinity = web_app::preference(NODE_1);
    scenario.at(Time::ZERO, web_app::create_workload(web_app::ROLLING, template));
    scenario
}

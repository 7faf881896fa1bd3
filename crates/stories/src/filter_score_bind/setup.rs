//! Four unlike Nodes, and one Pod that is created at time zero.

use std::rc::Rc;

use model::cluster::{Labels, NodeSelectorTerm, PodSpec, Time, Toleration, ZONE};
use model::sim::{Action, MachineType, Scenario};

use crate::settings::{Choices, KUBERNETES, Typed};
use crate::web_app::{self, WORKLOAD, pod_spec};
use crate::{Setting, Settings};

const DISK: &str = "disk";
const TAINT: &str = "gpu";
const LIKED_ZONE: &str = "zone-b";
const BUILT_AT: Time = Time::seconds(-600);

struct Plan {
    zone: &'static str,
    labels: &'static [(&'static str, &'static str)],
    taint: Option<&'static str>,
    /// Each Pod's CPUs and GiB requested, and the millicores that it really uses.
    pods: [(i64, i64, i64); 2],
}

const NODES: [Plan; 4] = [
    Plan {
        zone: "zone-a",
        labels: &[(DISK, "ssd")],
        taint: None,
        pods: [(4, 8, 500), (3, 6, 300)],
    },
    Plan {
        zone: LIKED_ZONE,
        labels: &[(DISK, "ssd")],
        taint: Some(TAINT),
        pods: [(2, 8, 1600), (1, 4, 900)],
    },
    Plan {
        zone: "zone-a",
        labels: &[(DISK, "hdd")],
        taint: None,
        pods: [(2, 6, 1900), (1, 4, 1200)],
    },
    Plan {
        zone: LIKED_ZONE,
        labels: &[(DISK, "hdd")],
        taint: None,
        pods: [(3, 10, 2400), (1, 4, 400)],
    },
];

/// How much the Pod cares for zone-b.
#[derive(Clone, Copy, PartialEq)]
pub enum Affinity {
    Preferred,
    Required,
    Ignored,
}

const AFFINITIES: Choices<Affinity, 3> = Choices::new([
    (Affinity::Preferred, "preferred", "Preferred"),
    (Affinity::Required, "required", "Required"),
    (Affinity::Ignored, "ignored", "Ignored"),
]);
/// The value of the Node label that the Pod selects, if it selects one.
const DISKS: Choices<Option<&str>, 3> =
    Choices::new([(None, "any", "Any"), (Some("ssd"), "ssd", "SSD"), (Some("hdd"), "hdd", "HDD")]);

pub const CPUS: Typed<u32> = Typed::count("cpu", "CPUs requested", 0..=16, "2");
pub const MEMORY_GIB: Typed<u32> = Typed::count("memory", "GiB requested", 0..=64, "2");
pub const TOLERATES: Typed<bool> = Typed::flag("tolerates", "Tolerates the taint", "false");
pub const SELECTOR: Typed<Option<&str>> = Typed::choice("selector", "Selects disk", &DISKS, "any");
pub const PREFERENCE: Typed<Affinity> =
    Typed::choice("preference", "zone-b is", &AFFINITIES, "preferred");

pub const SETTINGS: &[Setting] = &[
    CPUS.setting,
    MEMORY_GIB.setting,
    TOLERATES.setting,
    SELECTOR.setting,
    PREFERENCE.setting,
    KUBERNETES.setting,
];

pub fn scenario(settings: &Settings) -> Scenario {
    scenario_with(settings, MachineType::default(), pod(settings))
}

pub fn pod(settings: &Settings) -> PodSpec {
    let (cpus, gib) = (i64::from(settings.get(CPUS)), i64::from(settings.get(MEMORY_GIB)));
    let mut spec = PodSpec { cpu_used: 300, ..pod_spec(cpus * 1000, gib * 1024, Vec::new()) };
    if settings.get(TOLERATES) {
        spec.tolerations.push(Toleration {
            key: Some(TAINT.into()),
            value: None,
            effect: None,
            seconds: None,
        });
    }
    if let Some(disk) = settings.get(SELECTOR) {
        spec.node_selector = Labels::of(&[(DISK, disk)]);
    }
    let zone = NodeSelectorTerm::label_is(ZONE, LIKED_ZONE);
    match settings.get(PREFERENCE) {
        Affinity::Preferred => spec.preferred_node_affinity = vec![(100, zone)],
        Affinity::Required => spec.required_node_affinity = Some(vec![zone]),
        Affinity::Ignored => {}
    }
    spec
}

pub fn scenario_with(settings: &Settings, machine: MachineType, pod: PodSpec) -> Scenario {
    let mut scenario = Scenario::new(settings.config());
    for (index, plan) in NODES.iter().enumerate() {
        let node = web_app::node_name_of(index as u32 + 1);
        let machine = MachineType { labels: plan.labels, taint: plan.taint, ..machine };
        scenario.at(BUILT_AT, Action::AddNode { name: node, zone: plan.zone, machine });
        for (place, &(cpus, gib, cpu_used)) in plan.pods.iter().enumerate() {
            let spec =
                Rc::new(PodSpec { cpu_used, ..pod_spec(cpus * 1000, gib * 1024, Vec::new()) });
            let name = format!("app-{}", index * plan.pods.len() + place + 1).into();
            scenario.at(BUILT_AT, web_app::bare_pod(name, spec, Some(node)));
        }
    }
    scenario.at(Time::ZERO, web_app::bare_pod(WORKLOAD.into(), Rc::new(pod), None));
    scenario
}

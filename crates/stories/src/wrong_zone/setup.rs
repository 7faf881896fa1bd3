//! Three zones of one Node each, and a StatefulSet whose first Pod is made at time zero.

use std::rc::Rc;

use model::cluster::{
    AnyObject, HOSTNAME, LabelSelector, Meta, NO_PROVISIONER, NodeSelectorTerm, PersistentVolume,
    PodSpec, SpreadConstraint, StorageClass, Time, ZONE,
};
use model::sim::{Action, MachineType, Scenario, Trace, What};

use crate::objects::{
    self, BINDING, BUILT_AT, Binding, CLASS, SPARE, ZONE_A, ZONE_B, ZONE_C, create, run,
};
use crate::settings::{ATTACH_TAKES, Choices, KUBERNETES, Typed};
use crate::web_app::{self, NODE_1, NODE_2, WORKLOAD, add_node, pod_spec};
use crate::{Milestones, Setting, Settings, milestones};

#[derive(Clone, Copy, PartialEq)]
pub enum Trouble {
    Full,
    Cordoned,
    Free,
}

const TROUBLES: Choices<Trouble, 3> = Choices::new([
    (Trouble::Full, "full", "Full"),
    (Trouble::Cordoned, "cordoned", "Cordoned"),
    (Trouble::Free, "free", "Free"),
]);

pub const FIRST_NODE: Typed<Trouble> = Typed::choice("first-node", "node-1 is", &TROUBLES, "full");

pub const SETTINGS: &[Setting] =
    &[BINDING.setting, FIRST_NODE.setting, SPARE.setting, KUBERNETES.setting, ATTACH_TAKES.setting];

/// This comes after even the slowest attach.
pub const LEAVES_AT: Time = Time::seconds(120);
pub const NODE_ELSEWHERE_AT: Time = Time::seconds(180);
pub const NODE_IN_ZONE_AT: Time = Time::seconds(240);

fn create_web(replicas: u32, spec: PodSpec) -> Action {
    create(AnyObject::Workload(objects::stateful_set(WORKLOAD, replicas, spec)))
}

fn web_spec() -> PodSpec {
    pod_spec(1000, 1024, Vec::new())
}

/// Makes a Pod that asks for all of a Node's CPU.
fn filler(name: &str, node: &str) -> Action {
    let spec = Rc::new(pod_spec(MachineType::default().cpus * 1000, 1024, Vec::new()));
    web_app::bare_pod(name.into(), spec, Some(node.into()))
}

/// Returns the case that is stuck, with the reader's release and timings.
pub fn stuck(settings: &Settings) -> Settings {
    settings.with(BINDING, Binding::Immediate).with(FIRST_NODE, Trouble::Full).with(SPARE, None)
}

/// Returns the same case with a class that waits for the scheduler.
pub fn node_first(settings: &Settings) -> Settings {
    stuck(settings).with(BINDING, Binding::WaitForFirstConsumer)
}

pub fn scenario(settings: &Settings) -> Scenario {
    let mut scenario = objects::three_zones(settings, settings.get(BINDING));
    match settings.get(FIRST_NODE) {
        Trouble::Full => scenario.at(BUILT_AT, filler("batch", NODE_1)),
        Trouble::Cordoned => scenario.at(BUILT_AT, run("kubectl cordon node-1")),
        Trouble::Free => {}
    }
    scenario.at(Time::ZERO, create_web(1, web_spec()));
    scenario
}

/// web-0 starts on node-2, which is then drained. A Node joins another zone, and then its own.
pub fn upgrade(settings: &Settings) -> Scenario {
    let mut scenario = scenario(settings);
    scenario.at(LEAVES_AT, run("kubectl drain node-2 --ignore-daemonsets"));
    scenario.at(NODE_ELSEWHERE_AT, add_node("node-4", ZONE_C));
    scenario.at(NODE_IN_ZONE_AT, add_node("node-5", ZONE_B));
    scenario
}

/// node-2 fills up while web-0 is scaled away.
pub fn crowded_out(settings: &Settings) -> Scenario {
    let mut scenario = scenario(settings);
    scenario.at(LEAVES_AT, run("kubectl scale statefulset web --replicas=0"));
    scenario.at(LEAVES_AT + Time::seconds(20), filler("cache", NODE_2));
    scenario.at(LEAVES_AT + Time::seconds(30), run("kubectl scale statefulset web --replicas=1"));
    scenario
}

/// The Pod that a drain has stranded gets a new claim.
pub fn disk_abandoned(settings: &Settings) -> Scenario {
    let mut scenario = upgrade(settings);
    scenario.drop_after(LEAVES_AT);
    scenario.at(NODE_ELSEWHERE_AT, run("kubectl delete pvc data-web-0"));
    scenario.at(NODE_ELSEWHERE_AT, run("kubectl delete pod web-0"));
    scenario
}

/// Each zone has a replica, and zone-a has a second Node. node-1 is drained at time zero.
pub fn spread(settings: &Settings) -> Scenario {
    let with_spare = settings.with(SPARE, Some(ZONE_A));
    let mut scenario = objects::three_zones(&with_spare, settings.get(BINDING));
    let by_zone = SpreadConstraint {
        required: true,
        max_skew: 1,
        min_domains: 1,
        selector: Some(LabelSelector::of(&objects::app_label(WORKLOAD))),
        topology_key: ZONE.into(),
        label_keys: Vec::new(),
        honors_node_affinity: true,
        honors_taints: false,
    };
    scenario.at(BUILT_AT, create_web(3, PodSpec { topology_spread: vec![by_zone], ..web_spec() }));
    scenario.at(Time::ZERO, run("kubectl drain node-1 --ignore-daemonsets"));
    scenario
}

/// Two Nodes share a zone, and the disk is inside node-1, which is drained at time zero.
pub fn local_disk(settings: &Settings) -> Scenario {
    let mut scenario = Scenario::new(settings.config());
    let class = StorageClass {
        provisioner: NO_PROVISIONER.into(),
        ..objects::default_class(Binding::WaitForFirstConsumer)
    };
    let disk = PersistentVolume {
        meta: Meta::named("local-disk"),
        offers: objects::ten_gib(CLASS),
        node_affinity: Some(vec![NodeSelectorTerm::label_is(HOSTNAME, NODE_1)]),
        ..PersistentVolume::default()
    };
    scenario.at(BUILT_AT, add_node(NODE_1, ZONE_A));
    scenario.at(BUILT_AT, add_node(NODE_2, ZONE_A));
    scenario.at(BUILT_AT, create(AnyObject::StorageClass(class)));
    scenario.at(BUILT_AT, create(AnyObject::Volume(disk)));
    scenario.at(BUILT_AT, create_web(1, web_spec()));
    scenario.at(Time::ZERO, run("kubectl drain node-1 --ignore-daemonsets"));
    scenario
}

pub fn milestones(trace: &Trace) -> Milestones {
    let mut all = milestones::of(&[("volume-made", trace.any(What::Provisioned))]);
    all.extend(milestones::of_new_pod(trace));
    all
}

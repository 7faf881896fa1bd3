//! The cluster that several stories share: one Pod with one disk on node-1, and a spare node-2.

use std::rc::Rc;

use super::{Kind, Setting, Settings};
use crate::cluster::*;
use crate::sim::*;

pub const NODE_1: &str = "node-1";
pub const NODE_2: &str = "node-2";
pub const VOLUME: &str = "pv-web";
pub const WORKLOAD: &str = "web";
pub const HOME_ZONE: &str = "zone-a";
/// The Pod that runs when the story starts.
pub const OLD_POD: Uid = Uid(1);

pub const ACCESS: Setting =
    Setting::new("access", "Access mode", Kind::Choice(&["rwo", "rwx"]), "rwo");
pub const PREFER: Setting =
    Setting::new("prefer", "New Pod prefers", Kind::Choice(&[NODE_1, NODE_2]), NODE_2);

/// What the API server adds to a Pod that does not mention the taint.
pub const DEFAULT_TOLERATION: Time = Time::seconds(300);
const BUILT_AT: Time = Time::seconds(-600);

pub fn add_node(name: &str, zone: &'static str) -> Action {
    let machine = MachineType { cpus: 8, memory_gib: 32, max_volumes: 8 };
    Action::AddNode { name: name.into(), zone, machine }
}

pub fn pod_spec(millicores: i64, memory_mib: i64, claims: Vec<Name>) -> PodSpec {
    let requests = Resources::of(&[(CPU, millicores), (MEMORY, memory_mib * MIB)]);
    let tolerations = vec![Toleration::no_execute(UNREACHABLE, Some(DEFAULT_TOLERATION))];
    PodSpec {
        non_zero_requests: requests.clone(),
        requests,
        claims,
        tolerations,
        ..PodSpec::default()
    }
}

/// The preference settles what would be the real scheduler's coin toss between equal Nodes.
pub fn template(settings: &Settings) -> PodSpec {
    let preferred = NodeSelectorTerm::label_is(HOSTNAME, settings.text("prefer"));
    PodSpec {
        node_selector: Labels::of(&[(ZONE, HOME_ZONE)]),
        preferred_node_affinity: vec![(100, preferred)],
        ..pod_spec(100, 128, vec!["data-web".into()])
    }
}

/// node-2 joins once the Pod has its Node, so the Pod always starts on node-1.
pub fn scenario(settings: &Settings, kind: WorkloadKind, template: PodSpec) -> Scenario {
    let mut scenario = Scenario::new(settings.config());
    let (claim, multi_attach) = (template.claims[0].clone(), settings.text("access") == "rwx");
    let workload = Workload { name: WORKLOAD.into(), kind, template: Rc::new(template) };
    scenario.at(BUILT_AT, add_node(NODE_1, HOME_ZONE));
    scenario.at(BUILT_AT, Action::CreateVolume { name: VOLUME.into(), claim, multi_attach });
    scenario.at(BUILT_AT, Action::CreateWorkload(workload));
    scenario.at(BUILT_AT + HEARTBEAT, add_node(NODE_2, HOME_ZONE));
    scenario
}

/// How the work passes from the old Pod to a new one, as far as it does.
pub struct Handover<'a> {
    pub terminating: Option<&'a Change>,
    pub gone: Option<&'a Change>,
    /// The first new Pod.
    pub created: Option<&'a Change>,
    pub scheduled: Option<&'a Change>,
    pub detach_started: Option<&'a Change>,
    pub detached: Option<&'a Change>,
    pub attached: Option<&'a Change>,
    /// Any new Pod.
    pub running: Option<&'a Change>,
}

impl<'a> Handover<'a> {
    pub fn of(trace: &'a Trace) -> Self {
        let created = trace.first(&[What::PodCreated], Key::Any);
        let new_pod = created.and_then(|change| change.about.uid());
        let is_new = |change: &&Change| change.about.uid() != Some(OLD_POD);
        Self {
            terminating: trace.first(&[What::PodTerminating], Key::Pod(OLD_POD)),
            gone: trace.first(&[What::PodGone], Key::Pod(OLD_POD)),
            created,
            scheduled: new_pod.and_then(|uid| trace.first(&[What::PodBound], Key::Pod(uid))),
            detach_started: trace.first(What::DETACH_STARTS, Key::Node(NODE_1)),
            detached: trace.first(&[What::Detached], Key::Node(NODE_1)),
            attached: trace.first(&[What::Attached], Key::Node(NODE_2)),
            running: trace.changes.iter().filter(is_new).find(|c| c.what == What::PodRunning),
        }
    }

    pub fn milestones(&self) -> super::Milestones {
        super::milestones(&[
            ("pod-terminating", self.terminating),
            ("replacement-created", self.created),
            ("replacement-scheduled", self.scheduled),
            ("pod-gone", self.gone),
            ("detach-started", self.detach_started),
            ("detached", self.detached),
            ("attached", self.attached),
            ("replacement-running", self.running),
        ])
    }
}

pub fn pod_name(change: &Change) -> &str {
    change.about.pod.as_ref().map_or("", |pod| &pod.name)
}

pub fn node_name(change: &Change) -> &str {
    change.about.node.as_deref().unwrap_or_default()
}

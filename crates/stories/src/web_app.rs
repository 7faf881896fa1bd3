//! The pieces that stories build their clusters from, and the cluster that two of them share: one
//! Pod with one disk on node-1, and a spare node-2.

use std::rc::Rc;

use model::cluster::{
    Amount, AnyObject, CPU, HOSTNAME, Kind, Labels, MEMORY, MIB, Meta, Name, NodeSelectorTerm, Pod,
    PodSpec, Resources, Strategy, Template, Time, Toleration, UNREACHABLE, Uid, Workload, ZONE,
};
use model::sim::{
    Action, Change, DEFAULT_TOLERATION, HEARTBEAT, Key, MachineType, NAMESPACE, Scenario, Trace,
    What,
};

use super::Settings;
use super::objects::{app_label, create, running};
use super::settings::{Choices, Typed};

pub(super) const NODE_1: &str = "node-1";
pub(super) const NODE_2: &str = "node-2";
pub(super) const VOLUME: &str = "pv-web";
const CLAIM: &str = "data-web";
pub(super) const WORKLOAD: &str = "web";
pub const HOME_ZONE: &str = "zone-a";
/// The Pod that runs when the story starts.
pub(super) const OLD_POD: Uid = Uid(1);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    ReadWriteOnce,
    ReadWriteMany,
}

const ACCESSES: Choices<Access, 2> = Choices::new([
    (Access::ReadWriteOnce, "rwo", "ReadWriteOnce"),
    (Access::ReadWriteMany, "rwx", "ReadWriteMany"),
]);
const NODES: Choices<&str, 2> = Choices::new([(NODE_1, NODE_1, NODE_1), (NODE_2, NODE_2, NODE_2)]);

pub(super) const ACCESS: Typed<Access> = Typed::choice("access", "Access mode", &ACCESSES, "rwo");
pub(super) const PREFER: Typed<&str> = Typed::choice("prefer", "New Pod prefers", &NODES, NODE_2);

/// The stories' workload, which has one replica.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WorkloadKind {
    Deployment(Strategy),
    StatefulSet,
}

pub(super) const ROLLING: WorkloadKind =
    WorkloadKind::Deployment(Strategy::default_for(Kind::Deployment));

/// With the default surge, which for one replica is one Pod.
pub(super) fn rolling_update(max_unavailable: u32) -> Strategy {
    Strategy::RollingUpdate {
        max_surge: Amount::Percent(25),
        max_unavailable: Amount::Count(max_unavailable),
    }
}

pub(super) const LIMITS: (&str, &str) =
    ("Node-specific volume limits", "docs/concepts/storage/storage-limits/");
pub(super) const SCHEDULER: (&str, &str) =
    ("The scheduler", "docs/concepts/scheduling-eviction/kube-scheduler/");
pub(super) const ACCESS_MODES: (&str, &str) =
    ("Access modes", "docs/concepts/storage/persistent-volumes/#access-modes");

const BUILT_AT: Time = Time::seconds(-600);

pub(super) fn node_name_of(number: u32) -> Name {
    format!("node-{number}").into()
}

pub fn add_node(name: &str, zone: &'static str) -> Action {
    Action::AddNode { name: name.into(), zone, machine: MachineType::default() }
}

pub(super) fn create_workload(kind: WorkloadKind, template: PodSpec) -> Action {
    let (kind, strategy) = match kind {
        WorkloadKind::Deployment(strategy) => (Kind::Deployment, strategy),
        WorkloadKind::StatefulSet => (Kind::StatefulSet, Strategy::default_for(Kind::StatefulSet)),
    };
    let template =
        Template::new(app_label(WORKLOAD), Vec::new(), running(WORKLOAD, template), "".into());
    let workload = Workload::new(kind, NAMESPACE.into(), WORKLOAD.into(), template);
    create(AnyObject::Workload(Workload { strategy, ..workload }))
}

/// Makes a Pod that nothing replaces. With a Node, it bypasses the scheduler.
pub fn bare_pod(name: Name, spec: Rc<PodSpec>, node_name: Option<Name>) -> Action {
    let spec = Rc::new(running(&name, Rc::unwrap_or_clone(spec)));
    create(AnyObject::Pod(Pod {
        meta: Meta::namespaced(NAMESPACE, name),
        spec,
        node_name,
        ..Pod::default()
    }))
}

/// Creates the volumes for one Pod, which any Node can reach, and returns their claims.
pub(super) fn create_volumes(
    scenario: &mut Scenario,
    at: Time,
    stem: &str,
    count: u32,
) -> Vec<Name> {
    create_volumes_in(None, scenario, at, stem, count)
}

pub(super) fn create_volumes_in(
    zone: Option<&'static str>,
    scenario: &mut Scenario,
    at: Time,
    stem: &str,
    count: u32,
) -> Vec<Name> {
    let create = |index| {
        let suffix = if index == 1 { String::new() } else { format!("-{index:02}") };
        let (name, claim): (_, Name) =
            (format!("pv-{stem}{suffix}").into(), format!("data-{stem}{suffix}").into());
        scenario.at(at, Action::CreateVolume { name, claim, multi_attach: false, zone });
        claim
    };
    (1..=count).map(create).collect()
}

/// Zero is no request, which scoring counts as 100m or 200 MiB.
pub fn pod_spec(millicores: i64, memory_mib: i64, claims: Vec<Name>) -> PodSpec {
    let resources = |cpu, mib: i64| Resources::of(&[(CPU, cpu), (MEMORY, mib * MIB)]);
    let or = |amount, default| if amount == 0 { default } else { amount };
    PodSpec {
        requests: resources(millicores, memory_mib),
        non_zero_requests: resources(or(millicores, 100), or(memory_mib, 200)),
        claims,
        tolerations: vec![Toleration::no_execute(UNREACHABLE, Some(DEFAULT_TOLERATION))],
        ..PodSpec::default()
    }
}

/// A reader's new Pod, with a volume of its own.
pub(super) fn pod_with_volume(scenario: &mut Scenario, at: Time, name: &Name) -> PodSpec {
    pod_spec(100, 128, create_volumes(scenario, at, name, 1))
}

/// A reader's new Pod, which wants the story's one disk.
pub(super) fn sharing_pod(_: &mut Scenario, _: Time, _: &Name) -> PodSpec {
    pod_spec(100, 128, vec![CLAIM.into()])
}

/// Settles what would be the real scheduler's coin toss between equal Nodes.
pub(super) fn preference(node: &str) -> Vec<(i64, NodeSelectorTerm)> {
    vec![(100, NodeSelectorTerm::label_is(HOSTNAME, node))]
}

pub(super) fn template(settings: &Settings) -> PodSpec {
    PodSpec {
        node_selector: Labels::of(&[(ZONE, HOME_ZONE)]),
        preferred_node_affinity: preference(settings.get(PREFER)),
        ..pod_spec(100, 128, vec![CLAIM.into()])
    }
}

/// node-2 joins once the Pod has its Node, so the Pod always starts on node-1.
pub(super) fn scenario(settings: &Settings, kind: WorkloadKind, template: PodSpec) -> Scenario {
    let mut scenario = Scenario::new(settings.config());
    let (claim, multi_attach) = (CLAIM.into(), settings.get(ACCESS) == Access::ReadWriteMany);
    scenario.at(BUILT_AT, add_node(NODE_1, HOME_ZONE));
    scenario.at(
        BUILT_AT,
        Action::CreateVolume { name: VOLUME.into(), claim, multi_attach, zone: None },
    );
    scenario.at(BUILT_AT, create_workload(kind, template));
    scenario.at(BUILT_AT + HEARTBEAT, add_node(NODE_2, HOME_ZONE));
    scenario
}

/// How the work passes from the old Pod to a new one, as far as it does.
pub(super) struct Handover<'a> {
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
        let created = trace.any(What::PodCreated);
        let new_pod = created.and_then(|change| change.about.uid());
        let is_new =
            |change: &&Change| change.at.time >= Time::ZERO && change.about.uid() != Some(OLD_POD);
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

pub(super) fn pod_name(change: &Change) -> &str {
    change.about.pod.as_ref().map_or("", |pod| &pod.name)
}

pub(super) fn node_name(change: &Change) -> &str {
    change.about.node.as_deref().unwrap_or_default()
}

/// The first of each thing that befalls a story's only new Pod.
pub(super) fn pod_milestones(trace: &Trace) -> super::Milestones {
    super::milestones(&[
        ("web-created", trace.any(What::PodCreated)),
        ("web-unschedulable", trace.any(What::PodUnschedulable)),
        ("web-bound", trace.any(What::PodBound)),
        ("web-running", trace.any(What::PodRunning)),
    ])
}

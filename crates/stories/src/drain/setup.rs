//! A database of three replicas in three zones, with a budget. Two of its Nodes are drained in
//! turn.

use model::cluster::{
    Amount, AnyObject, LabelSelector, Meta, PodDisruptionBudget, PodSpec, Readiness, Time,
};
use model::sim::{Moment, NAMESPACE, Scenario, State, Trace, What};

use crate::objects::{self, BUILT_AT, Binding, SPARE, ZONE_A, create, run};
use crate::settings::{KUBERNETES, Typed};
use crate::web_app::{add_node, pod_spec};
use crate::{Milestones, Setting, Settings, milestones};

const DB: &str = "db";
pub const REPLICAS: u32 = 3;
/// The drains have these indexes among a trace's commands.
pub const FIRST_DRAIN: usize = 0;
pub const SECOND_DRAIN: usize = 1;
pub const SECOND_DRAIN_AT: Time = Time::seconds(60);
/// This is when the owner of a hung drain does something about it.
pub const MENDED_AT: Time = Time::seconds(150);

pub const MIN_AVAILABLE: Typed<u32> = Typed::count("min-available", "minAvailable", 1..=3, "2");
pub const DISKS: Typed<bool> = Typed::flag("disks", "Pods have disks", "true");
/// This stays short enough for a replacement to be ready before the second drain.
const READY_AFTER: Typed<Time> = Typed::length("ready-after", "A Pod is ready after", 30, "10");

pub const SETTINGS: &[Setting] =
    &[MIN_AVAILABLE.setting, SPARE.setting, DISKS.setting, READY_AFTER.setting, KUBERNETES.setting];

/// Returns the case that hangs, with the reader's release and timings. Side runs start from it.
pub fn hanging(settings: &Settings) -> Settings {
    settings.with(MIN_AVAILABLE, 2).with(SPARE, None).with(DISKS, true)
}

struct Database {
    replicas: u32,
    readiness: Readiness,
    budget: PodDisruptionBudget,
}

impl Database {
    fn of(settings: &Settings) -> Self {
        let budget = PodDisruptionBudget {
            meta: Meta::namespaced(NAMESPACE, DB),
            selector: Some(LabelSelector::of(&objects::app_label(DB))),
            min_available: Some(Amount::Count(settings.get(MIN_AVAILABLE))),
            ..PodDisruptionBudget::default()
        };
        Self { replicas: REPLICAS, readiness: Readiness::After(settings.get(READY_AFTER)), budget }
    }

    /// node-1 is drained at time zero.
    fn with_first_drain(self, settings: &Settings) -> Scenario {
        let spec = PodSpec { readiness: self.readiness, ..pod_spec(1000, 2048, Vec::new()) };
        let mut set = objects::stateful_set(DB, self.replicas, spec);
        // Otherwise a replica that is never ready would keep the next from being made.
        set.stateful.parallel = true;
        if !settings.get(DISKS) {
            set.stateful.claim_templates.clear();
        }
        let mut scenario = objects::three_zones(settings, Binding::WaitForFirstConsumer);
        scenario.at(BUILT_AT, create(AnyObject::Budget(self.budget)));
        scenario.at(BUILT_AT + Time::seconds(10), create(AnyObject::Workload(set)));
        scenario.at(Time::ZERO, run("kubectl drain node-1 --ignore-daemonsets"));
        scenario
    }
}

/// This is what is done, or happens, while the second drain hangs.
#[derive(Clone, Copy)]
pub enum Sequel {
    Uncordon,
    DeletePod,
    DeleteBudget,
    NodeFails,
    AddNode,
}

pub fn scenario(settings: &Settings) -> Scenario {
    with_sequel(settings, Sequel::Uncordon)
}

pub fn with_sequel(settings: &Settings, sequel: Sequel) -> Scenario {
    let mut scenario = Database::of(settings).with_first_drain(settings);
    scenario.at(SECOND_DRAIN_AT, run("kubectl drain node-2 --ignore-daemonsets"));
    match sequel {
        Sequel::Uncordon => scenario.at(MENDED_AT, run("kubectl uncordon node-1")),
        Sequel::DeletePod => scenario.at(MENDED_AT, run("kubectl delete pod db-1")),
        Sequel::DeleteBudget => scenario.at(MENDED_AT, run("kubectl delete pdb db")),
        Sequel::NodeFails => {
            scenario.at(MENDED_AT, run("power-off node-3"));
            scenario.at(MENDED_AT + Time::seconds(120), run("bring-back node-3"));
        }
        Sequel::AddNode => scenario.at(MENDED_AT, add_node("node-4", ZONE_A)),
    }
    scenario
}

/// These budgets have nothing to spare, though every Pod has a Node.
#[derive(Clone, Copy)]
pub enum StrictBudget {
    OneReplica,
    NoneUnavailable,
    NeverReady { always_allows: bool },
}

pub fn with_strict_budget(settings: &Settings, case: StrictBudget) -> Scenario {
    let mut database = Database::of(settings);
    match case {
        StrictBudget::OneReplica => {
            database.replicas = 1;
            database.budget.min_available = Some(Amount::Count(1));
        }
        StrictBudget::NoneUnavailable => {
            database.budget.min_available = None;
            database.budget.max_unavailable = Some(Amount::Count(0));
        }
        StrictBudget::NeverReady { always_allows } => {
            database.readiness = Readiness::Never;
            database.budget.always_allows_unhealthy = always_allows;
        }
    }
    database.with_first_drain(settings)
}

/// A Pod counts by what it runs, since a reader can take away its owner or change its labels.
pub fn serving_replicas(state: &State) -> u32 {
    let pods = state.cluster.pods.iter();
    let replicas = pods.filter(|pod| pod.spec.container_names == [DB.into()]);
    replicas.filter(|pod| state.serves(pod)).count() as u32
}

/// Returns when a drain reported success, if it did.
pub fn drained_at(trace: &Trace, drain: usize) -> Option<Moment> {
    let (ended, exit_status) = trace.commands.get(drain)?.ended?;
    if exit_status == 0 { Some(ended) } else { None }
}

pub fn milestones(trace: &Trace) -> Milestones {
    let mut all = milestones::of(&[
        ("pod-evicted", trace.any(What::PodEvicted)),
        ("eviction-refused", trace.any(What::EvictionRefused)),
        ("uncordoned", trace.any(What::Uncordoned)),
        ("replacement-running", trace.any(What::PodRunning)),
    ]);
    for (name, drain) in [("node-1-drained", FIRST_DRAIN), ("node-2-drained", SECOND_DRAIN)] {
        all.push((name, drained_at(trace, drain).map(|moment| moment.time)));
    }
    all
}

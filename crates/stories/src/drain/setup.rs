//! A database of three replicas in three zones, with a budget. Two of its Nodes are drained in turn.

use model::cluster::{
    Amount, AnyObject, LabelSelector, Meta, PodDisruptionBudget, PodSpec, Readiness, Time,
};
use model::sim::{Moment, NAMESPACE, Scenario, Trace, What};

use crate::objects::{self, BUILT_AT, Binding, SPARE, ZONES, create, run};
use crate::settings::{KUBERNETES, Typed};
use crate::web_app::{add_node, pod_spec};
use crate::{Milestones, Setting, Settings};

pub const DB: &str = "db";
pub const SECOND_DRAIN_AT: Time = Time::seconds(60);
/// When the reader of a hung drain does something about it.
pub const MENDED_AT: Time = Time::seconds(150);

pub const MIN_AVAILABLE: Typed<u32> = Typed::count("min-available", "minAvailable", 1..=3, "2");
pub const DISKS: Typed<bool> = Typed::flag("disks", "Pods have disks", "true");
/// Short enough for a replacement to be ready before the second drain.
pub const READY_AFTER: Typed<Time> = Typed::length("ready-after", "A Pod is ready after", 30, "10");

pub const SETTINGS: &[Setting] =
    &[MIN_AVAILABLE.setting, SPARE.setting, DISKS.setting, READY_AFTER.setting, KUBERNETES.setting];

/// What is drained.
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
        Self { replicas: 3, readiness: Readiness::After(settings.get(READY_AFTER)), budget }
    }

    /// node-1 is drained at time zero.
    fn drained(self, settings: &Settings) -> Scenario {
        let mut scenario = Scenario::new(settings.config());
        objects::add_a_node_to_each_zone(&mut scenario);
        let class = objects::default_class(Binding::WaitForFirstConsumer);
        let spec = PodSpec { readiness: self.readiness, ..pod_spec(1000, 2048, Vec::new()) };
        let mut set = objects::stateful_set(DB, self.replicas, spec);
        // Otherwise a replica that is never ready would keep the next from being made.
        set.stateful.parallel = true;
        set.stateful.claim_templates.retain(|_| settings.get(DISKS));
        scenario.at(BUILT_AT, create(AnyObject::StorageClass(class)));
        scenario.at(BUILT_AT, create(AnyObject::Budget(self.budget)));
        scenario.at(BUILT_AT + Time::seconds(10), create(AnyObject::Workload(set)));
        if let Some(zone) = settings.get(SPARE) {
            scenario.at(Time::seconds(-60), add_node("node-4", zone));
        }
        scenario.at(Time::ZERO, run("kubectl drain node-1 --ignore-daemonsets"));
        scenario
    }
}

/// What is done, or happens, while the second drain hangs.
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
    let mut scenario = Database::of(settings).drained(settings);
    scenario.at(SECOND_DRAIN_AT, run("kubectl drain node-2 --ignore-daemonsets"));
    let action = match sequel {
        Sequel::Uncordon => run("kubectl uncordon node-1"),
        Sequel::DeletePod => run("kubectl delete pod db-1"),
        Sequel::DeleteBudget => run("kubectl delete pdb db"),
        Sequel::NodeFails => {
            scenario.at(MENDED_AT + Time::seconds(120), run("bring-back node-3"));
            run("power-off node-3")
        }
        Sequel::AddNode => add_node("node-4", ZONES[0]),
    };
    scenario.at(MENDED_AT, action);
    scenario
}

/// A budget with nothing to spare, though every Pod has a Node.
#[derive(Clone, Copy)]
pub enum Strict {
    OneReplica,
    NoneUnavailable,
    NeverReady { always_allows: bool },
}

pub fn strict(settings: &Settings, case: Strict) -> Scenario {
    let mut database = Database::of(settings);
    let budget = &mut database.budget;
    match case {
        Strict::OneReplica => {
            (database.replicas, budget.min_available) = (1, Some(Amount::Count(1)));
        }
        Strict::NoneUnavailable => {
            (budget.min_available, budget.max_unavailable) = (None, Some(Amount::Count(0)));
        }
        Strict::NeverReady { always_allows } => {
            (database.readiness, budget.always_allows_unhealthy) =
                (Readiness::Never, always_allows);
        }
    }
    database.drained(settings)
}

/// When the drain with this index in the trace reported success.
pub fn drained_at(trace: &Trace, index: usize) -> Option<Moment> {
    trace.commands.get(index)?.ended.filter(|(_, status)| *status == 0).map(|(at, _)| at)
}

/// The API server's words, as the second drain prints them.
pub fn refusal(trace: &Trace) -> &str {
    let mut refusals = trace.commands.iter().skip(1).flat_map(|drain| &drain.budget_refusals);
    refusals.next().map_or("", |refusal| refusal.message)
}

pub fn milestones(trace: &Trace) -> Milestones {
    let mut all = crate::milestones(&[
        ("pod-evicted", trace.any(What::PodEvicted)),
        ("eviction-refused", trace.any(What::EvictionRefused)),
        ("uncordoned", trace.any(What::Uncordoned)),
        ("replacement-running", trace.any(What::PodRunning)),
    ]);
    let ended = |index| drained_at(trace, index).map(|at| at.time);
    all.extend([("node-1-drained", ended(0)), ("node-2-drained", ended(1))]);
    all
}

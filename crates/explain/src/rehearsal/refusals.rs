//! Why a drain can't evict a Pod, and the smallest change that lets it.

use model::cluster::{
    Amount, BudgetStatus, Cluster, Kind, Name, Pod, PodDisruptionBudget, Reference,
};
use model::sim::{Key, Trace, What, shortfall};
use report::shortfall_words;
use serde_json::{Value, json};

use super::affected::Affected;
use crate::advice::{Fix, some_of};
use crate::command::{Command, Names};
use crate::kinds::{self, About};

pub(super) fn explain(trace: &Trace, pod: &Pod, row: &mut Affected) {
    let cluster = &trace.state(trace.end()).cluster;
    let by_budget = trace
        .latest(&[What::EvictionRefused], Key::Pod(pod.uid), usize::MAX)
        .map(|index| &trace.changes[index]);
    let since = by_budget.and_then(|change| change.about.command).map_or(0, |index| index + 1);
    let outright = trace.commands[since..]
        .iter()
        .flat_map(|drain| drain.refused.iter().map(move |(refused, why)| (drain, refused, why)))
        .rfind(|(_, refused, _)| refused.uid == pod.uid);
    if let Some((drain, _, why)) = outright {
        let kind = kinds::ProblemKind::of_drain_refusal(why);
        let guide = kind.guide(&About { names: Names::of(pod), ..About::default() });
        row.cause = Some(format!("{}. {}", guide.title, guide.meaning));
        let trial = why.overriding_flag().map(|flag| vec![format!("{} {flag}", drain.text)]);
        row.fixes =
            guide.fixes.into_iter().map(|fix| Fix { trial: trial.clone(), ..fix }).collect();
        return;
    }
    let budget = by_budget.and_then(|change| change.about.object);
    let budget = budget.and_then(|it| cluster.budgets.get_in(&it.namespace, &it.name));
    match budget.and_then(|budget| Some((budget, shortfall(cluster, budget)?))) {
        Some((budget, shortfall)) => {
            let why = shortfall_words(shortfall);
            row.cause = Some(format!("Its budget, {}, allows no eviction: it {why}.", budget.name));
            row.fixes = ways_past(cluster, budget, pod);
        }
        None => {
            row.cause = Some("Its budget refused the eviction until the drain gave up.".into());
            let drain = by_budget.and_then(|change| change.about.command);
            let trial =
                drain.map(|index| vec![format!("{} --timeout=0", trace.commands[index].text)]);
            let action = "Drain again, with a longer --timeout or with none.";
            row.fixes = vec![Fix { trial, ..Fix::new(action) }];
        }
    }
}

fn ways_past(cluster: &Cluster, budget: &PodDisruptionBudget, pod: &Pod) -> Vec<Fix> {
    let BudgetStatus { healthy, desired, .. } = budget.status;
    let names = Names { budget: Some(budget.name), ..Names::of(pod) };
    let unwell = unwell_pods(cluster, budget);
    let mut fixes = Vec::new();
    if !unwell.is_empty() && healthy + unwell.len() as u32 > desired {
        let pods = some_of(&unwell);
        let action = format!("Get {pods} ready. A drain that still waits then goes on by itself.");
        fixes.push(Fix::new(action).by(Command::GET_PODS, &names));
    }
    if !pod.ready {
        fixes.push(allow_unhealthy(budget, names));
        return fixes;
    }
    if unwell.is_empty()
        && let Some(Amount::Count(_)) = budget.min_available
        && let Some(workload) = pod.workload().and_then(|owner| cluster.workload(owner))
        && workload.kind != Kind::DaemonSet
    {
        let replicas = workload.replicas + desired.saturating_sub(healthy) + 1;
        fixes.push(scale_up(workload.reference(), replicas, names));
    }
    fixes.push(loosen(budget, names));
    fixes
}

fn unwell_pods(cluster: &Cluster, budget: &PodDisruptionBudget) -> Vec<Name> {
    let neighbours = cluster.pods.within(&budget.namespace).iter();
    let covered = neighbours.filter(|pod| budget.selects(pod.namespace, &pod.labels));
    let unwell = covered.filter(|pod| !pod.is_finished() && (!pod.ready || pod.terminating));
    unwell.map(|pod| pod.name).collect()
}

fn patch_budget(action: String, spec: Value, names: Names) -> Fix {
    let patch = Some(json!({"spec": spec}).to_string().into());
    Fix::new(action).by(Command::PATCH_BUDGET, &Names { patch, ..names })
}

fn allow_unhealthy(budget: &PodDisruptionBudget, names: Names) -> Fix {
    let action =
        format!("Have {} let Pods go that are not ready, as this one is not.", budget.name);
    patch_budget(action, json!({"unhealthyPodEvictionPolicy": "AlwaysAllow"}), names).weighed(
        "None to the Pods that serve.",
        "A Pod that was about to be ready has to start again.",
    )
}

fn scale_up(workload: Reference, replicas: u32, names: Names) -> Fix {
    let action =
        format!("Scale {} to {replicas} replicas, if it can run that many.", workload.name);
    let names = Names {
        workload: Some(workload.to_string().into()),
        replicas: Some(replicas.to_string().into()),
        ..names
    };
    Fix::new(action).by(Command::SCALE, &names).weighed(
        "Room for each new Pod, and the time until it is ready.",
        "Not every application can take another replica, and one ReadWriteOnce claim can't serve \
         two Nodes.",
    )
}

fn loosen(budget: &PodDisruptionBudget, names: Names) -> Fix {
    let BudgetStatus { healthy, expected, .. } = budget.status;
    let left = healthy.saturating_sub(1);
    let spec = match budget.max_unavailable {
        Some(_) if expected > 0 => json!({"maxUnavailable": expected.saturating_sub(left)}),
        Some(_) => json!({"maxUnavailable": null, "minAvailable": left}),
        None => json!({"minAvailable": left}),
    };
    let cost = match left {
        0 => "None of its Pods serves until the replacement is ready.".into(),
        _ => format!("Only {left} of its Pods will serve until the replacement is ready."),
    };
    let action = format!("Loosen {} until the drain has ended, and then put it back.", budget.name);
    patch_budget(action, spec, names).weighed(
        &cost,
        "That is the outage which the budget is there to prevent. A database can lose its quorum \
         or its latest writes.",
    )
}

//! Why a drain can't evict a Pod, and the smallest change that lets it.

use model::cluster::{Amount, BudgetStatus, Cluster, Kind, Pod, PodDisruptionBudget};
use model::sim::{Key, Trace, What, shortfall};
use report::shortfall_words;
use serde_json::json;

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
        .flat_map(|drain| drain.refused.iter().map(move |(own, why)| (drain, own, why)))
        .rfind(|(_, own, _)| own.uid == pod.uid);
    if let Some((drain, _, why)) = outright {
        let kind = kinds::Kind::of_drain_refusal(why);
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
    let BudgetStatus { healthy, desired, expected, .. } = budget.status;
    let names = Names { budget: Some(budget.name), ..Names::of(pod) };
    let patch = |action: String, spec| {
        let patch = Some(json!({"spec": spec}).to_string().into());
        Fix::new(action).by(Command::PATCH_BUDGET, &Names { patch, ..names })
    };
    let mut fixes = Vec::new();
    let covered = cluster
        .pods
        .within(&pod.namespace)
        .iter()
        .filter(|it| budget.selects(it.namespace, &it.labels));
    let unwell: Vec<_> = covered
        .filter(|it| !it.is_finished() && (!it.ready || it.terminating))
        .map(|it| it.name)
        .collect();
    if healthy + unwell.len() as u32 > desired && !unwell.is_empty() {
        let action = format!(
            "Get {} ready. A drain that still waits then goes on by itself.",
            some_of(&unwell)
        );
        fixes.push(Fix::new(action).by(Command::GET_PODS, &names));
    }
    if !pod.ready {
        let action =
            format!("Have {} let Pods go that are not ready, as this one is not.", budget.name);
        let fix = patch(action, json!({"unhealthyPodEvictionPolicy": "AlwaysAllow"}));
        fixes.push(fix.weighed(
            "None to the Pods that serve.",
            "A Pod that was about to be ready has to start again.",
        ));
        return fixes;
    }
    let workload =
        pod.workload().and_then(|it| cluster.workload(it)).filter(|it| it.kind != Kind::DaemonSet);
    if let (Some(Amount::Count(_)), Some(workload)) =
        (budget.min_available, workload.filter(|_| unwell.is_empty()))
    {
        let replicas = workload.replicas + desired.saturating_sub(healthy) + 1;
        let action =
            format!("Scale {} to {replicas} replicas, if it can run that many.", workload.name);
        let names = Names {
            workload: Some(workload.reference().to_string().into()),
            replicas: Some(replicas.to_string().into()),
            ..names
        };
        fixes.push(Fix::new(action).by(Command::SCALE, &names).weighed(
            "Room for each new Pod, and the time until it is ready.",
            "Not every application can take another replica, and one ReadWriteOnce claim can't serve two Nodes.",
        ));
    }
    let left = healthy.saturating_sub(1);
    let spec = match budget.max_unavailable {
        Some(_) if expected > 0 => json!({"maxUnavailable": expected.saturating_sub(left)}),
        Some(_) => json!({"maxUnavailable": null, "minAvailable": left}),
        None => json!({"minAvailable": left}),
    };
    let loosen = patch(
        format!("Loosen {} until the drain has ended, and then put it back.", budget.name),
        spec,
    );
    let cost = match left {
        0 => "None of its Pods serves until the replacement is ready.".into(),
        _ => format!("Only {left} of its Pods will serve until the replacement is ready."),
    };
    fixes.push(loosen.weighed(&cost, "That is the outage which the budget is there to prevent. A database can lose its quorum or its latest writes."));
    fixes
}

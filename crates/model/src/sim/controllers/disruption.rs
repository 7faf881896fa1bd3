//! `pkg/controller/disruption/disruption.go`.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::cluster::{Amount, BudgetStatus, Cluster, Kind, Pod, PodDisruptionBudget};
use crate::sim::{About, What, World};

pub fn sync(world: &mut World) {
    if world.cluster.budgets.is_empty() {
        return;
    }
    let (cluster, seen) = (&world.cluster, world.seen());
    let mut touched: Vec<_> =
        world.touched_pods().map(|pod| (pod.namespace, &pod.labels)).collect();
    for (now, before) in
        Kind::WORKLOADS.iter().filter_map(|it| cluster.workloads(*it).zip(seen.workloads(*it)))
    {
        touched.extend(now.touched_since(before).map(|it| (it.namespace, &it.template.labels)));
    }
    let is_stale = |budget: &&Rc<PodDisruptionBudget>| {
        seen.budgets
            .get_in(&budget.namespace, &budget.name)
            .is_none_or(|it| !Rc::ptr_eq(it, budget))
            || touched.iter().any(|(namespace, labels)| budget.selects(*namespace, labels))
    };
    let stale: Vec<_> = cluster.budgets.iter().filter(is_stale).cloned().collect();
    for budget in stale {
        let status = status_of(world, &budget);
        if status.allowed != budget.status.allowed {
            let reference = budget.reference();
            world.record(What::BudgetChanged, About::object(reference), None);
        }
        if status != budget.status {
            world.cluster.budgets.put(PodDisruptionBudget { status, ..(*budget).clone() });
        }
    }
}

/// `trySync`. A percentage is rounded up, whichever of the two fields it is in.
fn status_of(world: &World, budget: &PodDisruptionBudget) -> BudgetStatus {
    let selected = budget.selector.as_ref().map(|it| world.selected_pods(budget.namespace, it));
    let pods = selected.unwrap_or_default();
    // An operator's resource is not modelled, so its scale stays as the real controller found it.
    let has_operator = pods.iter().any(|pod| pod.owner.is_some_and(|it| it.kind == Kind::Other));
    let found = Some(budget.status.expected).filter(|count| has_operator && *count > 0);
    let scale = || expected_scale(&world.cluster, &pods).or(found);
    let counts = match (budget.max_unavailable, budget.min_available) {
        (Some(most), _) => scale().map(|all| (all, all.saturating_sub(most.rounded_up(all)))),
        (None, Some(Amount::Count(least))) => Some((pods.len() as u32, least)),
        (None, Some(share)) => scale().map(|all| (all, share.rounded_up(all))),
        (None, None) => Some((0, 0)),
    };
    // `failSafe`: where the count can't be made, nothing is allowed.
    let Some((expected, desired)) = counts else {
        return BudgetStatus { allowed: 0, ..budget.status };
    };
    let healthy = pods.iter().filter(|pod| pod.ready && !pod.terminating).count() as u32;
    let allowed = if expected > 0 { healthy.saturating_sub(desired) } else { 0 };
    BudgetStatus { allowed, healthy, desired, expected }
}

/// `getExpectedScale`: the replicas of the controllers of these Pods. Bare Pods add nothing, and
/// a controller with no scale, such as a DaemonSet, is an error.
pub fn expected_scale(cluster: &Cluster, pods: &[Rc<Pod>]) -> Option<u32> {
    let mut scales = BTreeMap::new();
    let mut owners: Vec<_> = pods.iter().filter_map(|pod| pod.owner).collect();
    owners.dedup();
    for owner in owners {
        let controller = cluster.workload(owner).filter(|it| it.kind != Kind::DaemonSet)?;
        let controller = controller.owner.and_then(|it| cluster.workload(it)).unwrap_or(controller);
        scales.insert(controller.reference(), controller.replicas);
    }
    Some(scales.values().sum())
}

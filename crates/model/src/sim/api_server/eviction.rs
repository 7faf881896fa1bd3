//! This is the eviction API (`pkg/registry/core/pod/storage/eviction.go`).

use std::rc::Rc;

use crate::cluster::{Amount, Cluster, Phase, Pod, PodDisruptionBudget, Reference};
use crate::sim::controllers::disruption::expected_scale;
use crate::sim::{About, What, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EvictionError {
    /// This budget allows no eviction now. The status is 429, so a client may try again.
    TooManyRequests(Reference),
    SeveralBudgets,
}

impl EvictionError {
    pub fn message(self) -> &'static str {
        match self {
            Self::TooManyRequests(_) => {
                "Cannot evict pod as it would violate the pod's disruption budget."
            }
            Self::SeveralBudgets => {
                "This pod has more than one PodDisruptionBudget, which the eviction subresource \
                 does not support."
            }
        }
    }
}

/// This is why a budget allows no eviction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shortfall {
    NoneToSpare {
        healthy: u32,
        desired: u32,
    },
    /// It goes by the replicas of its Pods' controllers, and they have none that can be counted.
    NoScale,
}

/// Returns `None` while the budget allows an eviction.
pub fn shortfall(cluster: &Cluster, budget: &PodDisruptionBudget) -> Option<Shortfall> {
    if budget.status.allowed > 0 {
        return None;
    }
    let healthy = budget.healthy_pods(cluster);
    let desired = budget.status.desired;
    if healthy <= desired {
        Some(Shortfall::NoneToSpare { healthy, desired })
    } else if budget.min_available.is_some_and(Amount::is_count) || has_scale(cluster, budget) {
        // The disruption controller has yet to count a Pod that has just become ready.
        None
    } else {
        Some(Shortfall::NoScale)
    }
}

fn has_scale(cluster: &Cluster, budget: &PodDisruptionBudget) -> bool {
    let mut pods = cluster.pods.within(&budget.namespace).to_vec();
    pods.retain(|pod| budget.selects(pod.namespace, &pod.labels));
    let has_field = budget.min_available.is_some() || budget.max_unavailable.is_some();
    has_field && expected_scale(cluster, &pods).is_some_and(|scale| scale > 0)
}

/// Returns the budget that an eviction would be charged to, if any, or else why it is refused.
pub fn check(
    cluster: &Cluster,
    pod: &Pod,
) -> Result<Option<Rc<PodDisruptionBudget>>, EvictionError> {
    // No budget protects such a Pod (`canIgnorePDB`).
    if pod.phase != Phase::Running || pod.terminating {
        return Ok(None);
    }
    let budgets = cluster.budgets.within(&pod.namespace).iter();
    let mut budgets = budgets.filter(|budget| budget.selects(pod.namespace, &pod.labels));
    let Some(budget) = budgets.next() else { return Ok(None) };
    if budgets.next().is_some() {
        return Err(EvictionError::SeveralBudgets);
    }
    let status = budget.status;
    let is_met = status.healthy >= status.desired && status.desired > 0;
    if !pod.ready && (budget.always_allows_unhealthy || is_met) {
        return Ok(None);
    }
    if status.allowed == 0 {
        return Err(EvictionError::TooManyRequests(budget.reference()));
    }
    Ok(Some(budget.clone()))
}

/// Charges the budget at once, so that the next eviction need not wait for the controller to count.
pub fn evict(
    world: &mut World,
    pod: &Rc<Pod>,
    cause: Option<usize>,
) -> Result<Option<usize>, EvictionError> {
    if let Some(budget) = check(&world.cluster, pod)? {
        let mut budget = PodDisruptionBudget::clone(&budget);
        budget.status.allowed -= 1;
        let reference = world.cluster.budgets.put(budget).reference();
        world.record(What::BudgetChanged, About::object(reference), cause);
    }
    Ok(world.record(What::PodEvicted, About::pod(pod), cause))
}

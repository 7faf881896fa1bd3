//! A budget's counts, worked out from its spec and its Pods.

use std::collections::BTreeMap;

use model::cluster::{Amount, Cluster, Kind, Pod, PodDisruptionBudget, Reference, Uid};
use model::sim::{Shortfall, What};

use super::Witness;

fn covered<'a>(cluster: &'a Cluster, budget: &PodDisruptionBudget) -> Vec<&'a Pod> {
    let pods = cluster.pods.within(&budget.namespace).iter().map(|pod| &**pod);
    pods.filter(|pod| budget.selector.as_ref().is_some_and(|it| it.matches(&pod.labels))).collect()
}

fn is_healthy(pod: &Pod) -> bool {
    pod.ready && !pod.terminating
}

/// Returns the replicas of the Pods' controllers, unless one of those has none to count.
fn scale(cluster: &Cluster, budget: &PodDisruptionBudget) -> Option<u32> {
    let mut replicas = BTreeMap::new();
    for owner in covered(cluster, budget).iter().filter_map(|pod| pod.owner) {
        let owner = cluster.workload(owner).filter(|owner| owner.kind != Kind::DaemonSet)?;
        let top = owner.owner.and_then(|above| cluster.workload(above)).unwrap_or(owner);
        replicas.insert(top.reference(), top.replicas);
    }
    Some(replicas.values().sum())
}

fn rounded_up(amount: Amount, whole: u32) -> u32 {
    match amount {
        Amount::Count(count) => count,
        Amount::Percent(percent) => (whole * percent).div_ceil(100),
    }
}

/// A budget that can't count its replicas keeps the number that it had.
fn desired(cluster: &Cluster, budget: &PodDisruptionBudget) -> u32 {
    match (budget.min_available, budget.max_unavailable, scale(cluster, budget)) {
        (Some(Amount::Count(least)), None, _) => least,
        (None, None, _) => 0,
        (_, _, None) => budget.status.desired,
        (_, Some(most), Some(scale)) => scale.saturating_sub(rounded_up(most, scale)),
        (Some(share), None, Some(scale)) => rounded_up(share, scale),
    }
}

impl<'a> Witness<'a> {
    fn budget(&self, budget: Reference) -> Option<&'a PodDisruptionBudget> {
        Some(self.cluster.budgets.get_in(&budget.namespace, &budget.name)?)
    }

    /// Returns how many healthy Pods the budget has, and how many it needs.
    pub fn budget_counts(&self, budget: Reference) -> Option<(u32, u32)> {
        let budget = self.budget(budget)?;
        let healthy = covered(self.cluster, budget).into_iter().filter(|pod| is_healthy(pod));
        Some((healthy.count() as u32, desired(self.cluster, budget)))
    }

    /// Returns the same for the very point at which a drain asked about a Pod. One state can have
    /// several evictions, and only those before this one count.
    fn counts_when_asked(&self, budget: Reference, asked: Uid) -> Option<(u32, u32)> {
        let budget = self.budget(budget)?;
        let mut pods = covered(self.before(), budget);
        if !pods.iter().any(|pod| pod.uid == asked) {
            return None;
        }
        for change in self.past().filter(|change| change.at == self.moment) {
            let is_answer = matches!(change.what, What::PodEvicted | What::EvictionRefused);
            if is_answer && change.about.uid() == Some(asked) {
                let healthy = pods.iter().filter(|pod| is_healthy(pod)).count();
                return Some((healthy as u32, desired(self.before(), budget)));
            }
            if change.what == What::PodTerminating {
                pods.retain(|pod| change.about.uid() != Some(pod.uid));
            }
        }
        None
    }

    pub fn refuses(&self, budget: Reference, pod: Option<Uid>, why: Shortfall) -> Option<bool> {
        self.note("Shortfall", &why);
        let counts = match pod {
            Some(pod) => self.counts_when_asked(budget, pod)?,
            None => self.budget_counts(budget)?,
        };
        match why {
            Shortfall::NoneToSpare { healthy, desired } => {
                Some(counts == (healthy, desired) && healthy <= desired)
            }
            Shortfall::NoScale => {
                let budget = self.budget(budget)?;
                let goes_by_scale = !matches!(budget.min_available, Some(Amount::Count(_)));
                Some(goes_by_scale && scale(self.cluster, budget).unwrap_or(0) == 0)
            }
        }
    }

    pub fn agrees(&self, budget: Reference, pod: &Pod) -> Option<bool> {
        let (healthy, desired) = self.counts_when_asked(budget, pod.uid)?;
        if pod.ready {
            return Some(healthy > desired);
        }
        Some(healthy >= desired || self.budget(budget)?.always_allows_unhealthy)
    }
}

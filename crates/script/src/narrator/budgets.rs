//! How a disruption budget stands, and what it refuses.
//!
//! `sentence.rs` explains the marks in a template: `@`, `#`, `$` and `<is|are>`.
//! `crate::words` explains the markup in the text, such as `[words](subject)`.

use model::cluster::{Amount, Cluster, PodDisruptionBudget};
use model::phrases::plural;
use model::sim::{Change, EVICTION_RETRY, Invocation, Moment, Shortfall, shortfall};
use report::shortfall_words;

use super::batch::Batch;
use super::sentence::Statement;
use crate::Assertion;

/// With more budgets than this, only one that refuses is named.
pub const MOST_BUDGETS: usize = 2;

/// Returns words such as `needs 2 healthy Pods and has 3`.
fn counts(budget: &PodDisruptionBudget, healthy: u32, desired: u32) -> String {
    let share = match budget.min_available {
        Some(Amount::Percent(percent)) => format!(" ({percent}%, rounded up)"),
        _ => String::new(),
    };
    match (healthy, desired) {
        (0, 0) => "has no healthy Pod".into(),
        (_, 0) => format!("has {} and needs none", plural(healthy, "healthy Pod")),
        (0, _) => format!("needs {}{share} and has none", plural(desired, "healthy Pod")),
        _ => format!("needs {}{share} and has {healthy}", plural(desired, "healthy Pod")),
    }
}

/// Returns how a budget stands, as the rest of a sentence about it and as data.
pub fn standing(cluster: &Cluster, budget: &PodDisruptionBudget) -> (String, Assertion) {
    let reference = budget.reference();
    if let Some(shortfall @ Shortfall::NoScale) = shortfall(cluster, budget) {
        let refuses = Assertion::BudgetRefuses { budget: reference, pod: None, shortfall };
        return (shortfall_words(shortfall), refuses);
    }
    let healthy = budget.healthy_pods(cluster);
    let desired = budget.status.desired;
    (counts(budget, healthy, desired), Assertion::Budget { budget: reference, healthy, desired })
}

impl Batch<'_> {
    pub(super) fn tell_budget_edit(
        &mut self,
        change: &Change,
        old: &PodDisruptionBudget,
        new: &PodDisruptionBudget,
    ) {
        let who = self.names.object(new.reference());
        if new.always_allows_unhealthy && !old.always_allows_unhealthy {
            let template = "@ now <lets|let> any Pod go that is not ready.";
            self.say(change, Statement::new(template, who));
            return;
        }
        let at = self.when_recounted(change, new);
        let cluster = &self.trace.state(at).cluster;
        let Some(budget) = cluster.budgets.get_in(&new.namespace, &new.name) else { return };
        let (words, assertion) = standing(cluster, budget);
        let statement = Statement::of_one(format!("$ is changed, and now {words}."), who);
        self.say(change, statement.asserting(at, assertion));
    }

    /// A budget's status follows its spec within the same batch, unless it stays as it was.
    fn when_recounted(&self, change: &Change, edited: &PodDisruptionBudget) -> Moment {
        for state in change.at.state..=self.end().state {
            let budgets = &self.trace.states[state].cluster.budgets;
            let budget = budgets.get_in(&edited.namespace, &edited.name);
            if budget.is_some_and(|budget| budget.status != edited.status) {
                return Moment { state, ..change.at };
            }
        }
        change.at
    }

    pub(super) fn tell_refusal(&mut self, change: &Change, drain: &Invocation) {
        let Some(pod) = &change.about.pod else { return };
        let mut refusals = drain.budget_refusals.iter();
        let Some(refusal) = refusals.find(|it| it.at == change.at && it.pod == pod.uid) else {
            return;
        };
        let budget = refusal.budget;
        let shortfall = refusal.shortfall;
        let object = self.after(change).budgets.get_in(&budget.namespace, &budget.name);
        let why = match (shortfall, object) {
            (Shortfall::NoneToSpare { healthy, desired }, Some(object)) => {
                counts(object, healthy, desired)
            }
            _ => shortfall_words(shortfall),
        };
        let retry = EVICTION_RETRY.spoken();
        let template = format!(
            "$ {why}, so it refuses to let @ go. [The drain](command) asks again every {retry}."
        );
        let statement = Statement::new(template, self.names.pod(pod)).by(self.names.object(budget));
        let refuses = Assertion::BudgetRefuses { budget, pod: Some(pod.uid), shortfall };
        self.say(change, statement.asserting(change.at, refuses));
    }
}

//! `defaultpreemption/default_preemption.go` and `framework/preemption/preemption.go`, v1.34.

use std::cmp::Reverse;

use super::message::{PostFilter, fit_error};
use super::trial::Trial;
use super::{Decision, Failure, NodeInfo, Profile, Snapshot};
use crate::cluster::{Cluster, Name, Pod, Time};

pub enum Preemption<'a> {
    /// No Node can be cleared for the Pod.
    Impossible,
    /// Its earlier victims have yet to go.
    UnderWay,
    Chosen {
        node: Name,
        victims: Vec<&'a Pod>,
    },
}

struct Candidate<'a> {
    node: Name,
    /// The most important first.
    victims: Vec<&'a Pod>,
    /// How many of them go against a budget.
    violations: usize,
}

impl<'a> Snapshot<'a> {
    /// For a Pod that fits no Node. Writes what it found into the decision's message.
    pub fn preempt(
        &'a self,
        profile: &'a Profile,
        pod: &'a Pod,
        nominated: &[&'a Pod],
        decision: &mut Decision,
    ) -> Preemption<'a> {
        let is_lower = |other: &Pod| other.spec.priority < pod.spec.priority;
        if pod.spec.never_preempts || !self.placed().any(|(_, other)| is_lower(other)) {
            return Preemption::Impossible;
        }
        let Ok(trial) = Trial::new(self, profile, pod, nominated) else {
            return Preemption::Impossible;
        };
        let resolvable = |index: &usize| {
            decision.verdicts[*index]
                .refused
                .as_ref()
                .is_some_and(|it| it.is_resolvable(self.version))
        };
        let mut hopeful = (0..self.nodes.len()).filter(resolvable);
        // `PodEligibleToPreemptOthers`.
        let is_clearing = |info: &NodeInfo| {
            Some(info.node.name) == pod.nominated_node
                && info.pods.iter().any(|other| other.preempted && is_lower(other))
        };
        let (preemption, post_filter) = if hopeful.clone().any(|at| is_clearing(&self.nodes[at])) {
            (Preemption::UnderWay, PostFilter::VictimsLeaving)
        } else {
            let (mut candidates, mut refusals) = (Vec::new(), Vec::new());
            refusals.resize_with(self.nodes.len(), || None);
            for index in &mut hopeful {
                match self.select_victims_on_node(&trial, pod, index) {
                    Ok(candidate) => candidates.push(candidate),
                    Err(refusal) => refusals[index] = refusal,
                }
            }
            match pick_one_node_for_preemption(candidates) {
                Some(Candidate { node, victims, .. }) => {
                    (Preemption::Chosen { node, victims }, PostFilter::Nominated)
                }
                None => (Preemption::Impossible, PostFilter::Refused(refusals)),
            }
        };
        decision.outcome =
            Err(fit_error(pod, &decision.verdicts, None, self.version, &post_filter));
        preemption
    }

    /// Takes every Pod of lower priority off the Node, then puts back each that can stay: first
    /// those under a budget, and the more important before the less. An error has no refusal if
    /// there is no Pod to take off.
    fn select_victims_on_node(
        &'a self,
        trial: &Trial<'a>,
        pod: &Pod,
        index: usize,
    ) -> Result<Candidate<'a>, Option<Failure>> {
        let info = &self.nodes[index];
        let (mut lower, mut staying): (Vec<&Pod>, Vec<_>) =
            info.pods.iter().partition(|other| other.spec.priority < pod.spec.priority);
        if lower.is_empty() {
            return Err(None);
        }
        if let Some(refusal) = trial.refusal(index, Some(&staying)) {
            return Err(Some(refusal));
        }
        lower.sort_by_key(|other| importance(other));
        let mut judged = with_budget_violations(self.cluster, lower);
        judged.sort_by_key(|(_, violates)| !violates);
        let mut candidate = Candidate { node: info.node.name, victims: Vec::new(), violations: 0 };
        for (other, violates) in judged {
            staying.push(other);
            if trial.refusal(index, Some(&staying)).is_some() {
                candidate.victims.extend(staying.pop());
                candidate.violations += usize::from(violates);
            }
        }
        candidate.victims.sort_by_key(|victim| importance(victim));
        if candidate.victims.is_empty() { Err(None) } else { Ok(candidate) }
    }
}

/// `MoreImportantPod`: the higher priority first, and then the one that has run longer.
fn importance(pod: &Pod) -> (Reverse<i32>, Time) {
    (Reverse(pod.spec.priority), pod.started_at.unwrap_or(Time(i64::MAX)))
}

/// `filterPodsWithPDBViolation`. Here alone, a budget with an empty selector selects nothing.
fn with_budget_violations<'a>(cluster: &Cluster, pods: Vec<&'a Pod>) -> Vec<(&'a Pod, bool)> {
    let mut left: Vec<_> = cluster.budgets.iter().map(|b| i64::from(b.status.allowed)).collect();
    let judge = |pod: &'a Pod| {
        let mut violates = false;
        for (budget, left) in cluster.budgets.iter().zip(&mut left) {
            if budget.selects(pod.namespace, &pod.labels)
                && budget.selector.as_ref().is_some_and(|selector| !selector.0.is_empty())
                && !pod.labels.0.is_empty()
            {
                *left -= 1;
                violates |= *left < 0;
            }
        }
        (pod, violates)
    };
    pods.into_iter().map(judge).collect()
}

/// The fewest broken budgets; then the lowest top priority, the lowest sum of priorities, the
/// fewest victims, and the most recently started.
fn pick_one_node_for_preemption(candidates: Vec<Candidate>) -> Option<Candidate> {
    candidates.into_iter().min_by_key(|Candidate { victims, violations, .. }| {
        // Each priority is made positive, or else more victims could make a lower sum.
        let raised = victims.iter().map(|pod| i64::from(pod.spec.priority) - i64::from(i32::MIN));
        let (Reverse(top), started) = importance(victims[0]);
        (*violations, top, raised.sum::<i64>(), victims.len(), Reverse(started))
    })
}

//! Every filter that a Node fails for a Pod, with the numbers and names behind each.

use model::cluster::quantity::amount;
use model::cluster::{Name, Node, Pod, Taint, UNSCHEDULABLE, Version};
use model::scheduler::taint_toleration::untolerated;
use model::scheduler::{
    Check, DEFAULT_PROFILE, Decision, Failure, NodeInfo, Plugin, PreFilter, Refusal, Snapshot,
    Verdict,
};
use serde::Serialize;

use super::Examination;
use super::capacity::DriverSlots;
use crate::advice::some_of;

#[derive(Serialize)]
pub struct NodeVerdict {
    pub node: String,
    /// Every one, in the scheduler's order. Its message has only the first.
    pub failures: Vec<Failed>,
    /// Of the drivers whose limit the Pod would pass.
    pub slots: Vec<DriverSlots>,
    /// The command's JSON has these under `scores`.
    #[serde(skip)]
    pub scores: Vec<(Plugin, i64)>,
}

#[derive(Serialize)]
pub struct Failed {
    pub filter: String,
    pub reasons: Vec<String>,
    /// The numbers or names behind the reasons.
    pub detail: Option<String>,
}

impl NodeVerdict {
    /// The total, and the sum that makes it. `None` for a Node that was not scored.
    pub fn score(&self) -> Option<(i64, String)> {
        let parts: Vec<_> =
            self.scores.iter().map(|(plugin, points)| format!("{plugin} {points}")).collect();
        (!parts.is_empty())
            .then(|| (self.scores.iter().map(|(_, points)| points).sum(), parts.join(" + ")))
    }
}

impl Failed {
    pub fn words(&self) -> String {
        let detail = self.detail.as_ref().map(|detail| format!(": {detail}"));
        self.reasons.join(", ") + &detail.unwrap_or_default()
    }
}

/// All the filters, where the scheduler would stop at a Node's first failure or a rejection.
pub(super) struct Checks<'a>(Vec<(Plugin, Check<'a>)>, &'static Version);

impl<'a> Checks<'a> {
    pub fn new(snapshot: &'a Snapshot<'a>, pod: &'a Pod) -> Self {
        let checks = DEFAULT_PROFILE.filters.iter().filter_map(|filter| {
            let check: Check = match (filter.pre_filter)(snapshot, pod) {
                PreFilter::Skip => return None,
                PreFilter::Check(check) => check,
                PreFilter::Reject(rejection) => {
                    Box::new(move |_| vec![Refusal::Rejected(rejection)])
                }
            };
            Some((filter.plugin, check))
        });
        Self(checks.collect(), snapshot.version)
    }

    pub fn failures(&self, info: &NodeInfo) -> Vec<Failure> {
        let mut all: Vec<Failure> = Vec::new();
        for (plugin, check) in &self.0 {
            let mut refusals = check(info);
            // The affinity's own check says the same.
            refusals
                .retain(|refusal| *refusal != Refusal::NotNamed || self.1.counts_unlisted_nodes);
            // Two filters can reject a missing claim, and two checks share a plugin.
            let is_news = all.iter().all(|it| it.refusals != refusals && it.plugin != *plugin);
            if !refusals.is_empty() && is_news {
                all.push(Failure { plugin: *plugin, refusals });
            }
        }
        all
    }

    pub fn passes(&self, wanted: Plugin, info: &NodeInfo) -> bool {
        self.0.iter().all(|(plugin, check)| *plugin != wanted || check(info).is_empty())
    }
}

impl Examination<'_> {
    pub(super) fn verdicts(&self, pod: &Pod, decision: &Decision) -> Vec<NodeVerdict> {
        let checks = Checks::new(&self.snapshot, pod);
        let judge = |(info, verdict): (&NodeInfo, &Verdict)| {
            let failures = checks.failures(info);
            let mut slots = Vec::new();
            if failures.iter().any(|failure| failure.plugin == Plugin::NodeVolumeLimits) {
                slots = self.slots(info, Some(pod));
                slots.retain(DriverSlots::exceeded);
            }
            let failed = |failure: &Failure| Failed {
                filter: failure.plugin.to_string(),
                reasons: failure.messages(self.snapshot.version),
                detail: detail(failure.plugin, info, pod, &slots),
            };
            let failures = failures.iter().map(failed).collect();
            NodeVerdict {
                node: info.node.name.to_string(),
                failures,
                slots,
                scores: verdict.scores.clone(),
            }
        };
        let mut all: Vec<_> =
            self.snapshot.nodes.iter().zip(&decision.verdicts).map(judge).collect();
        all.sort_by_key(|node| {
            (node.failures.len(), -node.scores.iter().map(|(_, points)| points).sum::<i64>())
        });
        all
    }
}

/// The taints that keep the Pod off, less the one that only mirrors a cordon.
pub(super) fn barring<'a>(node: &'a Node, pod: &Pod) -> Vec<&'a Taint> {
    let mirrors = |taint: &Taint| node.unschedulable && *taint.key == *UNSCHEDULABLE;
    untolerated(pod, node).filter(|taint| !mirrors(taint)).collect()
}

/// Each resource of which the Node has too little left, with how much that is.
pub(super) fn shortages<'a>(info: &NodeInfo, pod: &'a Pod) -> Vec<(&'a Name, i64, i64)> {
    let left =
        |name: &str| info.node.allocatable.get(name).saturating_sub(info.requested(name)).max(0);
    let all = pod.spec.requests.0.iter().map(|(name, wanted)| (name, *wanted, left(name)));
    all.filter(|(_, wanted, left)| wanted > left).collect()
}

fn detail(filter: Plugin, info: &NodeInfo, pod: &Pod, slots: &[DriverSlots]) -> Option<String> {
    let parts: Vec<_> = match filter {
        Plugin::TaintToleration => {
            barring(info.node, pod).into_iter().map(Taint::to_string).collect()
        }
        Plugin::NodeResourcesFit => (shortages(info, pod).into_iter())
            .map(|(name, wanted, left)| {
                format!("{name} {} wanted, {} left", amount(name, wanted), amount(name, left))
            })
            .collect(),
        Plugin::NodeVolumeLimits => (slots.iter())
            .map(|s| format!("{} held + {} new > {}", s.held, s.new, s.limit.unwrap_or_default()))
            .collect(),
        _ => Vec::new(),
    };
    (!parts.is_empty()).then(|| some_of(parts))
}

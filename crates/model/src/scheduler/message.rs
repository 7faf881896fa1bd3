//! The FailedScheduling message (`FitError` in `pkg/scheduler/framework/types.go`, v1.34).

use std::collections::BTreeMap;

use super::{Refusal, Verdict};
use crate::cluster::{Pod, Version};

/// What preemption made of the failure.
pub(super) enum PostFilter {
    NoVictims,
    /// By Node, why evicting Pods would not be enough, where there are any to evict.
    Refused(Vec<Option<Refusal>>),
    VictimsLeaving,
    Nominated,
}

/// `rejection` is the reason, if a PreFilter refused the Pod as a whole.
pub(super) fn fit_error(
    pod: &Pod,
    verdicts: &[Verdict],
    rejection: Option<&str>,
    version: &Version,
    post_filter: PostFilter,
) -> String {
    if verdicts.is_empty() {
        return "no nodes available to schedule pods".into();
    }
    let (mut filters, mut preemption) = (Vec::new(), Vec::new());
    for (index, verdict) in verdicts.iter().enumerate() {
        let Some((_, refusal)) = &verdict.refused else { continue };
        filters.extend(refusal.reasons.iter().map(String::as_str));
        if let PostFilter::Refused(all) = &post_filter
            && let Some(still) = &all[index]
        {
            preemption.extend(still.reasons.iter().map(String::as_str));
            continue;
        }
        preemption.push(match refusal.resolvable {
            true => "No preemption victims found for incoming pod",
            false => "Preemption is not helpful for scheduling",
        });
    }
    let none = format!("0/{} nodes are available", verdicts.len());
    let reasons = rejection.map_or_else(|| tally(&filters), String::from);
    let stop = if reasons.is_empty() { "" } else { ". " };
    let claims = match (version.dynamic_resources, rejection) {
        // Its PostFilter looks for the state of a PreFilter that never ran, and fails.
        (true, Some(_)) => return format!("{none}: {reasons}. not found"),
        (true, None) => "no new claims to deallocate, ",
        (false, _) => "",
    };
    let preemption = match post_filter {
        PostFilter::Nominated => return format!("{none}: {reasons}."),
        _ if pod.spec.never_preempts => "not eligible due to preemptionPolicy=Never".into(),
        PostFilter::VictimsLeaving => {
            "not eligible due to a terminating pod on the nominated node".into()
        }
        _ => format!("{none}: {}", tally(&preemption)),
    };
    format!("{none}: {reasons}{stop}{claims}preemption: {preemption}.")
}

/// Upstream sorts the items as strings, count included, so `10 x` comes before `2 y`.
fn tally(reasons: &[&str]) -> String {
    let mut counts = BTreeMap::new();
    for reason in reasons {
        *counts.entry(reason).or_insert(0) += 1;
    }
    let mut items: Vec<_> = counts.iter().map(|(reason, n)| format!("{n} {reason}")).collect();
    items.sort();
    items.join(", ")
}

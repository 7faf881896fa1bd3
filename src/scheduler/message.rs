//! The FailedScheduling message (`FitError` in `pkg/scheduler/framework/types.go`, v1.34).

use super::Verdict;
use crate::cluster::Version;

pub(super) fn fit_error(verdicts: &[Verdict], version: &Version) -> String {
    if verdicts.is_empty() {
        return "no nodes available to schedule pods".into();
    }
    let (mut filters, mut preemption) = (Vec::new(), Vec::new());
    for (_, refusal) in verdicts.iter().filter_map(|verdict| verdict.refused.as_ref()) {
        filters.extend(refusal.reasons.iter().map(String::as_str));
        preemption.push(match refusal.resolvable {
            true => "No preemption victims found for incoming pod",
            false => "Preemption is not helpful for scheduling",
        });
    }
    let none = format!("0/{} nodes are available", verdicts.len());
    let claims = if version.dynamic_resources { "no new claims to deallocate, " } else { "" };
    format!("{none}: {}. {claims}preemption: {none}: {}.", tally(&filters), tally(&preemption))
}

/// Upstream sorts the items as strings, count included, so `10 x` comes before `2 y`.
fn tally(reasons: &[&str]) -> String {
    let mut distinct = Vec::new();
    let mut items: Vec<String> = Vec::new();
    for reason in reasons {
        if !distinct.contains(reason) {
            distinct.push(*reason);
            let item = format!("{} {reason}", reasons.iter().filter(|r| *r == reason).count());
            items.insert(items.partition_point(|other| *other < item), item);
        }
    }
    items.join(", ")
}

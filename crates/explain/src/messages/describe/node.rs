//! `kubectl describe node`: its conditions, its taints, and how full it is.

use model::cluster::OUT_OF_SERVICE;

use super::Description;
use crate::command::Command;
use crate::kinds::Kind;
use crate::messages::paste::{Origin, Paste};
use crate::messages::reason::Reason;

/// From this share of a resource, few Pods still fit.
const NEARLY_FULL_PERCENT: u32 = 90;

pub fn read(description: &Description, paste: &mut Paste, subject: usize) -> Command {
    let node = description.get("Name").unwrap_or("The Node");
    let mut conditions: Vec<_> = description.rows().filter_map(|row| condition(&row)).collect();
    conditions.sort_by_key(|(reason, _)| *reason != "node/NotReady");
    for (reason, text) in conditions {
        paste.state(subject, reason, &format!("{node}: {text}"));
    }
    paste.subjects[subject].knows_its_node =
        description.rows().any(|row| row.first() == Some(&"Ready"));
    if description.get("Unschedulable") == Some("true") {
        paste.state(subject, "node/Cordoned", &format!("{node}: Unschedulable: true"));
    }
    let words = description.lines.iter().flat_map(|line| line.split_whitespace());
    for taint in words.filter(|word| word.ends_with(":NoSchedule") || word.ends_with(":NoExecute"))
    {
        let kind = Kind::of_taint(taint);
        // Kubernetes' own taints only repeat the conditions.
        let is_repeat =
            taint.starts_with("node.kubernetes.io/") && !taint.starts_with(OUT_OF_SERVICE);
        if kind.is_passing_taint() && !is_repeat {
            let mut reason = Reason::new(kind, &format!("{node}: {taint}"));
            reason.about.names.lost_node = paste.subjects[subject].about.names.node;
            paste.add(subject, Origin::Status, reason);
        } else {
            paste.facts.push(format!("{node} has the taint {taint}."));
        }
    }
    let shares = shares(description);
    let words: Vec<_> =
        shares.iter().map(|(resource, percent)| format!("{resource} {percent}%")).collect();
    if shares.iter().any(|(_, percent)| *percent >= NEARLY_FULL_PERCENT) {
        paste.state(subject, "node/Full", &format!("{node} has given out {}", words.join(", ")));
    } else if !shares.is_empty() {
        paste.facts.push(format!("{node} has given out {}.", words.join(", ")));
    }
    Command::DESCRIBE_NODE
}

/// The reason that a row of the conditions stands for, and the row less its two times.
fn condition(row: &[&str]) -> Option<(&'static str, String)> {
    let reason = match *row {
        ["Ready", "False" | "Unknown", ..] => "node/NotReady",
        ["MemoryPressure" | "DiskPressure" | "PIDPressure", "True", ..] => "node/Pressure",
        ["NetworkUnavailable", "True", ..] => "node/NetworkUnavailable",
        _ => return None,
    };
    let is_zone = |word: &&str| word.len() == 5 && word.starts_with(['+', '-']);
    let after_times = row.iter().rposition(is_zone).map_or(2, |at| at + 1);
    Some((reason, [&row[..2], &row[after_times..]].concat().join(" ")))
}

/// The requests under `Allocated resources`, and the Pod count, in percent of what it has.
fn shares(description: &Description) -> Vec<(String, u32)> {
    let rows = description.rows().skip_while(|row| row.first() != Some(&"Allocated"));
    let share = |row: Vec<&str>| match row[..] {
        [resource, _, percent, ..] => {
            let percent = percent.strip_prefix('(')?.strip_suffix("%)")?.parse().ok()?;
            (percent > 0 || matches!(resource, "cpu" | "memory"))
                .then(|| (resource.into(), percent))
        }
        _ => None,
    };
    let pods = || {
        let count =
            description.get("Non-terminated Pods")?.trim_start_matches('(').split(' ').next()?;
        let (_, most) = description.fields().filter(|(key, _)| *key == "pods").last()?;
        let percent =
            count.parse::<u32>().ok()?.checked_mul(100)?.checked_div(most.parse().ok()?)?;
        Some(("pods".into(), percent))
    };
    rows.filter_map(share).chain(pods()).collect()
}

//! What is said of a snapshot as a whole, of its Nodes, and of one Pod on each of them.

use const_format::formatcp;

use super::{Block, finding, title};
use crate::advice::{counted, some_of};
use crate::diagnosis::{Basis, Capacity, DriverSlots, Failure, NodeVerdict, PodReport};
use crate::waits::TOLERATION;

/// What is wrong with the snapshot itself, which comes before any answer.
pub fn warning(basis: &Basis) -> Option<Block> {
    let no_nodes = basis.missing.iter().find(|missing| missing.kind == "Nodes");
    let text = basis.cut_off.clone().or(no_nodes.map(|missing| missing.sentence()))?;
    Some(Block::Card("This snapshot is not whole".into(), vec![Block::Text(text)]))
}

pub fn basis(basis: &Basis) -> Vec<Block> {
    let untold = &basis.assumptions[usize::from(basis.cut_off.is_some())..];
    let mut blocks = vec![Block::Text(untold.join(" "))];
    blocks.extend(basis.missing.iter().map(|missing| Block::Note(missing.sentence())));
    blocks
}

/// What is said of a Pod before its Nodes.
pub fn pod(report: &PodReport) -> Vec<Block> {
    let mut blocks = Vec::from_iter(warning(&report.basis));
    blocks.push(Block::Text(report.verdict.clone()));
    blocks.push(match &report.attention {
        Some(found) => Block::Card(title(found), finding(found)),
        None if report.basis.cut_off.is_some() => {
            Block::Text("What holds it up may be in the part that is missing.".into())
        }
        None => Block::Text("Nothing in the snapshot holds it up.".into()),
    });
    blocks.extend(report.caveats.iter().cloned().map(Block::Note));
    blocks
}

fn table(heading: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Option<Block> {
    let heading = heading.iter().map(|cell| cell.to_string()).collect();
    let rows: Vec<_> = [heading].into_iter().chain(rows).collect();
    (rows.len() > 1).then_some(Block::Table(rows))
}

pub fn verdicts(nodes: &[&NodeVerdict]) -> Vec<Block> {
    let scores =
        nodes.iter().filter(|node| node.failures.is_empty()).map(|node| match node.score() {
            Some((total, parts)) => vec![node.node.clone(), total.to_string(), parts],
            None => vec![
                node.node.clone(),
                "none".into(),
                "the only Node that fits is not scored".into(),
            ],
        });
    let failures = nodes.iter().flat_map(|node| {
        node.failures
            .iter()
            .map(|failed| vec![node.node.clone(), failed.filter.clone(), failed.words()])
    });
    let tables = [
        table(&["Node", "Score", "By plugin"], scores),
        table(&["Node", "Failing filter", "Reason"], failures),
    ];
    let slots = nodes.iter().flat_map(|node| {
        node.slots.iter().map(|slots| Block::Slots(node.node.clone(), slots.clone()))
    });
    tables.into_iter().flatten().chain(slots).collect()
}

pub fn holders(slots: &DriverSlots) -> Option<Block> {
    table(
        &["Volume", "Held by"],
        slots.holders.iter().map(|holder| vec![holder.volume.clone(), holder.words()]),
    )
}

pub fn state(node: &Capacity) -> &'static str {
    match (node.ready, node.cordoned) {
        (true, false) => "Ready",
        (true, true) => "Cordoned",
        (false, false) => "NotReady",
        (false, true) => "NotReady, cordoned",
    }
}

pub fn limits(node: &Capacity) -> String {
    let parts = node.resources.iter().filter_map(|usage| {
        let percent = usage.limits_percent()?;
        let over = if usage.limits > Some(usage.allocatable) { " (overcommitted)" } else { "" };
        Some(format!("{} {percent}%{over}", usage.resource))
    });
    parts.collect::<Vec<_>>().join(", ")
}

pub fn capacity(nodes: &[Capacity]) -> Option<Block> {
    let row = |node: &Capacity| {
        let requests =
            node.resources.iter().map(|usage| format!("{} {}", usage.resource, usage.words()));
        let slots = node.slots.iter().map(|slots| format!("{} {}", slots.driver, slots.words()));
        let (requests, slots) = (some_of(requests), some_of(slots));
        vec![
            node.name.clone(),
            state(node).into(),
            format!("{}%", node.fullness),
            slots,
            requests,
            limits(node),
        ]
    };
    table(
        &["Node", "Status", "Full", "Slots", "Requested of allocatable", "Limits"],
        nodes.iter().map(row),
    )
}

pub fn failure(failure: &Failure) -> Vec<Block> {
    let parts = [
        (failure.homeless.len(), "would find no place"),
        (failure.waiting.len(), "would stay down until someone acts"),
        (failure.unowned.len(), "would never be made again"),
        (
            failure.placed,
            formatcp!("would find a place, once evicted (after {TOLERATION} by default)"),
        ),
    ];
    let parts = parts.iter().filter(|(count, _)| *count > 0);
    let parts: Vec<_> =
        parts.map(|(count, what)| format!("{} {what}", counted(*count, "Pod"))).collect();
    let summary = match (parts.is_empty(), failure.certain) {
        (true, true) => "It has no Pod that would need another Node.".into(),
        (true, false) => "The snapshot shows no Pod on it that would need another Node.".into(),
        (false, true) => format!("{}.", parts.join("; ")),
        (false, false) => format!("As far as the snapshot shows, {}.", parts.join("; ")),
    };
    let mut blocks =
        vec![Block::Heading(format!("If {} failed", failure.node)), Block::Text(summary)];
    let held_up = failure.homeless.iter().chain(&failure.waiting).map(|pod| {
        let reasons = pod.message.split(". ").next().unwrap_or_default();
        vec![pod.pod.clone(), reasons.into()]
    });
    let unowned =
        failure.unowned.iter().map(|pod| vec![pod.clone(), "It has no controller".into()]);
    blocks.extend(table(&["Pod", "Why it would not come back"], held_up.chain(unowned)));
    blocks.extend(failure.caveats.iter().cloned().map(Block::Note));
    blocks.push(Block::Note(
        "Pods are placed one by one, and another order can strand others. DaemonSet Pods, Pods \
         that are Pending already, preemption and autoscaling are left out. A rehearsal \
         gives the times."
            .into(),
    ));
    blocks
}

//! A diagnosis in words, in an order to read. The terminal and the page each draw these blocks.

use std::collections::HashMap;

use super::advice::{Fix, Step, counted, some_of};
use super::diagnosis::{Basis, Capacity, DriverSlots, Failure, Finding, NodeVerdict, PodReport};
use super::messages::{Guide, Messages};

pub(super) const OTHER_WAYS: &str = "Other ways out";

pub enum Block<'a> {
    Heading(String),
    Text(String),
    /// A sentence after its label.
    Fact(&'static str, String),
    Note(String),
    /// Someone else's words.
    Quote(&'a str),
    Command(&'a str),
    /// So many Nodes, of a total if one is known.
    Share(u32, Option<u32>),
    /// In order, under a label.
    Fixes(&'static str, Vec<&'a Fix>),
    Story(Step),
    /// Its first row is the heading.
    Table(Vec<Vec<String>>),
    /// A title, and what belongs under it.
    Card(String, Vec<Block<'a>>),
    /// A Node's slots for one driver, with who holds each.
    Slots(&'a str, &'a DriverSlots),
}

/// Controls, and the marks that reverse the direction of text. With either, a name could read as
/// another.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn guide(guide: &Guide) -> Vec<Block<'_>> {
    let mut blocks = vec![
        Block::Text(guide.meaning.into()),
        Block::Fact("Confirm it", String::new()),
        Block::Command(guide.confirm),
        Block::Fixes("Fixes, cheapest first", guide.fixes.iter().collect()),
    ];
    blocks.extend(guide.story.map(Block::Story));
    blocks
}

/// Of the first `most` reasons. The same advice is given once.
pub fn messages(messages: &Messages, most: usize) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    let mut first_of: Vec<(&str, usize)> = Vec::new();
    for (reason, number) in messages.reasons.iter().take(most).zip(1..) {
        let mut inner = Vec::from_iter(reason.nodes.map(|nodes| Block::Share(nodes, reason.of)));
        inner.push(Block::Quote(&reason.text));
        match first_of.iter().find(|(title, _)| *title == reason.guide.title) {
            Some((_, first)) => {
                inner.push(Block::Text(format!("The advice under {first} holds for this too.")))
            }
            None => {
                first_of.push((reason.guide.title, number));
                inner.extend(guide(&reason.guide));
            }
        }
        blocks.push(Block::Card(format!("{number}. {}", reason.guide.title), inner));
    }
    blocks.extend(messages.unclaimed.iter().map(|own| Block::Card(own.title.into(), guide(own))));
    if !messages.notes.is_empty() {
        blocks.push(Block::Heading("What the message doesn't say".into()));
        blocks.extend(messages.notes.iter().cloned().map(Block::Text));
    }
    blocks
}

pub fn basis(basis: &Basis) -> Vec<Block<'_>> {
    let mut blocks = vec![Block::Text(basis.assumptions.join(" "))];
    blocks.extend(basis.missing.iter().map(|missing| Block::Note(missing.sentence())));
    blocks
}

pub fn attention_heading(findings: &[Finding]) -> String {
    match findings.len() {
        0 => "Needs attention: no Pod in this snapshot".into(),
        count => format!("Needs attention: {}", counted(count, "Pod")),
    }
}

/// Pods with the same cause and cure go together, as a failed Node or a big rollout makes many.
pub fn groups<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<Vec<&'a Finding>> {
    let (mut groups, mut places) = (Vec::<Vec<_>>::new(), HashMap::new());
    for finding in findings {
        let disk = finding.disks.first().map(|disk| &disk.volume);
        let key = (&finding.status, &finding.cause, &finding.next.action, finding.certain, disk);
        let place = *places.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(finding);
    }
    groups
}

pub fn title(finding: &Finding) -> String {
    let node = finding.node.as_ref().map(|node| format!(" on {node}")).unwrap_or_default();
    format!("{}: {}{node}", finding.pod, finding.status)
}

pub fn finding(finding: &Finding) -> Vec<Block<'_>> {
    let label = if finding.certain { "Cause" } else { "Possible cause" };
    let mut blocks = vec![Block::Fact(label, finding.cause.clone())];
    blocks.extend(finding.message.as_deref().map(Block::Quote));
    blocks.extend(finding.disks.iter().map(|disk| {
        let pods = if disk.pods.is_empty() { "no Pod".into() } else { some_of(&disk.pods) };
        Block::Fact("Disk", format!("{} is attached to {}, for {pods}.", disk.volume, disk.node))
    }));
    blocks.extend(finding.clock.iter().map(|clock| Block::Fact("Clock", clock.text.clone())));
    blocks.push(Block::Fixes("Next", vec![&finding.next]));
    if !finding.alternatives.is_empty() {
        blocks.push(Block::Fixes(OTHER_WAYS, finding.alternatives.iter().collect()));
    }
    blocks.extend(finding.caveats.iter().cloned().map(Block::Note));
    blocks.extend(finding.story.map(Block::Story));
    blocks
}

/// What is said of a Pod before its Nodes.
pub fn pod(report: &PodReport) -> Vec<Block<'_>> {
    let mut blocks = vec![Block::Text(report.verdict.clone())];
    blocks.push(match &report.attention {
        Some(found) => Block::Card(title(found), finding(found)),
        None => Block::Text("Nothing in the snapshot holds it up.".into()),
    });
    blocks.extend(report.caveats.iter().cloned().map(Block::Note));
    blocks
}

fn table<'a>(heading: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Option<Block<'a>> {
    let heading = heading.iter().map(|cell| cell.to_string()).collect();
    let rows: Vec<_> = [heading].into_iter().chain(rows).collect();
    (rows.len() > 1).then_some(Block::Table(rows))
}

pub fn verdicts<'a>(nodes: &[&'a NodeVerdict]) -> Vec<Block<'a>> {
    let scores = nodes.iter().filter(|node| node.failures.is_empty()).map(|node| {
        let parts: Vec<_> =
            node.scores.iter().map(|(plugin, points)| format!("{plugin} {points}")).collect();
        let total: i64 = node.scores.iter().map(|(_, points)| points).sum();
        match parts.is_empty() {
            true => vec![
                node.node.clone(),
                "none".into(),
                "the only Node that fits is not scored".into(),
            ],
            false => vec![node.node.clone(), total.to_string(), parts.join(" + ")],
        }
    });
    let failures = nodes.iter().flat_map(|node| {
        node.failures.iter().map(|failed| {
            let detail =
                failed.detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default();
            vec![node.node.clone(), failed.filter.into(), failed.reasons.join(", ") + &detail]
        })
    });
    let tables = [
        table(&["Node", "Score", "By plugin"], scores),
        table(&["Node", "Failing filter", "Reason"], failures),
    ];
    let slots = nodes
        .iter()
        .flat_map(|node| node.slots.iter().map(|slots| Block::Slots(&node.node, slots)));
    tables.into_iter().flatten().chain(slots).collect()
}

pub fn holders<'a>(slots: &DriverSlots) -> Option<Block<'a>> {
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

pub fn capacity<'a>(nodes: &[Capacity]) -> Option<Block<'a>> {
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

pub fn failure(failure: &Failure) -> Vec<Block<'_>> {
    let (lost, all) = (failure.homeless.len(), failure.homeless.len() + failure.placed);
    let hedge = if failure.certain { "" } else { ", as far as the snapshot shows" };
    let summary = match (lost, all) {
        (_, 0) => "It has no Pod that would need another Node".into(),
        (0, _) => format!("Its {} would find a place", counted(all, "Pod")),
        _ if lost == all => format!("Its {} would find no place", counted(all, "Pod")),
        _ => format!("{lost} of its {all} Pods would find no place"),
    };
    let mut blocks = vec![
        Block::Heading(format!("If {} failed", failure.node)),
        Block::Text(format!("{summary}{hedge}.")),
    ];
    let rows = failure.homeless.iter().map(|pod| {
        let reasons = pod.message.split(". ").next().unwrap_or_default();
        vec![pod.pod.clone(), reasons.into()]
    });
    blocks.extend(table(&["Pod", "Why not"], rows));
    if !failure.unowned.is_empty() {
        blocks.push(Block::Note(format!(
            "No controller would make these again: {}.",
            some_of(&failure.unowned)
        )));
    }
    blocks.extend(failure.caveats.iter().cloned().map(Block::Note));
    blocks.push(Block::Note(
        "Pods are placed one by one, by priority and then size, and another order can strand \
         others. DaemonSet Pods are left out, and so are preemption, autoscaling and \
         the wait for each disk to detach."
            .into(),
    ));
    blocks
}

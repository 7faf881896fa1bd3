//! A snapshot's stuck Pods in words: the common causes first, and each remedy once.

use std::collections::{HashMap, HashSet};

use super::{Block, OTHER_WAYS, fact};
use crate::advice::{Fix, counted, some_of};
use crate::diagnosis::{Finding, Overview};

/// How many groups the list tells in full, and how many of a group's Pods it names.
const MOST_GROUPS: usize = 25;
const MOST_NAMED: usize = 20;

pub fn common_causes(overview: &Overview) -> Vec<Block> {
    let cards = overview.common.iter().map(|cause| {
        let fixes = Block::Fixes("Ways out".into(), cause.fixes.clone());
        Block::Card(cause.title.clone(), vec![Block::Text(cause.text.clone()), fixes])
    });
    cards.collect()
}

pub fn attention_heading(overview: &Overview) -> String {
    let lacks = |kind| overview.basis.missing.iter().any(|missing| missing.kind == kind);
    match overview.pods.len() {
        0 if overview.basis.cut_off.is_some() => {
            "Needs attention: can't tell, as the snapshot is cut off".into()
        }
        0 if lacks("Pods") => "Needs attention: can't tell, as the snapshot has no Pods".into(),
        0 if lacks("Nodes") => "Needs attention: can't tell, as the snapshot has no Nodes".into(),
        0 => "Needs attention: no Pod in this snapshot".into(),
        count if overview.basis.cut_off.is_some() => {
            format!("Needs attention: at least {}", counted(count, "Pod"))
        }
        count => format!("Needs attention: {}", counted(count, "Pod")),
    }
}

/// Pods go together only if all that is said of one holds for the others.
pub fn groups<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<Vec<&'a Finding>> {
    let (mut groups, mut places) = (Vec::<Vec<_>>::new(), HashMap::new());
    for finding in findings {
        let Finding { status, cause, message, next, caveats, .. } = finding;
        let disks: Vec<_> = finding.disks.iter().map(|disk| &disk.volume).collect();
        let clock = finding.clock.as_ref().map(|clock| (clock.runs, clock.earliest, clock.latest));
        let key = (status, cause, message, &next.action, caveats, disks, clock);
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

/// With every one of its remedies.
pub fn finding(finding: &Finding) -> Vec<Block> {
    with_untold_remedies(finding, &mut HashMap::new())
}

/// `told` has, for each remedy that was given, under what.
fn with_untold_remedies<'a>(
    finding: &'a Finding,
    told: &mut HashMap<&'a str, &'a str>,
) -> Vec<Block> {
    let label = if finding.certain { "Cause" } else { "Possible cause" };
    let mut blocks = vec![fact(label, &finding.cause)];
    blocks.extend(finding.message.clone().map(Block::Quote));
    blocks.extend(finding.disks.iter().map(|disk| {
        let pods = if disk.pods.is_empty() { "no Pod".into() } else { some_of(&disk.pods) };
        fact("Disk", format!("{} is attached to {}, for {pods}.", disk.volume, disk.node))
    }));
    blocks.extend(finding.clock.iter().map(|clock| fact("Clock", &clock.text)));
    let earlier = told.get(&*finding.next.action).copied();
    blocks.push(match earlier {
        Some(earlier) => fact("Next", format!("As under \"{earlier}\" above.")),
        None => Block::Fixes("Next".into(), vec![finding.next.clone()]),
    });
    told.entry(&finding.next.action).or_insert(&finding.pod);
    let is_new = |fix: &&'a Fix| *told.entry(&fix.action).or_insert(&finding.pod) == finding.pod;
    let others: Vec<_> = finding.alternatives.iter().filter(is_new).cloned().collect();
    blocks.extend((!others.is_empty()).then(|| Block::Fixes(OTHER_WAYS.into(), others)));
    blocks.extend(finding.caveats.iter().cloned().map(Block::Note));
    blocks.extend(finding.story.clone().map(Block::Story));
    blocks
}

/// A list of bounded length, however many Pods are stuck.
pub fn list(overview: &Overview) -> Vec<Block> {
    let groups = groups(overview.pods.iter());
    // The first group of each sort is told, however far down it is, and then the rest in order.
    let mut sorts = HashSet::new();
    let mut order: Vec<_> = groups
        .iter()
        .enumerate()
        .map(|(index, group)| {
            (!sorts.insert((group[0].wait, &group[0].status, &group[0].next.action)), index)
        })
        .collect();
    order.sort_unstable();
    let untold = order.split_off(order.len().min(MOST_GROUPS));
    order.sort_unstable_by_key(|(_, index)| *index);

    let causes = overview.common.iter();
    let mut told = causes
        .flat_map(|cause| cause.fixes.iter().map(|fix| (&*fix.action, &*cause.title)))
        .collect();
    let mut blocks = Vec::new();
    for group in order.into_iter().map(|(_, index)| &groups[index]) {
        let mut inner = with_untold_remedies(group[0], &mut told);
        if group.len() > 1 {
            let names: Vec<_> =
                group[1..].iter().take(MOST_NAMED).map(|finding| &*finding.pod).collect();
            let more = group.len() - 1 - names.len();
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            inner.push(fact("Likewise", names.join(", ") + &more));
        }
        blocks.push(Block::Card(title(group[0]), inner));
    }
    let mut counts: Vec<(&str, usize)> = Vec::new();
    for group in untold.iter().map(|(_, index)| &groups[*index]) {
        match counts.iter_mut().find(|(status, _)| *status == group[0].status) {
            Some((_, count)) => *count += group.len(),
            None => counts.push((&group[0].status, group.len())),
        }
    }
    if !counts.is_empty() {
        let counts = some_of(counts.iter().map(|(status, count)| format!("{count} {status}")));
        blocks.push(Block::Text(format!("Not told above: {counts}.")));
    }
    blocks
}

//! A rehearsal in words: the verdict, what is in the way, each Pod, and what it all rests on.

use model::cluster::Time;
use model::phrases::list;
use report::{CommandRow, OutageRow};

use super::{Block, fact};
use crate::advice::{counted, some_of};
use crate::rehearsal::{Affected, Outcome, Rehearsal, Risk};

/// JSON has them all.
const MOST_ROWS: usize = 100;
const MOST_CARDS: usize = 25;
const MOST_LINES: usize = 12;

fn length(seconds: f64) -> String {
    Time((seconds * 1000.0) as i64).spoken().replace('\u{a0}', " ")
}

fn name(pod: &Affected) -> String {
    format!("{}/{}", pod.namespace, pod.name)
}

fn count(rehearsal: &Rehearsal, which: impl Fn(&Affected) -> bool) -> usize {
    rehearsal.pods.iter().filter(|pod| which(pod)).count()
}

/// As in `2 Pods would be replaced`, unless there are none.
fn would(count: usize, what: &str) -> Option<String> {
    (count > 0).then(|| format!("{} would {what}", counted(count, "Pod")))
}

fn headline(rehearsal: &Rehearsal) -> String {
    let words = |risk: &Risk| match risk {
        Risk::Outage => "a workload would have no ready Pod".to_string(),
        Risk::Loss => "data would be lost or put at risk".into(),
        Risk::Unchecked => "not all of it could be checked".into(),
    };
    let unallowed = rehearsal.unallowed();
    let reasons = list(&Vec::from_iter(unallowed.iter().map(words)));
    if !rehearsal.goes_through() {
        "It would not go well".into()
    } else if unallowed == [Risk::Unchecked] {
        format!("It is not known to be safe: {reasons}")
    } else if !unallowed.is_empty() {
        format!("It is not safe: {reasons}")
    } else if rehearsal.risks.is_empty() {
        "It would go through".into()
    } else {
        let risks = list(&Vec::from_iter(rehearsal.risks.iter().map(Risk::to_string)));
        format!("It would go through, with what was allowed: {risks}")
    }
}

fn outage(outage: &OutageRow) -> String {
    let time = match outage.down {
        None => "until someone acts".into(),
        Some(0.0) => "while its new Pod starts".into(),
        Some(down) => format!("for {}", length(down)),
    };
    format!("{}/{} {time}", outage.namespace, outage.name)
}

pub fn verdict(rehearsal: &Rehearsal) -> Vec<Block> {
    let mut text = Vec::new();
    let failed = rehearsal.commands.iter().filter(|command| command.exit != Some(0));
    text.extend(failed.map(|it| {
        format!("`{}` would {}.", it.run, if it.exit.is_some() { "fail" } else { "never end" })
    }));
    text.extend(rehearsal.unfinished.iter().cloned());
    if rehearsal.leaves_objects_stuck && text.is_empty() {
        text.extend(rehearsal.waits.first().cloned());
    }
    text.extend(
        rehearsal
            .repeats
            .then(|| "The same Pods would be replaced again and again, until someone acts.".into()),
    );
    let with = |outcome| count(rehearsal, |pod| pod.outcome == outcome && !pod.newly_stuck);
    let parts = [
        would(count(rehearsal, |pod| pod.newly_stuck), "be newly stuck"),
        would(with(Outcome::Blocked), "not be evicted"),
        would(with(Outcome::Stuck), "stay stuck"),
        would(with(Outcome::Gone), "be gone for good"),
        would(with(Outcome::Unknown), "depend on a controller that is not modelled"),
        would(with(Outcome::Replaced), "be replaced"),
        would(with(Outcome::Recovered), "recover"),
        would(with(Outcome::Added), "be added"),
        would(with(Outcome::Removed), "be removed"),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    text.push(if parts.is_empty() {
        "No Pod would be affected.".into()
    } else {
        format!("{}.", list(&parts))
    });
    let mut blocks = vec![Block::Heading(headline(rehearsal)), Block::Text(text.join(" "))];
    if !rehearsal.outages.is_empty() {
        blocks.push(fact("With no ready Pod", some_of(rehearsal.outages.iter().map(outage)) + "."));
    }
    blocks.extend(rehearsal.losses.iter().map(|loss| fact("Loss", loss)));
    blocks.extend(rehearsal.unchecked.iter().map(|caveat| fact("Caveat", caveat)));
    if !rehearsal.unbudgeted.is_empty() {
        let pods = some_of(&rehearsal.unbudgeted);
        let words =
            format!("No budget covers these Pods, so nothing holds back their eviction: {pods}.");
        blocks.push(fact("Budgets", words));
    }
    blocks
}

fn outcome(pod: &Affected) -> &'static str {
    match pod.outcome {
        Outcome::Stuck if pod.newly_stuck => "stuck",
        Outcome::Stuck => "still stuck",
        Outcome::Blocked => "not evicted",
        Outcome::Gone => "gone for good",
        Outcome::Unknown if pod.newly_stuck => "no Node to come back to",
        Outcome::Unknown => "up to its controller",
        Outcome::Replaced | Outcome::Added if pod.lingers => "replaced, but stays Terminating",
        Outcome::Replaced => "replaced",
        Outcome::Recovered => "recovers",
        Outcome::Added => "added",
        Outcome::Removed => "removed",
    }
}

fn table(pods: &[Affected], outages: &[OutageRow]) -> Vec<Block> {
    let row = |pod: &Affected| {
        let is_own = |it: &OutageRow| it.namespace == pod.namespace && Some(it.name) == pod.owner;
        let down = match (pod.down, pod.outcome) {
            (_, Outcome::Stuck) => "until someone acts".into(),
            (_, Outcome::Unknown) => "unknown".into(),
            (_, Outcome::Blocked) | (None, _) => "-".into(),
            (Some(0.0), _) if outages.iter().any(is_own) => "while it starts".into(),
            (Some(down), _) => length(down),
        };
        let node = |node: Option<&str>| node.unwrap_or("-").to_string();
        vec![name(pod), outcome(pod).into(), node(pod.from), node(pod.to), down]
    };
    let heading = ["Pod", "Outcome", "From", "To", "Down"].map(String::from).into();
    let mut blocks = vec![Block::Table(
        [heading].into_iter().chain(pods.iter().take(MOST_ROWS).map(row)).collect(),
    )];
    blocks.extend(
        (pods.len() > MOST_ROWS)
            .then(|| Block::Text(format!("And {} more.", pods.len() - MOST_ROWS))),
    );
    blocks
}

/// Pods go together if the same is said of them, and each remedy is given once.
fn cards(pods: &[Affected]) -> Vec<Block> {
    let mut groups: Vec<Vec<&Affected>> = Vec::new();
    for pod in pods.iter().filter(|pod| pod.cause.is_some() && pod.outcome != Outcome::Gone) {
        let is_alike = |other: &Affected| {
            (other.outcome, other.namespace, &other.cause, &other.message)
                == (pod.outcome, pod.namespace, &pod.cause, &pod.message)
        };
        match groups.iter_mut().take(MOST_CARDS).find(|group| is_alike(group[0])) {
            Some(group) => group.push(pod),
            None => groups.push(vec![pod]),
        }
    }
    let mut blocks = Vec::new();
    for (index, group) in groups.iter().take(MOST_CARDS).enumerate() {
        let pod = group[0];
        let mut inner = Vec::from_iter(pod.cause.iter().map(|cause| fact("Cause", cause)));
        inner.extend(pod.message.clone().map(Block::Quote));
        let has_same_first = |other: &&Vec<&Affected>| other[0].fixes.first() == pod.fixes.first();
        match groups[..index].iter().find(has_same_first) {
            _ if pod.fixes.is_empty() => {}
            Some(earlier) => {
                inner.push(fact("What helps", format!("As for {} above.", name(earlier[0]))))
            }
            None => inner.push(Block::Fixes("What helps".into(), pod.fixes.clone())),
        }
        inner.extend(
            (group.len() > 1)
                .then(|| fact("Likewise", some_of(group[1..].iter().map(|pod| name(pod))))),
        );
        blocks.push(Block::Card(format!("{}: {}", name(pod), outcome(pod)), inner));
    }
    blocks.extend((groups.len() > MOST_CARDS).then(|| {
        Block::Text(format!("Not told above: {}.", counted(groups.len() - MOST_CARDS, "Pod")))
    }));
    blocks
}

/// The lines of one that ended well say nothing that the table doesn't.
fn command(command: &CommandRow) -> Block {
    let ending = match command.exit.zip(command.ended) {
        Some((0, at)) => format!("ends well after {}", length(at - command.t)),
        Some((_, at)) => format!("fails after {}", length(at - command.t)),
        None => "never ends".into(),
    };
    let shown = if command.exit == Some(0) { 0 } else { MOST_LINES };
    let lines = command.output[command.output.len().saturating_sub(shown)..]
        .iter()
        .cloned()
        .map(Block::Quote);
    Block::Card(
        format!("At {}, `{}` {ending}.", Time((command.t * 1000.0) as i64), command.run),
        lines.collect(),
    )
}

pub fn rehearsal(rehearsal: &Rehearsal) -> Vec<Block> {
    [verdict(rehearsal), details(rehearsal)].concat()
}

pub fn details(rehearsal: &Rehearsal) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut section = |heading: &str, inner: Vec<Block>| {
        blocks.extend((!inner.is_empty()).then(|| Block::Heading(heading.into())));
        blocks.extend(inner);
    };
    section(
        "Each Pod",
        if rehearsal.pods.is_empty() {
            Vec::new()
        } else {
            table(&rehearsal.pods, &rehearsal.outages)
        },
    );
    let waits = rehearsal.waits.iter().take(MOST_CARDS).cloned().map(Block::Text);
    section("What is in the way", cards(&rehearsal.pods).into_iter().chain(waits).collect());
    section("Commands", rehearsal.commands.iter().map(command).collect());
    let others = rehearsal.caveats.iter().filter(|caveat| !rehearsal.unchecked.contains(caveat));
    let basis = others.chain(&rehearsal.assumptions).cloned().map(Block::Text);
    section("What this rests on", basis.collect());
    blocks
}

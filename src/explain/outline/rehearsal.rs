//! A rehearsal in words: the verdict, what is in the way, each Pod, and what it all rests on.

use super::{Block, fact};
use crate::cluster::Time;
use crate::explain::advice::{counted, some_of};
use crate::explain::rehearsal::{Affected, Outcome, Rehearsal};
use crate::phrases::list;
use crate::report::CommandRow;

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

pub fn verdict(rehearsal: &Rehearsal) -> Vec<Block> {
    let (heading, mut text) = match (rehearsal.ok, rehearsal.certain) {
        (true, true) => ("It would go through", Vec::new()),
        (true, false) => ("It may go through, but not all of it could be checked", Vec::new()),
        (false, _) => ("It would not go well", Vec::new()),
    };
    let failed = rehearsal.commands.iter().filter(|command| command.exit != Some(0));
    text.extend(failed.map(|it| {
        format!("`{}` would {}.", it.run, if it.exit.is_some() { "fail" } else { "never end" })
    }));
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
    let mut blocks = vec![Block::Heading(heading.into()), Block::Text(text.join(" "))];
    let outages = rehearsal.outages.iter().map(|it| {
        let time =
            it.down.map_or("until someone acts".into(), |down| format!("for {}", length(down)));
        format!("{}/{} {time}", it.namespace, it.name)
    });
    blocks.extend(
        (!rehearsal.outages.is_empty()).then(|| fact("With no ready Pod", some_of(outages) + ".")),
    );
    blocks.extend(rehearsal.losses.iter().map(|loss| fact("Loss", loss)));
    blocks.extend(rehearsal.caveats.iter().map(|caveat| fact("Caveat", caveat)));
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

fn table(pods: &[Affected]) -> Vec<Block> {
    let row = |pod: &Affected| {
        let down = match (pod.down, pod.outcome) {
            (_, Outcome::Stuck) => "until someone acts".into(),
            (_, Outcome::Unknown) => "unknown".into(),
            (_, Outcome::Blocked) | (None, _) => "-".into(),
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
        if rehearsal.pods.is_empty() { Vec::new() } else { table(&rehearsal.pods) },
    );
    let waits = rehearsal.waits.iter().take(MOST_CARDS).cloned().map(Block::Text);
    section("What is in the way", cards(&rehearsal.pods).into_iter().chain(waits).collect());
    section("Commands", rehearsal.commands.iter().map(command).collect());
    section("What this rests on", rehearsal.assumptions.iter().cloned().map(Block::Text).collect());
    blocks
}

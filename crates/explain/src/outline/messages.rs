//! A paste's reasons in words: what holds now comes first, repeats are merged, and what is over
//! comes last.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::{Block, fact};
use crate::advice::{counted, some_of};
use crate::command::Names;
use crate::kinds::{Guide, Kind, Stage};
use crate::messages::{Messages, Reason};

/// The different messages that are quoted for one kind.
const MOST_QUOTES: usize = 6;

/// The reasons of one kind that are all current, all effects, or all over.
struct Group<'a> {
    kind: Kind,
    reasons: Vec<&'a Reason>,
    objects: BTreeSet<String>,
}

fn object(names: &Names) -> Option<String> {
    let name = names.pod.or(names.claim).or(names.attachment).or(names.node).or(names.volume)?;
    Some(names.namespace.map_or(name.to_string(), |namespace| format!("{namespace}/{name}")))
}

/// A message less its ages, counts and long ids, in which its repeats differ.
fn gist(text: &str) -> String {
    let words = text
        .split(' ')
        .filter(|word| !word.starts_with(|c: char| c.is_ascii_digit()) && !word.starts_with("(x"));
    let is_id = |word: &str| word.chars().filter(char::is_ascii_hexdigit).count() >= 48;
    words
        .filter(|word| *word != "over" && !is_id(word))
        .flat_map(str::chars)
        .filter(|c| !c.is_ascii_digit())
        .collect()
}

/// The most telling first: a Node's trouble, then what most objects share, then the earliest stage.
fn groups<'a>(reasons: impl Iterator<Item = &'a Reason>) -> Vec<Group<'a>> {
    let mut by_kind: BTreeMap<Kind, Vec<_>> = BTreeMap::new();
    reasons.for_each(|reason| by_kind.entry(reason.kind).or_default().push(reason));
    let group = |(kind, reasons): (Kind, Vec<&'a Reason>)| {
        let objects = reasons.iter().filter_map(|reason| object(&reason.about.names)).collect();
        Group { kind, reasons, objects }
    };
    let mut all: Vec<_> = by_kind.into_iter().map(group).collect();
    all.sort_by_key(|Group { kind, reasons, objects }| {
        let shared = Reverse(objects.len().max(1));
        (
            kind.stage != Stage::Node,
            kind.stage == Stage::Other,
            shared,
            kind.stage,
            Reverse(reasons[0].nodes),
        )
    });
    all
}

impl Group<'_> {
    fn quotes(&self, most: usize) -> Vec<Block> {
        let mut seen = HashSet::new();
        // Of a message's repeats, the last is the one to quote.
        let different = self.reasons.iter().rev().filter(|reason| seen.insert(gist(&reason.text)));
        let mut different: Vec<_> = different.collect();
        different.reverse();
        let mut blocks = Vec::new();
        for reason in different.iter().take(most) {
            blocks.extend(reason.nodes.map(|nodes| Block::Share(nodes, reason.of)));
            blocks.push(Block::Quote(reason.text.clone()));
        }
        let more = self.reasons.len() - different.len().min(most);
        blocks.extend((more > 0).then(|| Block::Text(format!("And {more} more of this kind."))));
        blocks
    }

    /// `told` has the number under which each meaning was given.
    fn card(&self, number: usize, is_alone: bool, told: &mut HashMap<&str, usize>) -> Block {
        let mut blocks = Vec::new();
        if self.objects.len() > 1 {
            let nodes: HashSet<_> =
                self.reasons.iter().map(|reason| reason.about.names.node).collect();
            let node = nodes.iter().next().copied().flatten().filter(|_| nodes.len() == 1);
            let shared =
                node.map(|node| format!(" All are on {node}, so look at that Node first."));
            let (count, names) = (self.objects.len(), some_of(&self.objects));
            let first =
                object(&self.reasons[0].about.names).map(|it| format!(" The commands name {it}."));
            let rest: String = shared.into_iter().chain(first).collect();
            blocks.push(fact(&format!("{count} objects"), format!("{names}.{rest}")));
        }
        blocks.extend(self.quotes(MOST_QUOTES));
        match *told.entry(self.kind.meaning).or_insert(number) {
            first if first == number => blocks.extend(advice(&self.reasons[0].guide())),
            first => {
                blocks.push(Block::Text(format!("The advice under {first} holds for this too.")))
            }
        }
        let title = self.kind.title;
        Block::Card(if is_alone { title.into() } else { format!("{number}. {title}") }, blocks)
    }

    fn brief(&self) -> Block {
        let meaning = (!self.reasons[0].past).then(|| Block::Text(self.kind.meaning.into()));
        Block::Card(self.kind.title.into(), self.quotes(1).into_iter().chain(meaning).collect())
    }
}

fn advice(guide: &Guide) -> Vec<Block> {
    let mut blocks = vec![Block::Text(guide.meaning.into())];
    let is_a_fix = guide.fixes.iter().any(|fix| fix.command.as_ref() == Some(&guide.confirm));
    if !guide.confirmed && !is_a_fix {
        blocks.extend([fact("To learn more", ""), Block::Command(guide.confirm.clone())]);
    }
    blocks.push(Block::Fixes("Next, the cheapest first".into(), guide.fixes.clone()));
    blocks.extend(guide.story.clone().map(Block::Story));
    blocks
}

/// The answer to "what holds it now?" in a sentence.
fn lead(messages: &Messages, current: &[Group]) -> Option<String> {
    let is_known = |group: &&Group| group.kind.stage != Stage::Other;
    let titles: Vec<_> = current.iter().filter(is_known).map(|group| group.kind.title).collect();
    let refusals = current.iter().filter(|it| it.reasons[0].nodes.is_some()).count();
    let answers = current.iter().filter(|it| it.kind.stage == Stage::ScaleUp).count();
    Some(match titles[..] {
        _ if messages.preempting.is_some() => "Pods of lower priority that have yet to go.".into(),
        [] if current.is_empty() && !messages.reasons.is_empty() => {
            "Nothing that this text shows. Its warnings are over.".into()
        }
        [] => return None,
        [only] => format!("{only}."),
        _ if refusals > 1 && refusals + answers == titles.len() => {
            format!("No Node takes it, for {}.", counted(refusals, "reason"))
        }
        [first, ..] => format!("{first}. Below are {} things in all.", titles.len()),
    })
}

/// Whether a command has a word in capitals, which stands for a name.
fn has_placeholder(blocks: &[Block]) -> bool {
    let is_capitals =
        |word: &str| word.len() > 2 && word.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    let has = |command: &String| command.split([' ', '/', '=']).any(is_capitals);
    blocks.iter().any(|block| match block {
        Block::Command(command) => has(command),
        Block::Fixes(_, fixes) => fixes.iter().flat_map(|fix| &fix.command).any(has),
        Block::Card(_, inner) => has_placeholder(inner),
        _ => false,
    })
}

pub fn messages(messages: &Messages) -> Vec<Block> {
    let holding = || messages.reasons.iter().filter(|reason| !reason.past);
    let current = groups(holding().filter(|reason| !reason.follows));
    let effects = groups(holding().filter(|reason| reason.follows));
    let past = groups(messages.reasons.iter().filter(|reason| reason.past));

    let mut blocks = Vec::from_iter(messages.warning.clone().map(Block::Note));
    blocks.extend(lead(messages, &current).map(|lead| fact("What holds it now", lead)));
    let first = groups(messages.preempting.iter());
    let (is_alone, mut told) = (first.len() + current.len() == 1, HashMap::new());
    let numbered = first.iter().chain(&current).zip(1..);
    blocks.extend(numbered.map(|(group, number)| group.card(number, is_alone, &mut told)));
    blocks.extend(messages.unclaimed.iter().map(|own| Block::Card(own.title.into(), advice(own))));
    if has_placeholder(&blocks) {
        blocks.push(Block::Note(
            "The text doesn't give the names that are in capitals. Put your own there.".into(),
        ));
    }
    if holding()
        .any(|reason| reason.about.names.pod.is_some() && reason.about.names.namespace.is_none())
    {
        blocks.push(Block::Note(
            "The text names no namespace. Add --namespace if it is not your current one.".into(),
        ));
    }
    for (heading, groups) in [
        ("Not causes in themselves", effects),
        ("Over: a later event or the status ends these", past),
    ] {
        blocks.extend((!groups.is_empty()).then(|| Block::Heading(heading.into())));
        blocks.extend(groups.iter().map(Group::brief));
    }
    let notes = &messages.notes[usize::from(messages.warning.is_some())..];
    blocks.extend((!notes.is_empty()).then(|| Block::Heading("Also worth knowing".into())));
    blocks.extend(notes.iter().cloned().map(Block::Text));
    blocks
}

//! The table of the kinds of reason: how each is told, what it means and what to do about it.
//! Pasted messages and snapshots both draw on it. `docs/explain.md` says how to add a row.

mod attaching;
mod claims;
mod draining;
mod filters;
mod mounting;
mod nodes;
mod running;
mod scheduling;
mod starting;
mod statuses;
mod stopping;
mod taints;

use std::sync::LazyLock;

use import::snapshot::status::Trouble;
use model::cluster::Version;
use model::scheduler::Refusal;
use serde::Serialize;

use super::advice::{Advice, Fix};
use super::command::{Command, Names};
use super::squashed::Squashed;
use super::step::{Step, StoryLink};

/// In the order in which a Pod goes through them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    /// Trouble with a Node, which can strike at any of the others.
    Node,
    Create,
    Claim,
    Schedule,
    ScaleUp,
    Attach,
    Mount,
    Sandbox,
    Image,
    Start,
    Run,
    Drain,
    Stop,
    Gone,
    /// Not known to belong to any.
    Other,
}

/// Phrases match whatever their case and spacing.
pub struct Row {
    /// The `kind` in JSON. Rows that differ only in their advice share one.
    pub name: &'static str,
    pub stage: Stage,
    /// The reasons of the events that can have it, the likeliest first. Those with a slash stand for
    /// a status, as `pod/Pending` does.
    reasons: &'static [&'static str],
    /// Phrases that tell it from the other kinds of those reasons.
    words: &'static [&'static str],
    /// Phrases that tell it even with no reason beside them, as in a log. No application may use them.
    signs: &'static [&'static str],
    /// Phrases that rule it out.
    unless: &'static [&'static str],
    /// Whether it takes every message of its reasons that no earlier row took.
    general: bool,
    /// It is only an effect, if an earlier row of one of these stages holds too.
    pub follows: &'static [Stage],
    /// It is said once and never withdrawn, so any later word from its stage ends it.
    pub once: bool,
    pub title: &'static str,
    pub meaning: &'static str,
    pub confirm: Command,
    /// The cheapest first.
    pub fixes: &'static [Advice],
    /// Only a step that shows this very reason.
    pub story: Option<Step>,
}

/// What a row has unless it says otherwise.
const ROW: Row = Row {
    name: "unknown",
    stage: Stage::Other,
    reasons: &[],
    words: &[],
    signs: &[],
    unless: &[],
    general: false,
    follows: &[],
    once: false,
    title: "",
    meaning: "",
    confirm: Command::DESCRIBE_POD,
    fixes: &[],
    story: None,
};

/// A row, with its phrases as `Squashed` has them.
struct Entry {
    row: &'static Row,
    words: Vec<String>,
    signs: Vec<String>,
    unless: Vec<String>,
}

/// Causes come before their effects, and of two rows that match, the first counts.
static TABLE: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let parts = [
        nodes::ROWS,
        claims::ROWS,
        taints::ROWS,
        filters::ROWS,
        scheduling::ROWS,
        attaching::ROWS,
        mounting::ROWS,
        starting::ROWS,
        running::ROWS,
        stopping::ROWS,
        draining::ROWS,
        statuses::ROWS,
    ];
    let squash = |all: &[&str]| all.iter().map(|one| Squashed::new(one).letters().into()).collect();
    let entry = |row: &'static Row| Entry {
        row,
        words: squash(row.words),
        signs: squash(row.signs),
        unless: squash(row.unless),
    };
    parts.into_iter().flatten().map(entry).collect()
});

/// The reason under which the items of the scheduler's list are found.
const FILTER: &str = "scheduler/Filter";

/// A row of the table, by its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind(usize);

impl std::ops::Deref for Kind {
    type Target = Row;

    fn deref(&self) -> &Row {
        TABLE[self.0].row
    }
}

fn entries() -> impl Iterator<Item = (Kind, &'static Entry)> {
    TABLE.iter().enumerate().map(|(index, entry)| (Kind(index), entry))
}

impl Kind {
    pub fn all() -> impl Iterator<Item = Self> {
        entries().map(|(kind, _)| kind)
    }

    pub fn of_trouble(trouble: &Trouble) -> Self {
        Self::of(Some(&trouble.reason), &Squashed::new(&trouble.message))
            .unwrap_or_else(|| Self::general(&trouble.reason))
    }

    pub fn knows(reason: &str) -> bool {
        Self::all().any(|kind| kind.reasons.contains(&reason))
    }

    /// The reason decides first. Failing that, the earliest sign in the text stands for a reason.
    pub fn of(reason: Option<&str>, text: &Squashed) -> Option<Self> {
        // Early releases reported a failed attach as a failed mount.
        let is_attach = || {
            text.has(&["attachvolume.attachfailed", "multi-attacherror", "failedtoattachvolume"])
        };
        let reason = reason.filter(|reason| !(*reason == "FailedMount" && is_attach()));
        reason.and_then(|reason| Self::under(reason, text)).or_else(|| {
            let signed = entries().filter(|(_, entry)| !text.has(&entry.unless));
            let (_, kind) =
                signed.filter_map(|(kind, e)| Some((text.find(&e.signs)?, kind))).min()?;
            Self::under(kind.reasons[0], text)
        })
    }

    pub fn under(reason: &str, text: &Squashed) -> Option<Self> {
        let matches = |entry: &Entry| {
            entry.row.reasons.contains(&reason)
                && (entry.row.general || text.has(&entry.words) || text.has(&entry.signs))
                && !text.has(&entry.unless)
        };
        entries().find(|(_, entry)| matches(entry)).map(|(kind, _)| kind)
    }

    /// Where the first of its signs is in a text.
    pub fn sign_in(self, text: &Squashed) -> Option<usize> {
        text.find(&TABLE[self.0].signs)
    }

    /// The general row of a reason, or else the row for what is not known.
    pub fn general(reason: &str) -> Self {
        Self::under(reason, &Squashed::new("")).unwrap_or(Self(TABLE.len() - 1))
    }

    /// Of one item of the scheduler's list, with where in it the known words start.
    pub fn of_filter(item: &str) -> Option<(Self, usize)> {
        let item = Squashed::new(item);
        let mut rows = entries().filter(|(_, entry)| entry.row.reasons.contains(&FILTER));
        let listed = rows.find_map(|(kind, entry)| Some((kind, item.find(&entry.words)?)));
        let refined = listed.map(|(kind, at)| {
            (if kind.name == "untolerated-taint" { Self::of_taint(item.text()) } else { kind }, at)
        });
        refined.or_else(|| scheduling::of_claim(&item)).or_else(|| filters::of_resource(&item))
    }

    pub fn of_refusal(refusal: &Refusal, version: &Version) -> Self {
        match refusal {
            Refusal::Taint(taint) => Self::of_taint(&taint.key),
            Refusal::NotNamed => Self::general("scheduler/Pinned"),
            _ => {
                let listed = Self::of_filter(&refusal.message(version).unwrap_or_default());
                listed.map_or(Self::general("FailedScheduling"), |(kind, _)| kind)
            }
        }
    }

    /// By a taint's key, or by any text that holds it.
    pub fn of_taint(key: &str) -> Self {
        Self::under(taints::TAINT, &Squashed::new(key)).expect("one row takes any taint")
    }

    /// Whether it is a taint that says how its Node is doing, which no Pod should be told to tolerate.
    pub fn is_passing_taint(self) -> bool {
        self.reasons.contains(&taints::TAINT) && !self.general
    }

    /// A failing readiness probe is the only trouble of a running container that does not end it.
    pub fn ends_a_container(self) -> bool {
        self.stage == Stage::Run && self != Self::general("Unhealthy")
    }

    pub fn is_leaving_taint(self) -> bool {
        self.reasons.contains(&taints::LEAVING)
    }

    pub fn guide(self, about: &About) -> Guide {
        let names = &about.names;
        // The reader has just given the output of `shown`, so to ask for it would be a circle.
        let shown = about.shown.map(|command| command.line(names));
        let is_shown = |command: Command| {
            let is_of_all =
                (command, about.shown) == (Command::DESCRIBE_NODES, Some(Command::DESCRIBE_NODE));
            is_of_all || Some(command.line(names)) == shown
        };
        let fix = |advice: &Advice| {
            let fix = advice.about(names);
            Fix { command: fix.command.filter(|_| !advice.command.is_some_and(is_shown)), ..fix }
        };
        let helps = |advice: &&Advice| {
            let asks_again =
                advice.command == Some(Command::SAVE_SNAPSHOT) && is_shown(Command::SAVE_SNAPSHOT);
            !(asks_again || about.pinned && advice.needs_another_node)
        };
        let confirmed = is_shown(self.confirm);
        Guide {
            title: self.title,
            meaning: self.meaning,
            confirm: if confirmed { Command::SAVE_SNAPSHOT } else { self.confirm }.line(names),
            confirmed,
            fixes: self.fixes.iter().filter(helps).map(fix).collect(),
            story: self.story.map(|step| step.link(about.stateful)),
        }
    }
}

/// What advice is fitted to.
#[derive(Clone, Copy, Debug, Default)]
pub struct About {
    pub names: Names,
    /// The command whose output is being read.
    pub shown: Option<Command>,
    /// Only one Node will do, as for a DaemonSet's Pod.
    pub pinned: bool,
    /// It is a StatefulSet's.
    pub stateful: bool,
}

/// A row, fitted to the objects in question.
#[derive(Serialize)]
pub struct Guide {
    pub title: &'static str,
    pub meaning: &'static str,
    pub confirm: String,
    /// The input was the output of the row's own command, so `confirm` only takes a snapshot.
    #[serde(skip)]
    pub confirmed: bool,
    pub fixes: Vec<Fix>,
    pub story: Option<StoryLink>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_row_is_hidden_by_an_earlier_one() {
        for kind in Kind::all() {
            let phrases = kind.words.iter().chain(kind.signs).chain(kind.general.then_some(&""));
            for phrase in phrases {
                let found = match kind.reasons.contains(&FILTER) && !phrase.is_empty() {
                    true => Kind::of_filter(phrase).map(|(found, _)| found),
                    false => Kind::under(kind.reasons[0], &Squashed::new(phrase)),
                };
                assert_eq!(found.map(|found| found.title), Some(kind.title), "{phrase}");
            }
            assert!(!kind.meaning.is_empty() && !kind.fixes.is_empty(), "{}", kind.title);
        }
    }

    #[test]
    fn what_can_lose_data_states_its_risk() {
        let harmless = [Command::CORDON, Command::UNCORDON, Command::RETAIN_VOLUME];
        let verbs = ["delet", "scale down", "stop a", "detach it", "--force", "repair the file"];
        for kind in Kind::all() {
            for advice in kind.fixes {
                let fix = advice.about(&Names::default());
                let changes =
                    advice.command.is_some_and(|c| !c.only_looks() && !harmless.contains(&c));
                let sounds_so = verbs.iter().any(|verb| fix.action.to_lowercase().contains(verb));
                assert!(fix.risk.is_some() || !(changes || sounds_so), "{}", fix.action);
            }
        }
    }

    #[test]
    fn the_manual_lists_every_kind() {
        let manual = include_str!("../../../../docs/explain.md");
        for kind in Kind::all() {
            assert!(manual.contains(&format!("`{}`", kind.name)), "{}", kind.name);
        }
    }
}

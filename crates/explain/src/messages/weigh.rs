//! Weighs a paste's reasons against each other and against the statuses: what is over, and what is
//! only the effect of something else.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use import::snapshot::status::BACK_OFF_RESET_SECONDS;
use model::cluster::Name;

use super::paste::{Entry, Origin, Paste, Progress, Subject};
use crate::command::Command;
use crate::kinds::{Kind, Stage};

/// An error that still holds is posted again at least every 5 minutes, so one that has been silent
/// for this long, while another of its stage was not, has been replaced.
const STALE_AFTER_SECONDS: i64 = 15 * 60;

enum Happening<'a> {
    Trouble(&'a mut Entry),
    Progress(&'a Progress),
}

impl Happening<'_> {
    /// Its subject, and its order in time. Ages are coarse and kubectl misplaces the scheduler's
    /// events, so of those of one age, the refusals come first and then the binding.
    fn order(&self) -> (usize, Option<i64>, u8, usize) {
        match self {
            Self::Trouble(it) => {
                let rank = if it.reason.kind.stage <= Stage::ScaleUp { 0 } else { 2 };
                (it.subject, it.origin.time(), rank, it.place)
            }
            Self::Progress(it) => {
                (it.subject, it.time, if it.stage == Stage::Schedule { 1 } else { 2 }, it.place)
            }
        }
    }
}

/// What is known of one subject from the events after a moment.
#[derive(Default)]
struct Later {
    /// Whether its events can be of several Pods with one name, as they can in `get events`.
    spans_pods: bool,
    reached: Option<Stage>,
    passed: HashSet<(Stage, Option<Name>)>,
    /// The time and the place of the first event in which a Pod of this name is being scheduled.
    started_over: Option<(i64, usize)>,
    /// The place of the scheduler's last attempt.
    attempt: Option<usize>,
    /// The last trouble of each stage and topic.
    last: HashMap<(Stage, Option<Name>), (Kind, Option<i64>)>,
}

impl Later {
    fn ends(&self, entry: &Entry) -> bool {
        let (kind, time) = (entry.reason.kind, entry.origin.time());
        let key = (kind.stage, entry.topic);
        let is_replaced = self.last.get(&key).is_some_and(|(last, at)| {
            let is_stale = at.zip(time).is_some_and(|(at, time)| at - time > STALE_AFTER_SECONDS);
            *last != kind && (kind.once || is_stale && !last.follows.contains(&kind.stage))
        });
        // Two components' clocks round differently, so a second's lead alone proves nothing.
        let is_of_an_earlier_pod = self.spans_pods
            && (self.started_over.zip(time))
                .is_some_and(|((start, place), time)| time < start - 1 && entry.place < place);
        match kind.stage {
            Stage::Other => false,
            // Only a kubelet that is alive gets a Pod that far.
            Stage::Node => self.passed.contains(&key) || self.reached >= Some(Stage::Sandbox),
            Stage::Schedule if self.attempt.is_some_and(|place| place != entry.place) => true,
            stage => {
                Some(stage) < self.reached
                    || self.passed.contains(&key)
                    || is_replaced
                    || stage > Stage::ScaleUp && is_of_an_earlier_pod
            }
        }
    }

    fn add_trouble(&mut self, entry: &Entry) {
        let kind = entry.reason.kind;
        self.last.entry((kind.stage, entry.topic)).or_insert((kind, entry.origin.time()));
        match kind.stage {
            Stage::Schedule => {
                self.attempt.get_or_insert(entry.place);
                self.started_over = entry.origin.time().map(|time| (time, entry.place));
            }
            // One volume can fail to mount while another has yet to attach.
            Stage::Attach | Stage::Mount => self.reach(Stage::Attach),
            Stage::Sandbox => self.reach(Stage::Sandbox),
            Stage::Image | Stage::Start | Stage::Run => self.reach(Stage::Image),
            _ => {}
        }
    }

    fn add_progress(&mut self, progress: &Progress) {
        self.passed.extend([(progress.stage, progress.topic), (progress.stage, None)]);
        if progress.stage == Stage::Schedule {
            self.started_over = progress.time.map(|time| (time, progress.place));
        }
        match progress.stage {
            Stage::Schedule | Stage::Attach | Stage::Mount => self.reach(Stage::Attach),
            Stage::Sandbox | Stage::Image | Stage::Start => self.reach(Stage::Image),
            _ => {}
        }
    }

    fn reach(&mut self, stage: Stage) {
        self.reached = self.reached.max(Some(stage));
    }
}

fn status_ends(subject: &Subject, entry: &Entry) -> bool {
    match entry.reason.kind.stage {
        Stage::Node => subject.knows_its_node,
        Stage::Other => false,
        stage => Some(stage) < subject.reached,
    }
}

/// Whether it is a warning that a container ended, too fresh for a restart to show that it is over.
fn is_fresh_ending(entry: &Entry) -> bool {
    let Origin::Event(time) = entry.origin else { return false };
    entry.reason.kind.ends_a_container() && time.is_none_or(|time| time > -BACK_OFF_RESET_SECONDS)
}

pub fn mark_what_is_past(paste: &mut Paste) {
    let fresh = paste.entries.iter().filter(|entry| is_fresh_ending(entry));
    let mut relapsing: HashSet<_> = fresh.map(|entry| entry.subject).collect();
    relapsing.retain(|subject| paste.subjects[*subject].relapses);
    for entry in &mut paste.entries {
        if relapsing.contains(&entry.subject) && entry.reason.kind.ends_a_container() {
            continue;
        }
        let is_state = entry.weak && matches!(entry.origin, Origin::Status | Origin::Table);
        entry.reason.past |= !is_state && status_ends(&paste.subjects[entry.subject], entry);
    }
    let events = paste.entries.iter_mut().filter(|entry| matches!(entry.origin, Origin::Event(_)));
    let mut all: Vec<_> = events
        .map(Happening::Trouble)
        .chain(paste.progress.iter().map(Happening::Progress))
        .collect();
    all.sort_by_key(|happening| Reverse(happening.order()));
    for of_one in all.chunk_by_mut(|a, b| a.order().0 == b.order().0) {
        let subject = &paste.subjects[of_one[0].order().0];
        let spans_pods =
            subject.object.is_some() && subject.about.shown != Some(Command::DESCRIBE_POD);
        let mut later = Later { spans_pods, ..Later::default() };
        for happening in of_one {
            match happening {
                Happening::Trouble(entry) => {
                    entry.reason.past |= later.ends(entry);
                    later.add_trouble(entry);
                }
                Happening::Progress(progress) => later.add_progress(progress),
            }
        }
    }
}

/// What ties a cause to its effect.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tie {
    Subject(usize),
    Unnamed,
    Pod(Option<Name>, Name),
    Claim(Option<Name>, Name),
    Volume(Name),
    Node(Name),
}

fn ties(entry: &Entry, by_node: bool) -> impl Iterator<Item = Tie> + use<> {
    let names = entry.reason.about.names;
    let all = [
        Some(Tie::Subject(entry.subject)),
        names
            .pod
            .or(names.claim)
            .is_none()
            .then_some(Tie::Unnamed)
            .filter(|_| entry.origin != Origin::Table && entry.origin != Origin::Status),
        names.pod.map(|pod| Tie::Pod(names.namespace, pod)),
        names.claim.map(|claim| Tie::Claim(names.namespace, claim)),
        names.volume.map(Tie::Volume),
        names.node.filter(|_| by_node).map(Tie::Node),
    ];
    all.into_iter().flatten()
}

pub fn mark_effects(entries: &mut [Entry]) {
    let mut firsts: HashMap<(Tie, Stage), Kind> = HashMap::new();
    for entry in entries.iter().filter(|entry| !entry.reason.past) {
        let kind = entry.reason.kind;
        for tie in ties(entry, kind.stage == Stage::Node) {
            firsts
                .entry((tie, kind.stage))
                .and_modify(|first| *first = kind.min(*first))
                .or_insert(kind);
        }
    }
    for entry in entries {
        let kind = entry.reason.kind;
        let has_cause = |tie| {
            kind.follows
                .iter()
                .any(|stage| firsts.get(&(tie, *stage)).is_some_and(|first| *first < kind))
        };
        entry.reason.follows = ties(entry, true).any(has_cause);
    }
}

/// Drops the statuses and Normal events that tell nothing more than the rest does.
pub fn drop_what_adds_nothing(entries: &mut Vec<Entry>) {
    let told = entries.iter().filter(|entry| !entry.weak && !entry.reason.past);
    let told: HashSet<_> = told.map(|entry| (entry.subject, entry.reason.kind)).collect();
    entries.retain(|Entry { weak, reason, subject, origin, .. }| {
        let is_effect = reason.follows && *origin != Origin::Table;
        !(*weak && (reason.past || is_effect || told.contains(&(*subject, reason.kind))))
    });
}

//! Tells the changes of one step in order, and sums up what only repeats itself.

use std::collections::HashSet;
use std::rc::Rc;

use model::cluster::{Pod, Time};
use model::phrases::plural;
use model::sim::{Moment, Trace, What};

use super::batch::Batch;
use super::beats::Beats;
use super::names::Names;
use super::prose::short_list;
use super::sentence::{Pattern, Sentence};
use crate::Assertion;

/// After this many beats of one step, all but the end of the rest is summed up.
const MOST_BEATS: usize = 10;
/// Such a step still tells this many batches at its end.
const LAST_BATCHES: usize = 2;
/// Summing up fewer batches than this, or fewer Pods, would save nothing.
const FEWEST_SUMMED: usize = 2;
/// A batch that has more sentences than this is cut short.
const MOST_SENTENCES: usize = 10;

/// These are the sentences of a batch that has any.
struct News {
    sentences: Vec<Sentence>,
    end: Moment,
}

impl News {
    fn only_repeats(&self, heard: &HashSet<&Pattern>) -> bool {
        let mut patterns = self.sentences.iter().map(|sentence| sentence.pattern.as_ref());
        patterns.all(|pattern| pattern.is_some_and(|pattern| heard.contains(pattern)))
    }
}

pub fn tell_changes(beats: &mut Beats, trace: &Trace, names: &Names, start: Moment, until: Moment) {
    let all = gather_news(trace, names, start, until);
    let first_beat = beats.all.len();
    let mut heard = HashSet::new();
    let mut told_until = start;
    let mut rest = &all[..];
    while let Some(next) = rest.first() {
        let is_long = beats.all.len() - first_beat >= MOST_BEATS;
        let repeated = rest.iter().take_while(|news| news.only_repeats(&heard)).count();
        let turnover_of = |count: usize| Turnover::between(trace, told_until, rest[count - 1].end);

        let mut count = 1;
        if is_long && repeated < rest.len() && rest.len() >= FEWEST_SUMMED + LAST_BATCHES {
            count = rest.len() - LAST_BATCHES;
            beats.say_apart([turnover_of(count).counted()]);
        } else if repeated >= FEWEST_SUMMED && (is_long || turnover_of(repeated).has_several()) {
            count = repeated;
            beats.say_apart([turnover_of(count).same_again(names)]);
        } else {
            tell_batch(beats, next.sentences.clone(), told_until.time);
            heard.extend(next.sentences.iter().filter_map(|it| it.pattern.as_ref()));
        }
        told_until = rest[count - 1].end;
        rest = &rest[count..];
    }
}

fn gather_news(trace: &Trace, names: &Names, start: Moment, until: Moment) -> Vec<News> {
    let mut all = Vec::new();
    for changes in trace.changes_between(start, until).chunk_by(|a, b| a.at.time == b.at.time) {
        // The next step may come at this very time.
        let settled = trace.at(changes[0].at.time);
        let end = Moment { state: settled.state.min(until.state), ..settled };
        let sentences = Batch::describe(trace, names, changes, end);
        if !sentences.is_empty() {
            all.push(News { sentences, end });
        }
    }
    all
}

fn tell_batch(beats: &mut Beats, mut sentences: Vec<Sentence>, told_until: Time) {
    if sentences.len() > MOST_SENTENCES {
        let at = sentences[sentences.len() - 1].at;
        sentences.truncate(MOST_SENTENCES - 1);
        sentences.push(Sentence::new(at, "more happens at the same time."));
    }
    let gap = sentences[0].at.time - told_until;
    if gap.as_seconds() > 0 {
        beats.close();
        sentences[0].open_with(&format!("after {}", gap.spoken()), Assertion::Elapsed(gap));
    }
    for sentence in sentences {
        beats.say(sentence);
    }
}

/// These are the Pods that go and that start between two moments.
struct Turnover<'a> {
    since: Moment,
    end: Moment,
    stopped: Vec<&'a Rc<Pod>>,
    started: Vec<&'a Rc<Pod>>,
}

impl<'a> Turnover<'a> {
    fn between(trace: &'a Trace, since: Moment, end: Moment) -> Self {
        let mut turnover = Self { since, end, stopped: Vec::new(), started: Vec::new() };
        for change in trace.changes_between(since, end) {
            match (change.what, &change.about.pod) {
                (What::PodGone, Some(pod)) => turnover.stopped.push(pod),
                (What::PodRunning, Some(pod)) => turnover.started.push(pod),
                _ => {}
            }
        }
        turnover
    }

    fn has_several(&self) -> bool {
        self.stopped.len().max(self.started.len()) >= FEWEST_SUMMED
    }

    fn counted(&self) -> Sentence {
        let length = (self.end.time - self.since.time).spoken();
        let stopped = self.stopped.len() as u32;
        let started = self.started.len() as u32;
        let with = match (stopped, started) {
            (0, 0) => String::new(),
            (0, _) => format!(", with {} started", plural(started, "more Pod")),
            (_, 0) => format!(", with {} stopped", plural(stopped, "more Pod")),
            _ => format!(", with {} stopped and {started} started", plural(stopped, "Pod")),
        };
        self.sentence(format!("The changes go on for {length}{with}."))
    }

    /// Sums up batches that say nothing new, such as those of each further replica of a rollout.
    fn same_again(&self, names: &Names) -> Sentence {
        let mut seen = HashSet::new();
        let distinct = self.started.iter().filter(|pod| seen.insert(pod.reference()));
        let pods: Vec<_> = distinct.map(|pod| names.pod(pod)).collect();
        if pods.len() < FEWEST_SUMMED {
            return self.counted();
        }
        let length = (self.end.time - self.since.time).spoken();
        self.sentence(format!(
            "Over the next {length}, {} start in the same way.",
            short_list(&pods)
        ))
    }

    fn sentence(&self, text: String) -> Sentence {
        Sentence::new(self.end, text).asserting(Assertion::Turnover {
            since: self.since,
            stopped: self.stopped.iter().map(|pod| pod.uid).collect(),
            started: self.started.iter().map(|pod| pod.uid).collect(),
        })
    }
}

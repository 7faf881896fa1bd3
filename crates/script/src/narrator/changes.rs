//! Tells the changes of one step in order, and sums up what only repeats itself.

use std::collections::HashSet;

use model::cluster::Time;
use model::phrases::plural;
use model::sim::{Change, Moment, Trace, What};

use super::beats::Beats;
use super::instant::Instant;
use super::names::Names;
use super::prose::some;
use super::sentence::{Pattern, Sentence};
use crate::Assertion;

/// After so many beats of one step, all but the end of the rest is summed up.
const MOST_BEATS: usize = 10;
/// Such a step still tells this many instants at its end.
const LAST_INSTANTS: usize = 2;
/// Fewer instants than this are told, as summing them up would save nothing.
const FEWEST_SUMMED: usize = 2;
/// An instant that has more sentences than this has the rest counted.
const MOST_SENTENCES: usize = 10;

/// The sentences of an instant that has any.
struct News {
    sentences: Vec<Sentence>,
    end: Moment,
}

pub fn tell_changes(beats: &mut Beats, trace: &Trace, names: &Names, start: Moment, until: Moment) {
    let mut all = Vec::new();
    for changes in trace.changes_between(start, until).chunk_by(|a, b| a.at.time == b.at.time) {
        let sentences = Instant::describe(trace, names, changes);
        if !sentences.is_empty() {
            all.push(News { sentences, end: changes[changes.len() - 1].at });
        }
    }
    let first_beat = beats.all.len();
    let mut heard: HashSet<&Pattern> = HashSet::new();
    let mut told = start;
    let mut rest = &all[..];
    while let Some(next) = rest.first() {
        let is_heard =
            |sentence: &Sentence| sentence.pattern.as_ref().is_some_and(|it| heard.contains(it));
        let routine = rest.iter().take_while(|news| news.sentences.iter().all(is_heard)).count();
        let is_long = beats.all.len() - first_beat >= MOST_BEATS;
        let count =
            if is_long && rest.len() >= FEWEST_SUMMED + LAST_INSTANTS && routine < rest.len() {
                let count = rest.len() - LAST_INSTANTS;
                beats.say_apart([turnover(trace, told, rest[count - 1].end)]);
                count
            } else if routine >= FEWEST_SUMMED {
                beats.say_apart([same_again(trace, names, told, rest[routine - 1].end)]);
                routine
            } else {
                tell_instant(beats, next.sentences.clone(), told.time);
                heard.extend(next.sentences.iter().filter_map(|it| it.pattern.as_ref()));
                1
            };
        told = rest[count - 1].end;
        rest = &rest[count..];
    }
}

/// `told` is the time of the last news.
fn tell_instant(beats: &mut Beats, mut sentences: Vec<Sentence>, told: Time) {
    if sentences.len() > MOST_SENTENCES {
        let at = sentences[sentences.len() - 1].at;
        let more = sentences.drain(MOST_SENTENCES - 1..).count();
        sentences.push(Sentence::new(
            at,
            format!("there are {more} more such changes at the same time."),
        ));
    }
    let gap = sentences[0].at.time - told;
    if gap.as_seconds() > 0 {
        beats.close();
        sentences[0] = sentences[0].clone().after(&format!("after {}", gap.spoken()));
    }
    for sentence in sentences {
        beats.say(sentence);
    }
}

fn changes_of(
    trace: &Trace,
    what: What,
    since: Moment,
    end: Moment,
) -> impl Iterator<Item = &Change> {
    trace.changes_between(since, end).iter().filter(move |change| change.what == what)
}

fn turnover(trace: &Trace, since: Moment, end: Moment) -> Sentence {
    let stopped = changes_of(trace, What::PodGone, since, end).count();
    let started = changes_of(trace, What::PodRunning, since, end).count();
    let with = match (stopped, started) {
        (0, 0) => String::new(),
        (0, _) => format!(", with {} started", plural(started as u32, "more Pod")),
        _ => format!(", with {} stopped and {started} started", plural(stopped as u32, "Pod")),
    };
    let text = format!("It goes on like this for {}{with}.", (end.time - since.time).spoken());
    Sentence::new(end, text).asserting(Assertion::Turnover { since, stopped, started })
}

/// Sums up instants that say nothing new, such as those of each further replica of a rollout.
fn same_again(trace: &Trace, names: &Names, since: Moment, end: Moment) -> Sentence {
    let counted = turnover(trace, since, end);
    let mut seen = HashSet::new();
    let started =
        changes_of(trace, What::PodRunning, since, end).filter_map(|it| it.about.pod.as_ref());
    let pods: Vec<_> =
        started.filter(|pod| seen.insert(pod.reference())).map(|pod| names.pod(pod)).collect();
    if pods.is_empty() {
        return counted;
    }
    let text =
        format!("The same follows for {}, over {}.", some(&pods), (end.time - since.time).spoken());
    Sentence { text, ..counted }
}

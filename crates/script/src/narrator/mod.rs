//! Tells any run as steps and beats: what happened, why, what then waits for what, and whether a
//! clock will end it. An author's words go around that.

mod beats;
mod cast;
mod changes;
mod commands;
mod ending;
mod instant;
mod names;
mod nodes;
mod objects;
mod pending;
mod pods;
mod prose;
mod sentence;
mod storage;
mod title;
mod waits;

use beats::{Beats, fits};
use model::sim::{Moment, Trace, What};
use names::Names;
use report::{Outage, Situation, outages_since_zero};
use scene::Note;
use sentence::Sentence;

use crate::{Assertion, Run, Script};

/// A step that has more kinds of wait than this has the rest counted.
const MOST_WAITS: usize = 4;
/// A reader still has in mind the reasons that this many beats gave.
const RECENT_BEATS: usize = 3;

/// What an author says of a run.
#[derive(Default)]
pub struct Outline {
    pub title: String,
    pub lead: String,
    /// What the model left out or assumed.
    pub notes: Vec<String>,
    /// What a reader must know before trusting the ending.
    pub last_words: Vec<String>,
    /// There is one for each step of the scenario.
    pub steps: Vec<Caption>,
}

#[derive(Default)]
pub struct Caption {
    pub title: Option<String>,
    pub say: Option<String>,
    pub then: Option<String>,
    /// Whether the computed beats go between those.
    pub narrate: bool,
    /// The command as it is shown.
    pub command: Option<String>,
}

pub fn narrate(outline: Outline, run: Run) -> Script {
    let mut narrator = Narrator {
        trace: &run.trace,
        outline: &outline,
        names: Names::of(&run.trace),
        outages: outages_since_zero(&run.trace),
        beats: Beats::new(&run),
        waited: Vec::new(),
    };
    let mut titles: Vec<String> = Vec::new();
    for (index, caption) in outline.steps.iter().enumerate().take(run.trace.steps.len()) {
        narrator.tell_step(index, caption);
        titles.push(caption.title.clone().unwrap_or_else(|| match &caption.command {
            Some(command) => title::of_command(command, &titles),
            None if index == 0 => "At the start".into(),
            None => format!("At {}", run.trace.steps[index].before.time),
        }));
    }
    let beats = narrator.beats.all;
    let Outline { title, lead, notes, .. } = outline;
    Script {
        title,
        lead,
        notes,
        warning: None,
        titles,
        beats,
        remarks: Vec::new(),
        outcome: None,
        main: run,
    }
}

struct Narrator<'a> {
    trace: &'a Trace,
    outline: &'a Outline,
    names: Names,
    outages: Vec<Outage>,
    beats: Beats,
    /// The sentences on what waited, when that was last told.
    waited: Vec<String>,
}

impl Narrator<'_> {
    fn tell_step(&mut self, step: usize, caption: &Caption) {
        let trace = self.trace;
        let start = trace.steps[step].before;
        let first_beat = self.beats.all.len();
        self.beats.step = step;
        if step == 0 && caption.narrate {
            self.open(start);
        }
        self.beats.quote(start, caption.say.as_deref(), &self.names.subjects);

        let first_of_action = self.beats.all.len();
        // A later retry that fails again is no reason to run the clock on.
        let mut end = trace.after_step(step);
        if caption.narrate {
            end = self.tell_action(step, caption, first_beat);
        }
        self.beats.quote(end, caption.then.as_deref(), &self.names.subjects);
        let count = self.beats.all.len();
        if count == first_beat || count == first_of_action && start != end {
            let text = match &caption.command {
                Some(command) => prose::code(&prose::clip(command)),
                None => format!("At {}.", end.time),
            };
            self.beats.say_apart([Sentence::new(end, text)]);
        }

        let beats = &mut self.beats.all;
        let last = beats.len() - 1;
        // Whatever is routine still has to be seen to happen.
        beats[last].shot.moment = end;
        beats[0].from(trace.steps[0].before);
        if let Some(command) = caption.command.as_ref().filter(|it| it.starts_with("kubectl")) {
            beats[first_of_action.min(last)].note(Note::Command(command.clone()));
        }
    }

    fn open(&mut self, start: Moment) {
        let situation = Situation::at(self.trace, start);
        let mut sentences = cast::cast(&self.names, situation.cluster(), start);
        let waits = waits::waits(&self.names, &situation, &[]);
        self.waited = texts(&waits);
        sentences.extend(foremost(waits));
        // With no Pod to show, what was left out is all that there is to tell.
        if self.has_no_pods() {
            sentences.extend(
                self.outline.notes.iter().map(|note| Sentence::new(start, prose::text(note))),
            );
        }
        self.beats.say_apart(sentences);
    }

    fn has_no_pods(&self) -> bool {
        !self.trace.changes.iter().any(|change| change.what == What::PodCreated)
    }

    /// Tells what a step does and how it leaves the cluster, and returns the moment of that.
    fn tell_action(&mut self, step: usize, caption: &Caption, first_beat: usize) -> Moment {
        let trace = self.trace;
        let start = trace.steps[step].before;
        let next = trace.steps.get(step + 1).map(|next| next.before);
        let until = next.unwrap_or(trace.end());
        let changes = trace.changes_between(start, until);

        let count = self.beats.all.len();
        changes::tell_changes(&mut self.beats, trace, &self.names, start, until);
        let end = self.beats.not_before_last(trace.after_step(step));
        if self.beats.all.len() == count && caption.command.is_some() {
            let output =
                changes.iter().find_map(|it| trace.commands[it.about.command?].output.last());
            self.beats.say(ending::no_effect(end, output.map(|(_, line)| &**line)));
        }
        for sentence in foremost(ending::outages(&self.names, &self.outages, start, end)) {
            self.beats.say(sentence);
        }
        // The opening has said it all, if nothing has happened since.
        if step > 0 || !changes.is_empty() {
            self.close(step, end, first_beat);
        }
        if next.is_none() {
            for sentence in ending::failures(trace, end) {
                self.beats.say(sentence);
            }
            for words in &self.outline.last_words {
                self.beats.quote(end, Some(words), &self.names.subjects);
            }
        }
        end
    }

    fn close(&mut self, step: usize, end: Moment, first_beat: usize) {
        let trace = self.trace;
        let is_last = step + 1 == trace.steps.len();
        let rested = trace.steps[step].rested;
        if rested.is_some_and(|at| trace.is_under_way(at)) {
            let text = "The cluster never comes to rest: this repeats until someone acts.";
            return self.beats.say_apart([Sentence::new(end, text).asserting(Assertion::Repeats)]);
        }
        let recent = self.beats.all[first_beat..].iter().rev().take(RECENT_BEATS);
        let heard =
            recent.flat_map(|beat| &beat.assertions).filter_map(|(_, assertion)| match assertion {
                Assertion::Waits(diagnosis) => Some(diagnosis),
                _ => None,
            });
        let situation = Situation::at(trace, end);
        let mut sentences = waits::waits(&self.names, &situation, &Vec::from_iter(heard));
        let waited = std::mem::replace(&mut self.waited, texts(&sentences));
        if sentences.is_empty() {
            if is_last || !waited.is_empty() || self.beats.all.len() == first_beat {
                let when = if is_last { "In the end" } else { "Now" };
                self.beats.say(ending::all_well(&self.names, situation.cluster(), end, when));
            }
            return;
        }
        if !is_last {
            sentences = with_old_waits_counted(sentences, &waited);
        }
        let mut sentences = foremost(sentences);
        if rested.is_some() {
            sentences
                .push(Sentence::new(end, "No clock will end this.").asserting(Assertion::NoClock));
        } else if is_last {
            sentences.push(Sentence::new(end, "The run stops here, at its limit of time."));
        } else {
            sentences[0] = sentences[0].clone().after(&format!("at {}", end.time));
        }
        // A short ending shares the beat of what led to it, but is never split for that.
        if rested.is_none() || !self.beats.has_room_for(&sentences) {
            self.beats.close();
        }
        for sentence in sentences {
            self.beats.say(sentence);
        }
        self.beats.close();
    }
}

fn texts(sentences: &[Sentence]) -> Vec<String> {
    sentences.iter().map(|sentence| sentence.text.clone()).collect()
}

/// Where there is much to tell, old waits must not crowd out a new one.
fn with_old_waits_counted(sentences: Vec<Sentence>, waited: &[String]) -> Vec<Sentence> {
    let now = texts(&sentences);
    let old_count = now.iter().filter(|text| waited.contains(text)).count();
    if old_count < 2 || now != waited && fits(&now.join(" ")) {
        return sentences;
    }
    let (old, mut new): (Vec<_>, Vec<_>) =
        sentences.into_iter().partition(|it| waited.contains(&it.text));
    let text = if new.is_empty() && old_count == waited.len() {
        "all that was waiting still waits.".into()
    } else {
        format!("{old_count} earlier waits go on.")
    };
    new.push(counted(old, text));
    new
}

/// Keeps the first few sentences, and counts the rest.
fn foremost(mut sentences: Vec<Sentence>) -> Vec<Sentence> {
    if sentences.len() > MOST_WAITS {
        let rest = sentences.split_off(MOST_WAITS - 1);
        let text = format!("There are {} more like these.", rest.len());
        sentences.push(counted(rest, text));
    }
    sentences
}

/// Makes one sentence that stands for several, and so claims what they claim.
fn counted(sentences: Vec<Sentence>, text: String) -> Sentence {
    let at = sentences[0].at;
    let assertions = sentences.into_iter().flat_map(|sentence| sentence.assertions).collect();
    Sentence { assertions, ..Sentence::new(at, text) }
}

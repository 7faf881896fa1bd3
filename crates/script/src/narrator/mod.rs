//! Tells any run as steps and beats: what happened, why, what then waits for what, and whether a
//! clock will end it. An author's words go around that.

mod instant;
mod nodes;
mod objects;
mod pending;
mod pods;
mod prose;
mod standing;
mod title;

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Beat, Run, Script, words};
use instant::Instant;
use model::cluster::{Cluster, Time, ZONE};
use model::phrases::plural;
use model::sim::{Change, Moment, Trace, What};
use prose::{Line, capital};
use report::Listing;
use scene::{Layout, Note, Shot};

/// What fits under the picture on a phone. Only a single sentence is ever longer.
const MOST_LETTERS: usize = 170;
/// After so many beats of one step, all but the end of the rest is summed up.
const MOST_BEATS: usize = 10;
/// The instants with news that such a step still tells at its end.
const LAST_INSTANTS: usize = 2;
/// Of one instant's sentences, so many are told.
const MOST_LINES: usize = 10;

/// What an author says of a run.
#[derive(Default)]
pub struct Outline {
    pub title: String,
    pub lead: String,
    /// What the model left out or assumed.
    pub notes: Vec<String>,
    /// One for each step of the scenario.
    pub steps: Vec<Caption>,
}

#[derive(Default)]
pub struct Caption {
    pub title: Option<String>,
    pub say: Option<String>,
    pub then: Option<String>,
    /// Whether the computed beats go between those.
    pub narrate: bool,
    /// As it is shown.
    pub command: Option<String>,
}

pub fn narrate(outline: Outline, run: Run) -> Script {
    let mut narrator = Narrator {
        run: &run,
        trace: &run.trace,
        layout: Layout::of(&run.trace),
        subjects: subjects(&run.trace),
        beats: Vec::new(),
        step: 0,
        first_open: 0,
        waited: Vec::new(),
    };
    let mut titles: Vec<String> = Vec::new();
    for (index, caption) in outline.steps.iter().enumerate().take(run.trace.steps.len()) {
        narrator.step = index;
        narrator.tell_step(caption, &outline);
        titles.push(caption.title.clone().unwrap_or_else(|| match &caption.command {
            Some(command) => title::of_command(command, &titles),
            None if index == 0 => "At the start".into(),
            None => format!("At {}", run.trace.steps[index].before.time),
        }));
    }
    let (beats, Outline { title, lead, notes, .. }) = (narrator.beats, outline);
    let (remarks, warning) = (Vec::new(), None);
    Script { title, lead, notes, warning, titles, beats, remarks, outcome: None, main: run }
}

/// Everything that an author's words can point to.
fn subjects(trace: &Trace) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    let mut earlier = &Cluster::default();
    for cluster in trace.states.iter().map(|state| &state.cluster) {
        let Cluster { nodes, pods, claims, budgets, .. } = earlier;
        for node in cluster.nodes.touched_since(nodes) {
            all.extend([&*node.name].into_iter().chain(node.labels.get(ZONE)).map(String::from));
        }
        all.extend(cluster.pods.touched_since(pods).map(|pod| pod.name.to_string()));
        all.extend(cluster.claims.touched_since(claims).map(|claim| claim.name.to_string()));
        all.extend(cluster.budgets.touched_since(budgets).map(|it| format!("budget {}", it.name)));
        earlier = cluster;
    }
    all
}

struct Narrator<'a> {
    run: &'a Run,
    trace: &'a Trace,
    layout: Layout,
    subjects: BTreeSet<String>,
    beats: Vec<Beat>,
    step: usize,
    /// Beats before this one take no more sentences.
    first_open: usize,
    /// What waited when that was last told.
    waited: Vec<String>,
}

impl Narrator<'_> {
    fn tell_step(&mut self, caption: &Caption, outline: &Outline) {
        let trace = self.trace;
        let start = trace.steps[self.step].before;
        let next = trace.steps.get(self.step + 1).map(|next| next.before);
        let until = next.unwrap_or(trace.end());
        // A later retry that fails again is no reason to run the clock on.
        let mut end = trace.after_step(self.step);
        let first_beat = self.beats.len();

        if self.step == 0 && caption.narrate {
            self.open(start, outline);
        }
        self.quote(start, &caption.say);
        let acted = self.beats.len();
        if caption.narrate {
            let from = |state| trace.changes.partition_point(|change| change.at.state <= state);
            let changes = &trace.changes[from(start.state)..from(until.state)];
            self.tell_changes(changes, start.time);
            end = self.not_before_last(end);
            if self.beats.len() == acted && caption.command.is_some() {
                let output =
                    changes.iter().find_map(|it| trace.commands[it.about.command?].output.last());
                self.say(end, &capital(&standing::no_effect(output.map(|(_, line)| &**line))));
            }
            // The opening has said it all, if nothing has happened since.
            if self.step > 0 || !changes.is_empty() {
                self.close(end, next.is_none(), first_beat);
            }
            if next.is_none() {
                standing::failures(trace).iter().for_each(|sentence| self.say(end, sentence));
            }
        }
        self.quote(end, &caption.then);
        if self.beats.len() == first_beat || self.beats.len() == acted && start != end {
            let at = || format!("At {}.", end.time);
            self.say_apart(
                end,
                &[caption.command.as_deref().map_or_else(at, |it| prose::code(&prose::clip(it)))],
            );
        }
        // Whatever is routine still has to be seen to happen.
        let last = self.beats.len() - 1;
        self.beats[last].shot.moment = end;
        self.beats[0].from(trace.steps[0].before);
        if let Some(command) = caption.command.as_ref().filter(|it| it.starts_with("kubectl")) {
            self.beats[acted.min(last)].note(Note::Command(command.clone()));
        }
        self.first_open = self.beats.len();
    }

    fn beat(&self, moment: Moment, text: String) -> Beat {
        let shot = Shot {
            moment,
            focus: words::subjects(&text),
            ..Shot::new(&self.run.trace, self.layout.clone())
        };
        let (step, run) = (self.step, self.run.clone());
        Beat {
            step,
            claim: "",
            text,
            run,
            shot,
            from: None,
            listing: Listing::Pods,
            question: None,
        }
    }

    fn not_before_last(&self, moment: Moment) -> Moment {
        self.beats
            .last()
            .map(|last| last.shot.moment)
            .filter(|last| *last > moment)
            .unwrap_or(moment)
    }

    /// Adds a sentence to the last beat if that is open and has room, and otherwise starts a beat.
    fn say(&mut self, moment: Moment, sentence: &str) {
        let moment = self.not_before_last(moment);
        let joined =
            self.beats[self.first_open..].last().map(|last| prose::join(&last.text, sentence));
        let joined = joined.filter(|text| fits(text));
        if joined.is_some() {
            self.beats.pop();
        }
        self.beats.push(self.beat(moment, joined.unwrap_or_else(|| sentence.into())));
    }

    /// Sentences that start a beat of their own.
    fn say_apart(&mut self, moment: Moment, sentences: &[String]) {
        self.first_open = self.beats.len();
        sentences.iter().for_each(|sentence| self.say(moment, sentence));
        self.first_open = self.beats.len();
    }

    fn quote(&mut self, moment: Moment, words: &Option<String>) {
        let mut pieces: Vec<String> = Vec::new();
        for sentence in prose::authored(words.as_deref().unwrap_or_default(), &self.subjects) {
            match pieces.last_mut().filter(|last| fits(&format!("{last} {sentence}"))) {
                Some(last) => *last += &format!(" {sentence}"),
                None => pieces.push(sentence),
            }
        }
        self.beats
            .extend(pieces.into_iter().map(|text| self.beat(moment, text)).collect::<Vec<_>>());
        self.first_open = self.beats.len();
    }

    fn open(&mut self, start: Moment, outline: &Outline) {
        let mut sentences = standing::cast(&self.trace.state(start).cluster);
        let waits = standing::waiting(self.trace, start, "");
        self.waited = waits.clone();
        sentences.extend(standing::foremost(waits));
        // With no Pod to show, what was left out is all that there is to tell.
        if !self.trace.changes.iter().any(|change| change.what == What::PodCreated) {
            sentences.extend(outline.notes.iter().map(|note| prose::text(note)));
        }
        self.say_apart(start, &sentences.iter().map(|it| capital(it)).collect::<Vec<_>>());
    }

    fn tell_changes(&mut self, changes: &[Change], mut told: Time) {
        let first_beat = self.beats.len();
        let instants: Vec<_> = changes.chunk_by(|a, b| a.at.time == b.at.time).collect();
        let trace = self.trace;
        let news = |index: usize| {
            Some((index, Instant::tell(trace, instants[index]))).filter(|it| !it.1.is_empty())
        };
        let mut left: Range<usize> = 0..instants.len();
        while self.beats.len() - first_beat < MOST_BEATS
            && let Some((_, lines)) = left.find_map(news)
        {
            self.tell_instant(lines, &mut told);
        }
        let mut last: Vec<_> =
            left.clone().rev().filter_map(news).take(LAST_INSTANTS + 2).collect();
        // To sum up a single instant would save nothing.
        if last.len() == LAST_INSTANTS + 2 {
            last.truncate(LAST_INSTANTS);
            let skipped = &instants[left.start..last[LAST_INSTANTS - 1].0];
            told = self.sum_up(skipped, told);
        }
        last.into_iter().rev().for_each(|(_, lines)| self.tell_instant(lines, &mut told));
    }

    /// `told` is the time of the last news.
    fn tell_instant(&mut self, mut lines: Vec<Line>, told: &mut Time) {
        if lines.len() > MOST_LINES {
            let (at, more) = (lines[lines.len() - 1].at, lines.drain(MOST_LINES - 1..).count());
            lines.push(Line {
                at,
                text: format!("there are {more} more such changes at the same time."),
            });
        }
        let time = lines[0].at.time;
        let gap = time - std::mem::replace(told, time);
        if gap.as_seconds() > 0 {
            self.first_open = self.beats.len();
            lines[0].text = format!("after {}, {}", gap.spoken(), lines[0].text);
        }
        lines.iter().for_each(|line| self.say(line.at, &capital(&line.text)));
    }

    /// Returns the time that it reaches.
    fn sum_up(&mut self, instants: &[&[Change]], since: Time) -> Time {
        let changes = || instants.iter().copied().flatten();
        let Some(end) = changes().last().map(|change| change.at) else { return since };
        let count = |what| changes().filter(|change| change.what == what).count() as u32;
        let (stopped, started) = (plural(count(What::PodGone), "Pod"), count(What::PodRunning));
        let length = (end.time - since).spoken();
        let sentence = match (count(What::PodGone), started) {
            (0, 0) => format!("It goes on like this for {length}."),
            (0, _) => format!(
                "It goes on like this for {length}, with {} started.",
                plural(started, "more Pod")
            ),
            _ => format!(
                "It goes on like this for {length}, with {stopped} stopped and {started} started."
            ),
        };
        self.say_apart(end, &[sentence]);
        end.time
    }

    fn close(&mut self, end: Moment, is_last: bool, first_beat: usize) {
        let trace = self.trace;
        let rested = trace.steps[self.step].rested;
        let ticks = |at| {
            trace
                .clocks
                .iter()
                .any(|it| it.runs_at(at) && it.deadline.is_some() && !it.wait.is_routine())
        };
        if rested.is_some_and(ticks) {
            let repeats = "The cluster never comes to rest: this repeats until someone acts.";
            return self.say_apart(end, &[repeats.into()]);
        }
        let recent = self.beats[first_beat..].iter().rev().take(3).map(|beat| &*beat.text);
        let mut sentences = standing::waiting(trace, end, &recent.collect::<String>());
        let waited = std::mem::replace(&mut self.waited, sentences.clone());
        let is_silent = self.beats.len() == first_beat;
        if sentences.is_empty() {
            if is_last || !waited.is_empty() || is_silent {
                let when = if is_last { "In the end" } else { "Now" };
                self.say(end, &format!("{when} {}", standing::all_well(&trace.state(end).cluster)));
            }
            return;
        }
        // Where there is much to tell, old waits must not crowd out a new one.
        let old = sentences.iter().filter(|it| waited.contains(it)).count();
        if !is_last && old > 1 && (sentences == waited || !fits(&sentences.join(" "))) {
            sentences.retain(|it| !waited.contains(it));
            sentences.push(match sentences.is_empty() && old == waited.len() {
                true => "all that was waiting still waits.".into(),
                false => format!("{old} earlier waits go on."),
            });
        }
        let mut sentences = standing::foremost(sentences);
        match rested {
            Some(_) => sentences.push("No clock will end this.".into()),
            None if is_last => sentences.push("The run stops here, at its limit of time.".into()),
            None => sentences[0] = format!("at {}, {}", end.time, sentences[0]),
        }
        let sentences: Vec<_> = sentences.iter().map(|it| capital(it)).collect();
        // A short ending shares the beat of what led to it, but is never split for that.
        let last = self.beats[self.first_open..].last().filter(|_| rested.is_some());
        match last.is_some_and(|last| fits(&format!("{} {}", last.text, sentences.join(" ")))) {
            true => self.say(end, &sentences.join(" ")),
            false => self.say_apart(end, &sentences),
        }
    }
}

fn fits(text: &str) -> bool {
    words::plain(text).chars().count() <= MOST_LETTERS
}

//! A story as told for one choice of settings, or a scenario file: its runs and its beats.

use std::rc::Rc;

use super::{Outcome, STEPS, Setting, Settings, Story, words};
use crate::report::Listing;
use crate::scene::{Layout, Note, Shot, Tally};
use crate::sim::{Moment, Scenario, Trace, simulate};

#[derive(Clone)]
pub struct Run {
    pub scenario: Rc<Scenario>,
    pub trace: Rc<Trace>,
}

impl Run {
    pub fn of(scenario: Scenario) -> Self {
        Self { trace: Rc::new(simulate(&scenario)), scenario: Rc::new(scenario) }
    }
}

/// One or two sentences, and one change in the picture.
pub struct Beat {
    /// From 0.
    pub step: usize,
    /// Names what the words assert. The tests hold each claim to the trace.
    pub claim: &'static str,
    pub text: String,
    pub run: Run,
    pub shot: Shot,
    /// Where its motion starts, if not where the last beat ended.
    pub from: Option<Moment>,
    pub listing: Listing,
    /// Asked before the beat plays.
    pub question: Option<Question>,
}

pub struct Question {
    pub prompt: String,
    /// Each with why it is wrong, when it is.
    pub choices: &'static [(&'static str, &'static str)],
    pub answer: usize,
}

impl Beat {
    pub fn note(&mut self, note: Note) -> &mut Self {
        self.shot.note = note;
        self
    }

    pub fn from(&mut self, moment: Moment) -> &mut Self {
        self.from = Some(moment);
        self
    }

    /// Asks nothing if the trace fits none of the choices.
    pub fn ask(
        &mut self,
        prompt: &str,
        choices: &'static [(&'static str, &'static str)],
        answer: Option<usize>,
    ) -> &mut Self {
        self.question = answer.map(|answer| Question { prompt: prompt.into(), choices, answer });
        self
    }
}

/// What a setting did that its value does not show, such as being capped or having no effect.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    /// The setting's name.
    pub setting: &'static str,
    /// One plain sentence, to show beside the setting.
    pub text: String,
}

pub struct Script {
    pub title: String,
    /// The line under the title.
    pub lead: String,
    /// What the model left out of a scenario file, or assumed.
    pub notes: Vec<String>,
    /// Why a scenario file should not be trusted, though it plays.
    pub warning: Option<String>,
    /// Each step's title, which is as true of this run as its beats are.
    pub titles: Vec<String>,
    pub beats: Vec<Beat>,
    pub remarks: Vec<Remark>,
    pub main: Run,
    /// A scenario file has none, as it is about no one Pod.
    pub outcome: Option<Outcome>,
}

impl Script {
    pub fn new(story: &Story, settings: &Settings) -> Self {
        let main = Run::of((story.scenario)(settings));
        let mut writer = Writer {
            main: main.clone(),
            layout: Layout::default(),
            listing: Listing::Pods,
            run: main.clone(),
            caption: "",
            step: 0,
            titles: story.steps.each_ref().map(|step| step.title),
            beats: Vec::new(),
            remarks: Vec::new(),
            tallies: Vec::new(),
        };
        (story.write)(&mut writer, settings);
        let Writer { titles, beats, remarks, .. } = writer;
        let (title, lead, notes) = (story.title.into(), story.question.into(), Vec::new());
        let (titles, outcome) = (titles.map(String::from).into(), (story.outcome)(&main.trace));
        Self {
            title,
            lead,
            notes,
            warning: None,
            titles,
            beats,
            remarks,
            outcome: Some(outcome),
            main,
        }
    }

    /// The beats of one step.
    pub fn step(&self, step: usize) -> std::ops::Range<usize> {
        let start = |step| self.beats.partition_point(|beat| beat.step < step);
        start(step)..start(step + 1)
    }

    /// Which of its step's runs a beat shows: from 0, in the order in which they first appear.
    pub fn run_of(&self, beat: usize) -> usize {
        let first_showing = |index: usize| {
            let Beat { step, run, .. } = &self.beats[index];
            self.step(*step).find(|other| Rc::ptr_eq(&self.beats[*other].run.trace, &run.trace))
        };
        let own = first_showing(beat).unwrap_or(beat);
        let earlier = self.step(self.beats[beat].step).start..own;
        earlier.filter(|index| first_showing(*index) == Some(*index)).count()
    }
}

/// Takes down beats. The run, the layout and the listing hold until they are changed.
pub(super) struct Writer {
    pub main: Run,
    pub listing: Listing,
    layout: Layout,
    run: Run,
    caption: &'static str,
    step: usize,
    titles: [&'static str; STEPS],
    beats: Vec<Beat>,
    remarks: Vec<Remark>,
    tallies: Vec<Tally>,
}

impl Writer {
    /// Writes the steps in turn. Each starts on the main run, and is given its trace.
    pub fn steps<T>(&mut self, facts: &T, steps: [fn(&mut Self, &Trace, &T); STEPS]) {
        for step in steps {
            step(self, &self.main.trace.clone(), facts);
            self.step += 1;
            self.tallies.clear();
            self.show_main();
        }
    }

    /// Adds to the tally of what this step has tried, and shows that under the last beat.
    pub fn tally(&mut self, tally: Tally) -> &mut Beat {
        self.tallies.push(tally);
        let last = self.beats.len() - 1;
        self.beats[last].note(Note::Tallies(self.tallies.clone()))
    }

    pub fn show_main(&mut self) {
        self.show(&self.main.clone(), "");
    }

    pub fn show(&mut self, run: &Run, caption: &'static str) {
        (self.run, self.caption) = (run.clone(), caption);
    }

    pub fn layout(&mut self, layout: Layout) {
        self.layout = layout;
    }

    /// Replaces the step's usual title, where this run makes that untrue.
    pub fn title(&mut self, title: &'static str) {
        self.titles[self.step] = title;
    }

    pub fn remark(&mut self, setting: Setting, text: &str) {
        self.remarks.push(Remark { setting: setting.name, text: text.into() });
    }

    /// Whether a beat at this moment would turn back the time that this run last showed.
    pub fn is_earlier(&self, moment: Moment) -> bool {
        self.last_shown().is_some_and(|last| moment.time < last.time)
    }

    fn last_shown(&self) -> Option<Moment> {
        let last = self.beats.iter().rfind(|beat| Rc::ptr_eq(&beat.run.trace, &self.run.trace));
        last.map(|beat| beat.shot.moment)
    }

    /// Adds a beat. `claim` names what the words assert, for the tests to check.
    pub fn say(&mut self, claim: &'static str, moment: Moment, text: &str) -> &mut Beat {
        let layout = self.layout.clone();
        // Nothing changes after a run's end, so there is no need to go back to it.
        let is_past_end = moment == self.run.trace.end() && self.is_earlier(moment);
        let moment = self.last_shown().filter(|_| is_past_end).unwrap_or(moment);
        let rewinds = self.caption.is_empty() && self.is_earlier(moment);
        let caption = if rewinds { "Rewind" } else { self.caption };
        let focus = words::subjects(text);
        self.beats.push_mut(Beat {
            step: self.step,
            claim,
            text: text.into(),
            run: self.run.clone(),
            shot: Shot { moment, caption, focus, ..Shot::new(&self.run.trace, layout) },
            from: None,
            listing: self.listing,
            question: None,
        })
    }
}

//! Takes down a story's beats as its steps say them.

use std::rc::Rc;

use model::sim::{Moment, Trace};
use report::Listing;
use scene::{Layout, Note, Shot, Tally};
use script::{Beat, Remark, Run, Script, words};

use crate::{STEPS, Setting, Settings, Story};

impl Story {
    pub fn script(&self, settings: &Settings) -> Script {
        let main = Run::of((self.scenario)(settings));
        let mut writer = Writer {
            main: main.clone(),
            layout: Layout::default(),
            listing: Listing::Pods,
            run: main.clone(),
            caption: "",
            step: 0,
            titles: self.steps.each_ref().map(|step| step.title),
            beats: Vec::new(),
            remarks: Vec::new(),
            tallies: Vec::new(),
        };
        (self.write)(&mut writer, settings);
        let Writer { titles, beats, remarks, .. } = writer;
        let (title, lead, notes) = (self.title.into(), self.question.into(), Vec::new());
        let (titles, outcome) = (titles.map(String::from).into(), (self.outcome)(&main.trace));
        Script {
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
            assertions: Vec::new(),
            text: text.into(),
            run: self.run.clone(),
            shot: Shot { moment, caption, focus, ..Shot::new(&self.run.trace, layout) },
            from: None,
            listing: self.listing,
            question: None,
        })
    }
}

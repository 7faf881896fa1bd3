//! Takes down a story's beats as its steps say them.

use std::rc::Rc;

use model::sim::{Moment, Scenario, Trace};
use report::Listing;
use scene::{Layout, Note, Shot, Tally};
use script::{Beat, QuestionChoice, Remark, Run, Script, words};

use crate::{Setting, Settings, Story};

impl Story {
    pub fn script(&self, settings: &Settings) -> Script {
        let main = Run::of((self.scenario)(settings));
        let mut writer = Writer::new(self, &main);
        (self.narrate)(&mut writer, settings);
        Script {
            title: self.title.into(),
            lead: self.question.into(),
            notes: Vec::new(),
            warning: None,
            titles: writer.titles,
            beats: writer.beats,
            remarks: writer.remarks,
            outcome: Some((self.outcome)(&main.trace)),
            main,
        }
    }
}

/// This narrates one step, given the main run's trace and whatever the story's steps share.
type NarrateStep<Shared> = fn(&mut Writer, &Trace, &Shared);

/// This says which of a question's choices is right.
#[derive(Clone, Copy)]
pub enum Answer {
    First,
    Second,
    Third,
}

/// The layout and the listing hold until they are changed, and the run until the step ends.
pub struct Writer {
    pub main: Run,
    pub layout: Layout,
    pub listing: Listing,
    run: Run,
    caption: &'static str,
    step: usize,
    titles: Vec<String>,
    beats: Vec<Beat>,
    remarks: Vec<Remark>,
    tallies: Vec<Tally>,
}

impl Writer {
    fn new(story: &Story, main: &Run) -> Self {
        Self {
            main: main.clone(),
            layout: Layout::default(),
            listing: Listing::Pods,
            run: main.clone(),
            caption: "",
            step: 0,
            titles: story.steps.iter().map(|step| step.title.into()).collect(),
            beats: Vec::new(),
            remarks: Vec::new(),
            tallies: Vec::new(),
        }
    }

    /// Narrates the steps in turn, which must be in the order of `Story::steps`.
    pub fn steps<Shared, const COUNT: usize>(
        &mut self,
        shared: &Shared,
        steps: [NarrateStep<Shared>; COUNT],
    ) {
        let trace = self.main.trace.clone();
        for narrate in steps {
            narrate(self, &trace, shared);
            self.step += 1;
            self.tallies.clear();
            self.show_main();
        }
    }

    pub fn show(&mut self, run: &Run, caption: &'static str) {
        self.run = run.clone();
        self.caption = caption;
    }

    pub fn show_main(&mut self) {
        self.run = self.main.clone();
        self.caption = "";
    }

    /// Simulates a scenario, turns to that run, and returns its trace.
    pub fn show_side_run(&mut self, scenario: Scenario, caption: &'static str) -> Rc<Trace> {
        let run = Run::of(scenario);
        self.show(&run, caption);
        run.trace
    }

    /// Replaces the step's usual title, where this run makes that untrue.
    pub fn title(&mut self, title: &str) {
        self.titles[self.step] = title.into();
    }

    pub fn remark(&mut self, setting: Setting, text: &str) {
        self.remarks.push(Remark { setting: setting.name, text: text.into() });
    }

    /// Adds a beat. `claim` names what the words assert, for the tests to check.
    pub fn say(&mut self, claim: &'static str, mut moment: Moment, text: &str) -> &mut Beat {
        let mut caption = self.caption;
        if let Some(shown) = self.last_shown()
            && moment.time < shown.time
        {
            if moment == self.run.trace.end() {
                // Nothing changes after a run's end, so there is no need to go back to it.
                moment = shown;
            } else if caption.is_empty() {
                caption = "Rewind";
            }
        }
        let shot = Shot {
            moment,
            caption,
            focus: words::subjects(text),
            ..Shot::new(&self.run.trace, self.layout.clone())
        };
        self.beats.push_mut(Beat {
            step: self.step,
            claim,
            assertions: Vec::new(),
            text: text.into(),
            run: self.run.clone(),
            shot,
            from: None,
            listing: self.listing,
            question: None,
        })
    }

    /// Puts a question before the beat that was said last.
    pub fn ask(&mut self, prompt: &str, choices: &'static [QuestionChoice], answer: Answer) {
        self.last_beat().ask(prompt, choices, Some(answer as usize));
    }

    /// Adds to the tally of what this step has tried, and shows that under the last beat.
    pub fn tally(&mut self, tally: Tally) {
        self.tallies.push(tally);
        let note = Note::Tallies(self.tallies.clone());
        self.last_beat().note(note);
    }

    pub fn last_beat(&mut self) -> &mut Beat {
        self.beats.last_mut().expect("a story says a beat before it adds to one")
    }

    /// Returns whether a beat at this moment would turn back the time that this run last showed.
    pub fn is_earlier(&self, moment: Moment) -> bool {
        self.last_shown().is_some_and(|shown| moment.time < shown.time)
    }

    fn last_shown(&self) -> Option<Moment> {
        let beat = self.beats.iter().rfind(|beat| Rc::ptr_eq(&beat.run.trace, &self.run.trace))?;
        Some(beat.shot.moment)
    }
}

//! Moving through the story, and stopping at its questions.

use std::ops::RangeInclusive;
use std::rc::Rc;

use stories::Settings;

use super::{Asking, Input, Mode, NOTCHES, Player, time_beats};

impl Player {
    pub(super) fn steer_story(&mut self, input: Input) {
        let (first, last) = self.beats().into_inner();
        match input {
            Input::Play => self.play(),
            Input::Pause => self.pause(),
            Input::Next => self.next(),
            Input::Previous => self.jump(self.beat.saturating_sub(1)),
            Input::NextStep if self.step() == *self.options.steps.end() => self.jump(last),
            Input::NextStep => {
                let was_playing = self.was_playing();
                self.jump(self.start_of(self.step() + 1));
                self.ask_if_due(was_playing);
            }
            Input::PreviousStep => self.jump(self.start_of(self.step().saturating_sub(1))),
            Input::Restart => {
                self.asked.clear();
                self.jump(first);
            }
            Input::GoTo(step) => self.jump(self.start_of(step)),
            Input::PlayFrom(step) => self.begin(self.start_of(step), true),
            Input::Scrub(notch) => self.scrub(notch),
            Input::Tick(ms) if self.is_moving() => self.tick(ms),
            Input::Configure(options) => {
                self.options = options.within(&self.script);
                if !self.beats().contains(&self.beat) {
                    self.jump(self.start_of(self.step()));
                }
            }
            Input::Answer(choice) => {
                let valid = self.question().is_some_and(|question| choice < question.choices.len());
                if let Some(asking) = self.asking.as_mut().filter(|_| valid) {
                    asking.chosen.get_or_insert(choice);
                    self.asked.push(self.beat);
                }
            }
            Input::Questions(on) => {
                self.questions = on;
                if !on && self.asking.is_some() {
                    self.next();
                }
            }
            Input::Return => self.park(self.beat),
            _ => {}
        }
    }

    /// Those of the steps that the page offers.
    fn beats(&self) -> RangeInclusive<usize> {
        let steps = &self.options.steps;
        self.script.step(*steps.start()).start..=self.script.step(*steps.end()).end - 1
    }

    fn start_of(&self, step: usize) -> usize {
        let steps = &self.options.steps;
        self.script.step(step.clamp(*steps.start(), *steps.end())).start
    }

    /// Every change of beat passes through here, so that none can drop the reader's moves.
    fn go(&mut self, beat: usize, mode: Mode) {
        self.leave_sandbox();
        let beats = self.beats();
        let beat = beat.clamp(*beats.start(), *beats.end());
        if beat != self.beat {
            self.listing = None;
        }
        (self.beat, self.elapsed_ms, self.mode, self.asking) = (beat, 0, mode, None);
    }

    /// A still shows the end of its beat's motion, which is what the words describe.
    pub(super) fn park(&mut self, beat: usize) {
        self.go(beat, Mode::Parked);
        self.elapsed_ms = self.motion_ms();
    }

    /// Where a question is put, a link puts it again.
    pub(super) fn pause_at(&mut self, ms: i32) {
        (self.elapsed_ms, self.mode) = (ms.min(self.length_ms(self.beat) - 1), Mode::Paused);
        if ms == 0 {
            self.ask_if_due(false);
        }
    }

    /// Goes on playing if it was.
    fn jump(&mut self, beat: usize) {
        if self.mode == Mode::Playing { self.go(beat, Mode::Playing) } else { self.park(beat) }
    }

    /// Starts a beat that the reader has come to in the story's order.
    fn begin(&mut self, beat: usize, playing: bool) {
        self.go(beat, Mode::Paused);
        self.ask_if_due(playing);
        if self.asking.is_none() {
            self.run(playing);
        }
    }

    /// Lets the beat's motion run from where it is, past any question.
    fn run(&mut self, playing: bool) {
        if self.asking.take().is_some() {
            self.asked.push(self.beat);
        }
        if playing {
            self.mode = Mode::Playing;
        } else if self.options.reduced_motion {
            self.park(self.beat);
        } else {
            self.mode = Mode::Stepping;
        }
    }

    fn was_playing(&self) -> bool {
        self.asking.map_or(self.mode == Mode::Playing, |asking| asking.was_playing)
    }

    fn play(&mut self) {
        match self.mode {
            Mode::Ended => {
                self.asked.clear();
                self.begin(0, true);
            }
            Mode::Parked => self.go(self.beat, Mode::Playing),
            _ => self.run(true),
        }
    }

    fn pause(&mut self) {
        if let Some(asking) = &mut self.asking {
            asking.was_playing = false;
        } else if self.mode == Mode::Playing {
            self.mode = Mode::Paused;
        }
    }

    fn next(&mut self) {
        if self.asking.is_some() {
            self.run(self.was_playing());
        } else if self.beat < *self.beats().end() {
            self.begin(self.beat + 1, self.was_playing());
        } else if self.options.looping {
            self.begin(0, self.was_playing());
        } else {
            self.finish();
        }
    }

    fn finish(&mut self) {
        (self.elapsed_ms, self.mode) = (self.length_ms(self.beat), Mode::Ended);
    }

    fn tick(&mut self, ms: i32) {
        self.elapsed_ms += ms;
        if self.mode == Mode::Stepping && self.elapsed_ms >= self.motion_ms() {
            (self.elapsed_ms, self.mode) = (self.motion_ms(), Mode::Paused);
        } else if self.elapsed_ms >= self.length_ms(self.beat) {
            self.next();
        }
    }

    /// A question stands at the start of its beat, and so over the picture of the beat before.
    fn ask_if_due(&mut self, was_playing: bool) {
        let welcome = self.questions && !self.options.unattended && !self.options.looping;
        if welcome && self.current().question.is_some() && !self.asked.contains(&self.beat) {
            (self.elapsed_ms, self.mode) = (0, Mode::Paused);
            self.asking = Some(Asking { chosen: None, was_playing });
        }
    }

    fn scrub(&mut self, notch: i32) {
        let step = self.script.beats[self.start_of((notch.max(0) / NOTCHES) as usize)].step;
        let beats = self.script.step(step);
        let all: i32 = beats.clone().map(|beat| self.length_ms(beat)).sum();
        let within = (notch - step as i32 * NOTCHES).clamp(0, NOTCHES);
        // Rounded up, so that the scrubber reads back the notch that it was given.
        let mut ms = ((within * all + NOTCHES - 1) / NOTCHES).min(all - 1);
        let mut beat = beats.start;
        while ms >= self.length_ms(beat) {
            ms -= self.length_ms(beat);
            beat += 1;
        }
        self.go(beat, if self.is_playing() { Mode::Playing } else { Mode::Paused });
        self.elapsed_ms = ms;
    }

    /// Runs the story again, and parks on a beat of a step, or on the last that the step now has.
    pub(super) fn retell(&mut self, settings: Settings, step: usize, beat: usize) {
        if let Some(story) = self.story.filter(|_| settings != self.settings) {
            self.script = Rc::new(story.script(&settings));
            self.timings = time_beats(&self.script);
            self.settings = settings;
            self.asked.clear();
        }
        let beats = self.script.step(step);
        self.park((beats.start + beat).min(beats.end - 1));
    }

    /// Keeps the reader's place, and makes their moves again.
    pub(super) fn change_settings(&mut self, settings: Settings) {
        let (before, mode, asking) = (self.link(), self.mode, self.asking);
        let sandbox = self.sandbox.take();
        self.retell(settings, before.step, before.beat);
        if let Some(sandbox) = sandbox {
            self.replay(sandbox, before);
        } else if let Some(asking) = asking {
            self.ask_if_due(asking.was_playing);
        } else if mode == Mode::Playing {
            self.mode = mode;
        }
    }
}

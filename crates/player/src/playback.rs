//! Moving through the story, and stopping at its questions.

use std::rc::Rc;

use scene::Handle;
use stories::{Effect, Settings};

use super::{Asking, Input, Mode, NOTCHES, Options, Player, time_beats};

impl Player {
    pub(super) fn apply_to_story(&mut self, input: Input) {
        match input {
            Input::Play => self.play(),
            Input::Pause => self.pause(),
            Input::Next => self.next(),
            Input::Previous => self.jump(self.beat.saturating_sub(1)),
            Input::NextStep => self.next_step(),
            Input::PreviousStep => self.jump(self.start_of(self.step().saturating_sub(1))),
            Input::Restart => {
                self.asked.clear();
                self.jump(self.first_beat());
            }
            Input::GoTo(step) => self.jump(self.start_of(step)),
            Input::PlayFrom(step) => self.begin(self.start_of(step), true),
            Input::Scrub(notch) => self.scrub(notch),
            Input::Tick(ms) if self.is_moving() => self.tick(ms),
            Input::Configure(options) => self.configure(options),
            Input::Press(handle) => self.press(handle),
            Input::Answer(choice) => self.answer(choice),
            Input::Questions(are_on) => {
                self.questions = are_on;
                if !are_on && self.asking.is_some() {
                    self.next();
                }
            }
            Input::Return => self.park(self.beat),
            _ => {}
        }
    }

    /// Returns the first beat of the steps that the page offers.
    fn first_beat(&self) -> usize {
        self.script.step(*self.options.steps.start()).start
    }

    /// Returns the last beat of the steps that the page offers.
    fn last_beat(&self) -> usize {
        self.script.step(*self.options.steps.end()).end - 1
    }

    /// Returns the first beat of the offered step that is nearest to this one.
    fn start_of(&self, step: usize) -> usize {
        self.script.step(self.options.nearest_step(step)).start
    }

    fn configure(&mut self, options: Options) {
        self.options = options.cut_to(&self.script);
        if self.beat < self.first_beat() || self.beat > self.last_beat() {
            self.jump(self.start_of(self.step()));
        }
    }

    /// The story pauses after what the reader has done, so that they can look, or try another.
    fn press(&mut self, handle: Handle) {
        let script = self.script.clone();
        let mut effects = script.beats[self.beat].effects.iter();
        let Some((_, effect)) = effects.find(|(offered, _)| *offered == handle) else { return };
        match effect {
            Effect::Play(claims) => {
                let mut beats = script.step(self.step());
                if let Some(beat) = beats.find(|beat| claims.contains(&script.beats[*beat].claim)) {
                    self.asked.push(beat);
                    self.begin(beat, false);
                    // The motion would first fade from the beat before, which may not be on screen.
                    self.elapsed_ms = self.elapsed_ms.max(self.timings[beat].motion.cut_ms());
                }
            }
            Effect::Set(changes) => {
                let mut settings = self.settings.clone();
                for (name, value) in changes {
                    settings.set(name, value).expect("a story offers only values that it takes");
                }
                self.pause();
                self.change_settings(settings);
            }
        }
    }

    fn answer(&mut self, choice: usize) {
        let is_valid = self.question().is_some_and(|question| choice < question.choices.len());
        if is_valid && let Some(asking) = &mut self.asking {
            // Only the first answer counts.
            asking.chosen.get_or_insert(choice);
            self.asked.push(self.beat);
        }
    }

    /// Every change of beat passes through here, so that none can drop the reader's moves.
    fn go(&mut self, beat: usize, mode: Mode) {
        self.leave_sandbox();
        let beat = beat.clamp(self.first_beat(), self.last_beat());
        if beat != self.beat {
            self.chosen_listing = None;
        }
        self.beat = beat;
        self.elapsed_ms = 0;
        self.mode = mode;
        self.asking = None;
    }

    /// A still shows the end of its beat's motion, which is what the words describe.
    pub(super) fn park(&mut self, beat: usize) {
        self.go(beat, Mode::Parked);
        self.elapsed_ms = self.motion_ms();
    }

    /// A link that was made at a question has `ms=0`, so the question is asked again there.
    pub(super) fn pause_at(&mut self, ms: i32) {
        self.elapsed_ms = ms.min(self.length_ms(self.beat) - 1);
        self.mode = Mode::Paused;
        if ms == 0 {
            self.ask_if_due(false);
        }
    }

    /// The player goes on playing if it was playing.
    fn jump(&mut self, beat: usize) {
        if self.mode == Mode::Playing {
            self.go(beat, Mode::Playing);
        } else {
            self.park(beat);
        }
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
        match self.asking {
            Some(asking) => asking.was_playing,
            None => self.mode == Mode::Playing,
        }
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
        } else if self.beat < self.last_beat() {
            self.begin(self.beat + 1, self.was_playing());
        } else if self.options.looping {
            self.begin(0, self.was_playing());
        } else {
            self.finish();
        }
    }

    fn next_step(&mut self) {
        if self.step() == *self.options.steps.end() {
            self.jump(self.last_beat());
            return;
        }
        let was_playing = self.was_playing();
        self.jump(self.start_of(self.step() + 1));
        self.ask_if_due(was_playing);
    }

    fn finish(&mut self) {
        self.elapsed_ms = self.length_ms(self.beat);
        self.mode = Mode::Ended;
    }

    pub(super) fn skip_to_end(&mut self) {
        self.park(self.last_beat());
        self.finish();
    }

    fn tick(&mut self, ms: i32) {
        self.elapsed_ms += ms;
        if self.mode == Mode::Stepping && self.elapsed_ms >= self.motion_ms() {
            self.elapsed_ms = self.motion_ms();
            self.mode = Mode::Paused;
        } else if self.elapsed_ms >= self.length_ms(self.beat) {
            self.next();
        }
    }

    /// A question stands over the picture of the beat before, or over the start of its own run.
    fn ask_if_due(&mut self, was_playing: bool) {
        let may_ask = self.questions && !self.options.unattended && !self.options.looping;
        if may_ask && self.current().question.is_some() && !self.asked.contains(&self.beat) {
            self.elapsed_ms = 0;
            self.mode = Mode::Paused;
            self.asking = Some(Asking { chosen: None, was_playing });
        }
    }

    fn scrub(&mut self, notch: i32) {
        let step = self.options.nearest_step((notch.max(0) / NOTCHES) as usize);
        let beats = self.script.step(step);
        let step_ms = self.total_ms(beats.clone());
        let notches_into_step = (notch - step as i32 * NOTCHES).clamp(0, NOTCHES);
        // The time is rounded up, so that the scrubber reads back the notch that it was given.
        let rounded_up = (notches_into_step * step_ms + NOTCHES - 1) / NOTCHES;
        let mut ms = rounded_up.min(step_ms - 1);
        let mut beat = beats.start;
        while ms >= self.length_ms(beat) {
            ms -= self.length_ms(beat);
            beat += 1;
        }
        let mode = if self.is_playing() { Mode::Playing } else { Mode::Paused };
        self.go(beat, mode);
        self.elapsed_ms = ms;
    }

    /// Runs the story again, and parks on a beat of a step, or on the last that the step now has.
    pub(super) fn simulate_again(&mut self, settings: Settings, step: usize, beat: usize) {
        if let Some(story) = self.story
            && settings != self.settings
        {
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
        let before = self.link();
        let mode = self.mode;
        let asking = self.asking;
        let sandbox = self.sandbox.take();
        self.simulate_again(settings, before.step, before.beat);
        if let Some(sandbox) = sandbox {
            self.replay(sandbox, before);
        } else if let Some(asking) = asking {
            self.ask_if_due(asking.was_playing);
        } else if mode == Mode::Playing {
            self.mode = mode;
        }
    }
}

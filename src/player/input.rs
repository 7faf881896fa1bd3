//! What a reader or the page can do to the player, and what each does.

use std::rc::Rc;

use super::*;
use crate::cluster::Time;
use crate::report::Object;

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Play,
    Pause,
    Toggle,
    Next,
    Previous,
    NextStep,
    PreviousStep,
    Restart,
    /// Steps count from 0.
    GoTo(usize),
    PlayFrom(usize),
    /// To a notch in the story, or to a second after taking over.
    Scrub(i32),
    CycleSpeed,
    /// Milliseconds have passed.
    Tick(i32),
    List(Listing),
    Configure(Options),
    Settings(Settings),
    Answer(usize),
    Questions(bool),
    TakeOver,
    Challenge(usize),
    Select(Option<Object>),
    Act(Move),
    Undo,
    Return,
}

impl Input {
    /// By `KeyboardEvent.key`.
    pub fn for_key(key: &str, shift: bool) -> Option<Self> {
        Some(match key {
            " " | "k" => Self::Toggle,
            "ArrowRight" if shift => Self::NextStep,
            "ArrowLeft" if shift => Self::PreviousStep,
            "ArrowRight" => Self::Next,
            "ArrowLeft" => Self::Previous,
            "Home" | "r" => Self::Restart,
            "End" => Self::GoTo(STEPS - 1),
            "s" => Self::CycleSpeed,
            "t" => Self::TakeOver,
            _ => Self::GoTo(parse_step(key).ok()?),
        })
    }
}

impl Player {
    pub fn apply(&mut self, input: Input) {
        let input = match input {
            Input::Toggle if self.is_playing() => Input::Pause,
            Input::Toggle => Input::Play,
            Input::Tick(ms) => Input::Tick(ms * self.speed / 100),
            other => other,
        };
        if !self.steer_sandbox(&input) {
            self.steer_story(input);
        }
    }

    /// False for an input that means the same with or without a sandbox.
    fn steer_sandbox(&mut self, input: &Input) -> bool {
        let Some(sandbox) = &mut self.sandbox else { return false };
        match input {
            Input::Play => sandbox.run(),
            Input::Pause => sandbox.pause(),
            Input::Next => sandbox.skip(),
            Input::Previous => sandbox.skip_back(),
            Input::Restart => sandbox.seek(Time::ZERO),
            Input::Scrub(seconds) => sandbox.seek(Time::seconds(*seconds)),
            Input::Tick(ms) => sandbox.tick(*ms),
            Input::Select(object) => sandbox.selected = object.clone(),
            Input::Act(action) => sandbox.act(action.clone()),
            Input::Undo => sandbox.undo(),
            Input::TakeOver => {}
            _ => return false,
        }
        if self.options.reduced_motion {
            sandbox.finish_motion();
        }
        true
    }

    fn steer_story(&mut self, input: Input) {
        let (first, last) = self.beats().into_inner();
        match input {
            Input::Play => self.play(),
            Input::Pause if self.mode == Mode::Playing => self.mode = Mode::Paused,
            Input::Next if self.beat == last => self.finish(),
            Input::Next if self.is_playing() => self.go(self.beat + 1, Mode::Playing),
            Input::Next if self.options.reduced_motion => self.park(self.beat + 1),
            Input::Next => self.go(self.beat + 1, Mode::Stepping),
            Input::Previous => self.jump(self.beat.saturating_sub(1)),
            Input::NextStep => self.apply(Input::GoTo(self.step() + 1)),
            Input::PreviousStep => self.apply(Input::GoTo(self.step().saturating_sub(1))),
            Input::Restart => self.jump(first),
            Input::GoTo(step) => self.jump(self.start_of(step)),
            Input::PlayFrom(step) => self.go(self.start_of(step), Mode::Playing),
            Input::Scrub(notch) => self.scrub(notch),
            Input::CycleSpeed => {
                let index = SPEEDS.iter().position(|speed| *speed == self.speed).unwrap_or(0);
                self.speed = SPEEDS[(index + 1) % SPEEDS.len()];
            }
            Input::Tick(ms) if self.is_moving() => self.tick(ms),
            Input::List(listing) => self.listing = Some(listing),
            Input::Configure(options) => {
                self.options = options;
                if !self.beats().contains(&self.beat) {
                    self.apply(Input::GoTo(self.step()));
                }
            }
            Input::Settings(settings) => self.retell(settings),
            Input::Answer(choice) => {
                let valid = self.question().is_some_and(|question| choice < question.choices.len());
                if let Some(asking) = self.asking.as_mut().filter(|_| valid) {
                    asking.chosen.get_or_insert(choice);
                }
            }
            Input::Questions(on) => {
                self.questions = on;
                if !on && self.asking.is_some() {
                    self.play();
                }
            }
            Input::TakeOver => {
                self.leave(Sandbox::start(self.story, self.current(), self.moment().time, None))
            }
            Input::Challenge(goal) => self.leave(Sandbox::start(
                self.story,
                &self.script.beats[0],
                Time::ZERO,
                Some(goal),
            )),
            Input::Return => self.park(self.beat),
            _ => {}
        }
    }

    fn start_of(&self, step: usize) -> usize {
        let steps = &self.options.steps;
        self.script.step(step.clamp(*steps.start(), *steps.end())).start
    }

    /// Goes on playing if it was.
    fn jump(&mut self, beat: usize) {
        if self.mode == Mode::Playing { self.go(beat, Mode::Playing) } else { self.park(beat) }
    }

    fn play(&mut self) {
        match self.mode {
            _ if self.asking.is_some() => self.go(self.beat + 1, Mode::Playing),
            Mode::Ended => self.go(0, Mode::Playing),
            Mode::Parked => self.go(self.beat, Mode::Playing),
            _ => self.mode = Mode::Playing,
        }
    }

    fn finish(&mut self) {
        (self.elapsed_ms, self.mode) = (self.length_ms(self.beat), Mode::Ended);
    }

    fn tick(&mut self, ms: i32) {
        self.elapsed_ms += ms;
        let (moved, length) = (self.motions[self.beat].length_ms(), self.length_ms(self.beat));
        if self.mode == Mode::Stepping && self.elapsed_ms >= moved {
            (self.elapsed_ms, self.mode) = (moved, Mode::Paused);
        } else if self.elapsed_ms >= length {
            let next = self.beat + 1;
            match self.beats().contains(&next) {
                true if self.should_ask(next) => {
                    self.asked.push(next);
                    (self.elapsed_ms, self.mode) = (length - 1, Mode::Paused);
                    self.asking = Some(Asking { chosen: None });
                }
                true => self.go(next, Mode::Playing),
                false if self.options.looping => self.go(0, Mode::Playing),
                false => self.finish(),
            }
        }
    }

    fn should_ask(&self, beat: usize) -> bool {
        let welcome = self.questions && !self.options.unattended && !self.options.looping;
        welcome && !self.asked.contains(&beat) && self.script.beats[beat].question.is_some()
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

    /// Runs the story again, and keeps the reader on the same beat of the same step. Their moves
    /// are made again, unless one of them can't be.
    fn retell(&mut self, settings: Settings) {
        let Link { step, beat, takeover, .. } = self.link();
        self.script = Rc::new(Script::new(self.story, &settings));
        self.settings = settings;
        self.time_beats();
        self.asked.clear();
        let (beats, playing) = (self.script.step(step), self.mode == Mode::Playing);
        self.park((beats.start + beat).min(beats.end - 1));
        if playing {
            self.mode = Mode::Playing;
        }
        self.sandbox = takeover.and_then(|takeover| self.resume(&takeover).ok());
    }

    fn leave(&mut self, sandbox: Sandbox) {
        self.park(self.beat);
        self.sandbox = Some(sandbox);
    }
}

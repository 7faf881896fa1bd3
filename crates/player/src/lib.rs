//! The player as a pure state machine: `Player::apply` takes an input, and nothing else changes it.

mod completion;
mod input;
mod link;
mod moves;
mod playback;
mod prompt;
mod query;
mod replay;
mod sandbox;
mod takeover;

use std::ops::RangeInclusive;
use std::rc::Rc;

pub use completion::{complete, completions};
pub use input::Input;
pub use link::{Link, Source, parse_step, parse_step_among};
use model::sim::Moment;
pub use moves::{Move, TimedMove, Verb};
pub use prompt::Exchange;
pub use query::Query;
pub use replay::Refusal;
use report::Listing;
pub use sandbox::Sandbox;
use scene::{Motion, Scene, Size};
use stories::{Beat, Outcome, Question, Run, Script, Settings, Story, words};
pub use takeover::Notice;

/// 200 words a minute.
const MS_PER_WORD: i32 = 300;
/// Time to look at the picture, on top of the reading.
const LOOK_MS: i32 = 900;
/// In percent.
const SPEEDS: [i32; 4] = [100, 150, 200, 50];
/// The scrubber's range for each step, so that all steps are as wide.
pub const NOTCHES: i32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    /// Paused on a beat whose motion the reader has not seen, so Play starts it afresh.
    Parked,
    Paused,
    /// Playing one beat's motion, to pause at its end.
    Stepping,
    Playing,
    Ended,
}

/// How often the player needs to be told that time has passed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    /// Never: nothing at all should run.
    Still,
    /// Now and then: the picture rests while the reader reads.
    Reading,
    /// On every frame.
    Moving,
}

/// What the page decides, as against the reader.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// From 0. The player cuts them to those that there are.
    pub steps: RangeInclusive<usize>,
    pub looping: bool,
    pub unattended: bool,
    pub reduced_motion: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { steps: 0..=usize::MAX, looping: false, unattended: false, reduced_motion: false }
    }
}

impl Options {
    fn within(self, script: &Script) -> Self {
        let (last, (start, end)) = (script.titles.len() - 1, self.steps.into_inner());
        Self { steps: start.min(last)..=end.min(last), ..self }
    }
}

/// The current beat waits for its question to be answered or skipped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Asking {
    pub chosen: Option<usize>,
    /// Whether the reader was playing, as against stepping.
    was_playing: bool,
}

#[derive(Clone)]
pub struct Player {
    /// `None` for a scenario file.
    pub story: Option<&'static Story>,
    pub settings: Settings,
    pub script: Rc<Script>,
    /// The outcome at the default settings.
    pub usual: Option<Outcome>,
    pub options: Options,
    pub beat: usize,
    pub speed: i32,
    pub questions: bool,
    pub asking: Option<Asking>,
    pub sandbox: Option<Sandbox>,
    /// Runs of the reader's whose moves would otherwise be lost, the oldest first.
    pub set_aside: Vec<Link>,
    pub notice: Option<Notice>,
    /// What stands in the prompt.
    pub draft: String,
    /// One for each beat.
    timings: Rc<[Timing]>,
    elapsed_ms: i32,
    mode: Mode,
    /// Beats whose question has been answered or skipped.
    asked: Vec<usize>,
    /// The listing that the reader chose, until the next beat brings its own.
    listing: Option<Listing>,
}

struct Timing {
    motion: Rc<Motion>,
    /// The reading time, or the motion's if that is longer, at normal speed.
    length_ms: i32,
}

fn time_beats(script: &Script) -> Rc<[Timing]> {
    let time = |(index, beat): (usize, &Beat)| {
        let previous = index.checked_sub(1).map(|previous| &script.beats[previous].shot);
        let motion = Motion::new(previous, beat.from, beat.shot.clone());
        let words = words::plain(&beat.text).split_whitespace().count() as i32;
        let length_ms = (words * MS_PER_WORD).max(motion.length_ms()) + LOOK_MS;
        Timing { motion: Rc::new(motion), length_ms }
    };
    script.beats.iter().enumerate().map(time).collect()
}

impl Player {
    pub fn open(link: &Link, options: Options) -> Result<Self, String> {
        let (story, settings) = (link.source.story(), link.settings.clone());
        let script = match &link.source {
            Source::Story(story) => Rc::new(story.script(&settings)),
            Source::File(script) => script.clone(),
        };
        let usual = if settings.changed().is_empty() {
            script.outcome
        } else {
            story.map(|story| (story.outcome)(&Run::of((story.scenario)(&story.defaults())).trace))
        };
        let mut player = Self {
            story,
            settings,
            timings: time_beats(&script),
            options: options.within(&script),
            script,
            usual,
            beat: 0,
            speed: SPEEDS[0],
            questions: true,
            asking: None,
            sandbox: None,
            set_aside: Vec::new(),
            notice: None,
            draft: String::new(),
            elapsed_ms: 0,
            mode: Mode::Parked,
            asked: Vec::new(),
            listing: None,
        };
        player.park(link.beat_in(&player.script));
        if let Some(takeover) = &link.takeover {
            player.sandbox = Some(player.resume(takeover).map_err(|error| error.to_string())?);
        } else if let Some(ms) = link.ms {
            player.pause_at(ms);
        }
        Ok(player)
    }

    /// Opens to the picture that is on screen.
    pub fn link(&self) -> Link {
        let mut link = Link {
            source: self.story.map_or_else(|| Source::File(self.script.clone()), Source::Story),
            settings: self.settings.clone(),
            step: self.step(),
            beat: self.beat - self.script.step(self.step()).start,
            ms: (self.sandbox.is_none() && self.is_mid_motion()).then_some(self.elapsed_ms),
            takeover: self.sandbox.as_ref().map(Sandbox::takeover),
            run: None,
        };
        if link.beat_in(&self.script) != self.beat {
            link.run = Some(self.script.run_of(self.beat));
        }
        link
    }

    /// The link for an address bar, which can't change on every frame. While the picture moves,
    /// this opens to where it will come to rest.
    pub fn resting_link(&self) -> Link {
        let mut link = self.link();
        if self.is_moving() {
            link.ms = None;
        }
        if let Some(takeover) = &mut link.takeover {
            takeover.at = self.frame().0.shot.moment.time;
        }
        link
    }

    pub fn current(&self) -> &Beat {
        &self.script.beats[self.beat]
    }

    /// From 0.
    pub fn step(&self) -> usize {
        self.current().step
    }

    pub fn question(&self) -> Option<&Question> {
        self.asking.and(self.current().question.as_ref())
    }

    pub fn is_playing(&self) -> bool {
        self.sandbox.as_ref().map_or(self.mode == Mode::Playing, Sandbox::is_running)
    }

    pub fn has_ended(&self) -> bool {
        self.mode == Mode::Ended
    }

    /// Whether it has ended at the story's own end, as against that of the steps on offer.
    pub fn has_told_all(&self) -> bool {
        self.has_ended() && self.beat + 1 == self.script.beats.len()
    }

    /// Whether it will change by itself as time passes.
    pub fn is_moving(&self) -> bool {
        self.pace() != Pace::Still
    }

    pub fn pace(&self) -> Pace {
        match (&self.sandbox, self.mode) {
            (Some(sandbox), _) => sandbox.pace(),
            (None, Mode::Playing | Mode::Stepping) if self.is_mid_motion() => Pace::Moving,
            (None, Mode::Playing | Mode::Stepping) => Pace::Reading,
            _ => Pace::Still,
        }
    }

    pub fn listing(&self) -> Listing {
        let beat = if self.asking.is_some() { self.pictured_beat() } else { self.beat };
        self.listing.unwrap_or(self.script.beats[beat].listing)
    }

    pub fn length_ms(&self, beat: usize) -> i32 {
        self.timings[beat].length_ms
    }

    fn motion_ms(&self) -> i32 {
        self.timings[self.beat].motion.length_ms()
    }

    /// With reduced motion a beat is shown finished, unless that would answer its question.
    fn shown_ms(&self) -> i32 {
        let skips = self.options.reduced_motion && self.asking.is_none();
        if skips { self.motion_ms() } else { self.elapsed_ms.min(self.motion_ms()) }
    }

    fn is_mid_motion(&self) -> bool {
        self.shown_ms() < self.motion_ms()
    }

    /// Until a beat has begun to move, the picture is that of the beat before.
    fn pictured_beat(&self) -> usize {
        if self.shown_ms() == 0 { self.beat.saturating_sub(1) } else { self.beat }
    }

    /// The motion on screen, and how far into it the picture is.
    pub fn frame(&self) -> (&Rc<Motion>, i32) {
        if let Some(sandbox) = &self.sandbox {
            return sandbox.frame();
        }
        let beat = self.pictured_beat();
        let motion = &self.timings[beat].motion;
        (motion, if beat == self.beat { self.shown_ms() } else { motion.length_ms() })
    }

    pub fn scene(&self, width: f32) -> Scene {
        let (motion, ms) = self.frame();
        motion.scene(ms, Size::natural(width), &mut None)
    }

    pub fn moment(&self) -> Moment {
        let (motion, ms) = self.frame();
        motion.moment(ms)
    }

    /// The scrubber's position, counted from the first step of the story.
    pub fn notch(&self) -> i32 {
        let beats = self.script.step(self.step());
        let before: i32 = (beats.start..self.beat).map(|beat| self.length_ms(beat)).sum();
        let all: i32 = beats.map(|beat| self.length_ms(beat)).sum();
        self.step() as i32 * NOTCHES + (before + self.elapsed_ms) * NOTCHES / all
    }
}

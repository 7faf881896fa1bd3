//! The player as a pure state machine: `Player::apply` takes an input, and nothing else changes it.

mod completion;
mod error;
mod input;
mod kept;
mod link;
mod listing;
mod moves;
mod playback;
mod prompt;
mod query;
mod replay;
mod sandbox;
mod takeover;

use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

pub use completion::{complete, completions};
pub use error::{LinkError, OutOfRange, QueryTooLong};
pub use input::Input;
pub use kept::KeptRuns;
pub use link::{Link, Source, parse_step, parse_step_among};
use model::sim::Moment;
pub use moves::{Move, TimedMove, Verb};
pub use prompt::Exchange;
pub use query::Query;
pub use replay::Refusal;
use report::Listing;
pub use sandbox::Sandbox;
use scene::{MAX_WIDTH, Motion, Scene, Shot, Size};
use stories::{Beat, Outcome, Question, Script, Settings, Story, words};
pub use takeover::Notice;

/// The reader is taken to read 200 words a minute.
const MS_PER_WORD: i32 = 300;
/// Long words take longer, and nobody is asked to read more than 20 letters a second.
const MS_PER_LETTER: i32 = 50;
/// The reader gets this long to look at the picture, on top of the reading time.
const LOOK_MS: i32 = 900;
/// A beat that has handles lasts this much longer, for the reader to reach one.
const CHOOSE_MS: i32 = 2500;
/// A speed is a percentage.
pub const NORMAL_SPEED: i32 = 100;
/// The speed button goes through these in turn.
const SPEEDS: [i32; 4] = [NORMAL_SPEED, 150, 200, 50];
/// The scrubber has this many positions for each step, so that all steps are equally wide.
pub const NOTCHES: i32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    /// The player is paused on a beat whose motion the reader has not seen, so Play starts it anew.
    Parked,
    Paused,
    /// The player plays one beat's motion, and will pause at its end.
    Stepping,
    Playing,
    Ended,
}

/// This says how often the player needs to hear that time has passed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    /// It needs no ticks, so no timer should run.
    Still,
    /// It needs a tick now and then, because the picture rests while the reader reads.
    Reading,
    /// It needs a tick on every frame.
    Moving,
}

/// The page that holds the player decides these options, and the reader can't change them.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// Steps count from 0. The player cuts the range to the steps that the script has.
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
    /// Returns the offered step that is nearest to this one.
    pub fn nearest_step(&self, step: usize) -> usize {
        step.clamp(*self.steps.start(), *self.steps.end())
    }

    fn cut_to(self, script: &Script) -> Self {
        let last_step = script.titles.len() - 1;
        let start = last_step.min(*self.steps.start());
        let end = last_step.min(*self.steps.end());
        Self { steps: start..=end, ..self }
    }
}

/// The current beat waits for its question to be answered or skipped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Asking {
    pub chosen: Option<usize>,
    /// This is false if the reader stepped to the question.
    was_playing: bool,
}

#[derive(Clone)]
pub struct Player {
    /// A scenario file has no story.
    pub story: Option<&'static Story>,
    pub settings: Settings,
    pub script: Rc<Script>,
    /// This is the story with its default settings.
    default_script: Rc<Script>,
    pub options: Options,
    pub beat: usize,
    pub speed: i32,
    pub questions: bool,
    pub asking: Option<Asking>,
    pub sandbox: Option<Sandbox>,
    /// These are runs of the reader's whose moves would otherwise be lost. The oldest is first.
    pub set_aside: Vec<Link>,
    pub notice: Option<Notice>,
    /// This is the text in the prompt.
    pub draft: String,
    /// There is one for each beat.
    timings: Rc<[Timing]>,
    /// The reader's own run is of this beat, which the script no longer tells.
    untold: Option<Rc<Beat>>,
    elapsed_ms: i32,
    mode: Mode,
    /// The questions of these beats have been answered or skipped.
    asked: Vec<usize>,
    /// The reader's choice of listing lasts until the next beat.
    chosen_listing: Option<Listing>,
}

struct Timing {
    motion: Rc<Motion>,
    /// At normal speed, a beat lasts this long: enough to see its motion and read its words.
    length_ms: i32,
}

fn time_beats(script: &Script) -> Rc<[Timing]> {
    let mut timings = Vec::new();
    let mut previous_shot = None;
    for beat in &script.beats {
        // A question must stand over the run that it asks about.
        if beat.question.is_some() {
            previous_shot =
                previous_shot.filter(|shot: &&Shot| Rc::ptr_eq(&shot.trace, &beat.shot.trace));
        }
        let motion = Motion::new(previous_shot, beat.from, beat.shot.clone());
        let text = words::plain(&beat.text);
        let by_words = text.split_whitespace().count() as i32 * MS_PER_WORD;
        let reading_ms = by_words.max(text.chars().count() as i32 * MS_PER_LETTER);
        let choosing_ms = if beat.effects.is_empty() { 0 } else { CHOOSE_MS };
        let length_ms =
            (motion.arrival_ms() + reading_ms).max(motion.length_ms()) + LOOK_MS + choosing_ms;
        timings.push(Timing { motion: Rc::new(motion), length_ms });
        previous_shot = Some(&beat.shot);
    }
    timings.into()
}

/// `script` is the link's. It spares a second simulation if the link changes no setting.
fn default_script(link: &Link, script: &Rc<Script>) -> Rc<Script> {
    match link.source.story() {
        Some(story) if !link.settings.changed().is_empty() => {
            Rc::new(story.script(&story.defaults()))
        }
        _ => script.clone(),
    }
}

impl Player {
    pub fn open(link: &Link, options: Options) -> Result<Self, LinkError> {
        let script = match &link.source {
            Source::Story(story) => Rc::new(story.script(&link.settings)),
            Source::File(script) => script.clone(),
        };
        let mut player = Self {
            story: link.source.story(),
            settings: link.settings.clone(),
            default_script: default_script(link, &script),
            timings: time_beats(&script),
            options: options.cut_to(&script),
            script,
            beat: 0,
            speed: NORMAL_SPEED,
            questions: true,
            asking: None,
            sandbox: None,
            set_aside: Vec::new(),
            notice: None,
            draft: String::new(),
            untold: None,
            elapsed_ms: 0,
            mode: Mode::Parked,
            asked: Vec::new(),
            chosen_listing: None,
        };
        player.park(link.beat_in(&player.script));
        if let Some(takeover) = &link.takeover {
            player.untold = link.untold_beat_in(&player.script);
            match player.resume(takeover) {
                Ok(sandbox) => player.sandbox = Some(sandbox),
                Err(impossible) => return Err(LinkError::ImpossibleMove(Box::new(impossible))),
            }
        } else if link.recap {
            player.skip_to_end();
        } else if let Some(ms) = link.ms {
            player.pause_at(ms);
        }
        Ok(player)
    }

    /// Returns a link that opens to the picture on screen.
    pub fn link(&self) -> Link {
        let source = match self.story {
            Some(story) => Source::Story(story),
            None => Source::File(self.script.clone()),
        };
        let mut link = Link {
            source,
            settings: self.settings.clone(),
            step: self.step(),
            beat: self.beat - self.script.step(self.step()).start,
            ms: None,
            takeover: self.sandbox.as_ref().map(Sandbox::takeover),
            run: None,
            recap: self.has_ended_whole_story(),
        };
        if self.sandbox.is_none() && self.is_mid_motion() {
            link.ms = Some(self.elapsed_ms);
        }
        if link.forked_run().is_some_and(|run| run != self.forked_beat().run_number) {
            link.run = Some(self.forked_beat().run_number);
        }
        link
    }

    /// Returns the link for an address bar, which can't change on every frame. While the picture
    /// moves, the link opens to where it will come to rest.
    pub fn resting_link(&self) -> Link {
        let mut link = self.link();
        if self.is_moving() {
            link.ms = None;
        }
        if let Some(takeover) = &mut link.takeover {
            takeover.at = self.shot().moment.time;
        }
        link
    }

    pub fn current(&self) -> &Beat {
        &self.script.beats[self.beat]
    }

    /// Returns the beat whose run the reader has taken over, or would.
    fn forked_beat(&self) -> &Beat {
        self.untold.as_deref().unwrap_or(self.current())
    }

    pub fn default_outcome(&self) -> Option<Outcome> {
        self.default_script.outcome
    }

    /// Returns whether the reader has changed settings that make no difference to this step.
    pub fn step_ignores_settings(&self) -> bool {
        let beats = &self.script.beats[self.script.step(self.step())];
        let usual = &self.default_script.beats[self.default_script.step(self.step())];
        let is_same = |(beat, usual): (&Beat, &Beat)| {
            beat.text == usual.text && beat.shot.scene(MAX_WIDTH) == usual.shot.scene(MAX_WIDTH)
        };
        !self.settings.changed().is_empty()
            && beats.len() == usual.len()
            && beats.iter().zip(usual).all(is_same)
    }

    /// Returns whether the picture has come to what the beat's words say, so that they can be
    /// shown.
    pub fn has_arrived(&self) -> bool {
        self.asking.is_none() && self.shown_ms() >= self.timings[self.beat].motion.arrival_ms()
    }

    /// Returns what to show until then, which is true of the whole motion.
    pub fn lead(&self) -> &'static str {
        let beat = self.current();
        let start = self.timings[self.beat].motion.moment(0);
        if beat.lead.is_empty() && start.time < beat.shot.moment.time {
            "Time passes…"
        } else {
            beat.lead
        }
    }

    /// Returns the current step, which counts from 0.
    pub fn step(&self) -> usize {
        self.current().step
    }

    pub fn question(&self) -> Option<&Question> {
        if self.asking.is_some() { self.current().question.as_ref() } else { None }
    }

    pub fn is_playing(&self) -> bool {
        match &self.sandbox {
            Some(sandbox) => sandbox.is_running(),
            None => self.mode == Mode::Playing,
        }
    }

    pub fn has_ended(&self) -> bool {
        self.mode == Mode::Ended
    }

    /// Returns false if the player has only reached the end of the steps that the page offers.
    pub fn has_ended_whole_story(&self) -> bool {
        self.has_ended() && self.beat + 1 == self.script.beats.len()
    }

    /// Returns whether the player will change by itself as time passes.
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
        self.chosen_listing.unwrap_or(self.script.beats[beat].listing)
    }

    pub fn length_ms(&self, beat: usize) -> i32 {
        self.timings[beat].length_ms
    }

    /// Returns how long a beat's words are shown.
    pub fn reading_ms(&self, beat: usize) -> i32 {
        self.length_ms(beat) - self.timings[beat].motion.arrival_ms()
    }

    fn total_ms(&self, beats: Range<usize>) -> i32 {
        beats.map(|beat| self.length_ms(beat)).sum()
    }

    fn motion_ms(&self) -> i32 {
        self.timings[self.beat].motion.length_ms()
    }

    /// With reduced motion a beat is shown finished, unless that would answer its question.
    fn shown_ms(&self) -> i32 {
        let skips_motion = self.options.reduced_motion && self.asking.is_none();
        if skips_motion { self.motion_ms() } else { self.elapsed_ms.min(self.motion_ms()) }
    }

    fn is_mid_motion(&self) -> bool {
        self.shown_ms() < self.motion_ms()
    }

    /// Until a beat has begun to move, the picture is that of the beat before.
    fn pictured_beat(&self) -> usize {
        let starts_from_previous = self.timings[self.beat].motion.has_previous();
        if self.shown_ms() == 0 && starts_from_previous {
            self.beat.saturating_sub(1)
        } else {
            self.beat
        }
    }

    /// Returns the motion on screen, and how far into it the picture is.
    pub fn frame(&self) -> (&Rc<Motion>, i32) {
        if let Some(sandbox) = &self.sandbox {
            return sandbox.frame();
        }
        let beat = self.pictured_beat();
        let motion = &self.timings[beat].motion;
        let ms = if beat == self.beat { self.shown_ms() } else { motion.length_ms() };
        (motion, ms)
    }

    /// Returns the shot on which the motion on screen ends.
    pub fn shot(&self) -> &Shot {
        let (motion, _) = self.frame();
        &motion.shot
    }

    pub fn scene(&self, width: f32) -> Scene {
        let (motion, ms) = self.frame();
        motion.scene(ms, Size::natural(width), &mut None)
    }

    pub fn moment(&self) -> Moment {
        let (motion, ms) = self.frame();
        motion.moment(ms)
    }

    /// Returns the scrubber's position, counted from the first step of the story.
    pub fn notch(&self) -> i32 {
        let beats = self.script.step(self.step());
        let ms_into_step = self.total_ms(beats.start..self.beat) + self.elapsed_ms;
        self.step() as i32 * NOTCHES + ms_into_step * NOTCHES / self.total_ms(beats)
    }
}

//! How the picture gets from one shot to the next: a pure function of the time that has passed.

use std::rc::Rc;

use model::cluster::Time;
use model::sim::{Moment, Trace, What};

use crate::tween::tween;
use crate::{LIFE_SPEED, Scene, Shot, Size};

const REFOCUS_MS: i32 = 450;
const CHANGE_MS: i32 = 900;
const LONGEST_MS: i32 = 4500;
/// What comes before time zero is all but skipped.
const SETUP_WAIT_MS: i32 = 60;
/// A wait that is twice as long takes this much longer to watch.
const MS_PER_DOUBLING: i64 = 300;
/// What happens within a wait, such as a disk coming off, can't be followed in less than this.
const LEAST_WATCHING_MS: i64 = 1500;

/// These changes get a segment of their own, even when another follows at the same time.
const SHOWN_ALONE: &[What] =
    &[What::DriverAnswered, What::PodCreated, What::PodTerminating, What::PodGone, What::Detached];

/// A caller keeps this from frame to frame of one motion, at one size, to save laying out the
/// same scenes again.
pub type Ends = Option<SegmentEnds>;

pub struct SegmentEnds {
    segment: usize,
    first: Scene,
    last: Scene,
}

#[derive(Clone)]
pub struct Motion {
    pub shot: Shot,
    previous: Option<Shot>,
    start: Moment,
    segments: Vec<Segment>,
}

/// This is one piece of a motion. Either the clocks run within one state, or the shapes travel
/// from one state to the next.
#[derive(Clone, Copy)]
struct Segment {
    to: Moment,
    ms: i32,
}

/// This says how far a motion has come.
struct Playhead {
    index: usize,
    from: Moment,
    segment: Segment,
    /// This share of the segment has passed.
    progress: f32,
}

impl Motion {
    pub fn still(shot: Shot) -> Self {
        Self { start: shot.moment, shot, previous: None, segments: Vec::new() }
    }

    /// Plays the trace from `start`. Without that, it goes on from the previous shot if that is
    /// earlier in the same trace, and otherwise cuts straight to the end.
    pub fn new(previous: Option<&Shot>, start: Option<Moment>, shot: Shot) -> Self {
        let left_off_at = match previous {
            Some(previous) if Rc::ptr_eq(&previous.trace, &shot.trace) => Some(previous.moment),
            _ => None,
        };
        let start = match start.or(left_off_at) {
            Some(start) if start <= shot.moment => start,
            _ => shot.moment,
        };
        let mut segments = segments(&shot.trace, start, shot.moment);
        if previous.is_some() {
            let goes_on = left_off_at == Some(start) && !segments.is_empty();
            let keeps_frame =
                previous.is_some_and(|previous| previous.layout.close_up == shot.layout.close_up);
            let ms = if goes_on && keeps_frame { REFOCUS_MS } else { CHANGE_MS };
            segments.insert(0, Segment { to: start, ms });
        }
        let mut motion = Self { shot, previous: previous.cloned(), start, segments };
        motion.speed_up_to_fit();
        motion
    }

    fn speed_up_to_fit(&mut self) {
        let length_ms = self.length_ms().max(LONGEST_MS);
        for segment in &mut self.segments {
            segment.ms = (segment.ms * LONGEST_MS / length_ms).max(1);
        }
    }

    pub fn length_ms(&self) -> i32 {
        self.segments.iter().map(|segment| segment.ms).sum()
    }

    /// Returns how long it is until the picture shows the run and the moment that the beat's words
    /// are about. A motion that only moves the frame shows those from its start.
    pub fn arrival_ms(&self) -> i32 {
        let only_reframes = self.previous.as_ref().is_some_and(|previous| {
            Rc::ptr_eq(&previous.trace, &self.shot.trace) && previous.moment == self.shot.moment
        });
        if only_reframes && self.start == self.shot.moment { 0 } else { self.length_ms() }
    }

    pub fn has_previous(&self) -> bool {
        self.previous.is_some()
    }

    /// Returns when the picture has cut to this shot's run, which is 0 if it showed that before.
    pub fn cut_ms(&self) -> i32 {
        match &self.previous {
            Some(previous) if !Rc::ptr_eq(&previous.trace, &self.shot.trace) => self.segments[0].ms,
            _ => 0,
        }
    }

    /// Returns `None` once the motion has ended.
    fn playhead(&self, mut ms: i32) -> Option<Playhead> {
        let mut from = self.start;
        for (index, &segment) in self.segments.iter().enumerate() {
            if ms < segment.ms {
                let progress = ms as f32 / segment.ms as f32;
                return Some(Playhead { index, from, segment, progress });
            }
            ms -= segment.ms;
            from = segment.to;
        }
        None
    }

    pub fn moment(&self, ms: i32) -> Moment {
        match self.playhead(ms) {
            Some(playhead) => playhead.moment(),
            None => self.shot.moment,
        }
    }

    pub fn scene(&self, ms: i32, size: Size, ends: &mut Ends) -> Scene {
        let Some(playhead) = self.playhead(ms) else { return self.shot.scene_in(size) };
        let is_within_one_state = playhead.from.state == playhead.segment.to.state;
        if is_within_one_state && self.shot_being_left(&playhead).is_none() {
            return self.shot.scene_at(playhead.moment(), playhead.speed(), size);
        }
        let ends = match ends {
            Some(kept) if kept.segment == playhead.index => kept,
            _ => ends.insert(self.segment_ends(&playhead, size)),
        };
        tween(&ends.first, &ends.last, playhead.progress)
    }

    fn shot_being_left(&self, playhead: &Playhead) -> Option<&Shot> {
        if playhead.index == 0 { self.previous.as_ref() } else { None }
    }

    fn segment_ends(&self, playhead: &Playhead, size: Size) -> SegmentEnds {
        let first = match self.shot_being_left(playhead) {
            Some(previous) => previous.scene_in(size),
            None => self.shot.scene_at(playhead.from, LIFE_SPEED, size),
        };
        let last = self.shot.scene_at(playhead.segment.to, LIFE_SPEED, size);
        SegmentEnds { segment: playhead.index, first, last }
    }
}

impl Playhead {
    fn simulated_ms(&self) -> i64 {
        (self.segment.to.time - self.from.time).0
    }

    fn moment(&self) -> Moment {
        let passed = Time((self.simulated_ms() as f32 * self.progress) as i64);
        let state = if self.progress < 0.5 { self.from.state } else { self.segment.to.state };
        Moment { state, time: self.from.time + passed }
    }

    fn speed(&self) -> i32 {
        (self.simulated_ms() / i64::from(self.segment.ms)) as i32
    }
}

fn segments(trace: &Trace, start: Moment, end: Moment) -> Vec<Segment> {
    let mut segments = Vec::new();
    let mut reached = start;
    for state in start.state + 1..=end.state {
        if state == end.state || is_worth_showing(trace, state) {
            let time = trace.states[state].time;
            push_wait(&mut segments, reached, time);
            reached = Moment { state, time };
            segments.push(Segment { to: reached, ms: CHANGE_MS });
        }
    }
    push_wait(&mut segments, reached, end.time);
    segments
}

/// Of the states that follow one another at the same time, most are passed over for the last.
fn is_worth_showing(trace: &Trace, state: usize) -> bool {
    if trace.states[state + 1].time > trace.states[state].time {
        return true;
    }
    let first = trace.changes.partition_point(|change| change.at.state < state);
    let mut changes = trace.changes[first..].iter().take_while(|change| change.at.state == state);
    changes.any(|change| SHOWN_ALONE.contains(&change.what))
}

fn push_wait(segments: &mut Vec<Segment>, from: Moment, until: Time) {
    if until > from.time {
        let to = Moment { state: from.state, time: until };
        segments.push(Segment { to, ms: watching_ms(from.time, until) });
    }
}

/// Returns how long a wait takes to watch, which is never longer than it takes in life.
fn watching_ms(from: Time, to: Time) -> i32 {
    if from < Time::ZERO {
        return SETUP_WAIT_MS;
    }
    let wait = to - from;
    // The two extra seconds give even the shortest wait one doubling.
    let doublings = (wait.as_seconds() + 2).ilog2();
    (MS_PER_DOUBLING * i64::from(doublings)).max(LEAST_WATCHING_MS).min(wait.0) as i32
}

//! How the picture gets from one shot to the next: a pure function of the time that has passed.

use std::rc::Rc;

use model::cluster::Time;
use model::sim::{Moment, Trace, What};

use super::tween::tween;
use super::{Scene, Shot, Size};

const REFOCUS_MS: i32 = 450;
const CHANGE_MS: i32 = 900;
const LONGEST_MS: i32 = 7000;

/// These changes get a segment of their own, even when another follows at the same time.
const SHOWN_ALONE: &[What] =
    &[What::DriverAnswered, What::PodCreated, What::PodTerminating, What::PodGone, What::Detached];

/// The index of a segment, and the scenes at both its ends. A caller keeps them from frame to
/// frame of one motion, at one size, to save laying them out again.
pub type Ends = Option<(usize, Scene, Scene)>;

#[derive(Clone)]
pub struct Motion {
    pub shot: Shot,
    previous: Option<Shot>,
    start: Moment,
    segments: Vec<Segment>,
}

/// One piece of a motion. Either the clocks run within one state, or the shapes travel from one
/// state to the next.
#[derive(Clone, Copy)]
struct Segment {
    to: Moment,
    ms: i32,
}

impl Motion {
    pub fn still(shot: Shot) -> Self {
        Self { start: shot.moment, shot, previous: None, segments: Vec::new() }
    }

    /// Plays the trace from `start`. Without that, it goes on from the previous shot if that is
    /// earlier in the same trace, and otherwise cuts straight to the end.
    pub fn new(previous: Option<&Shot>, start: Option<Moment>, shot: Shot) -> Self {
        let same_run = previous.filter(|previous| Rc::ptr_eq(&previous.trace, &shot.trace));
        let start = start.or(same_run.map(|previous| previous.moment));
        let start = start.filter(|start| *start <= shot.moment).unwrap_or(shot.moment);
        let mut segments = segments(&shot.trace, start, shot.moment);
        if previous.is_some() {
            let cuts =
                same_run.is_none_or(|previous| previous.moment != start) || segments.is_empty();
            segments
                .insert(0, Segment { to: start, ms: if cuts { CHANGE_MS } else { REFOCUS_MS } });
        }
        let total = segments.iter().map(|segment| segment.ms).sum::<i32>().max(LONGEST_MS);
        segments
            .iter_mut()
            .for_each(|segment| segment.ms = (segment.ms * LONGEST_MS / total).max(1));
        Self { shot, previous: previous.cloned(), start, segments }
    }

    pub fn length_ms(&self) -> i32 {
        self.segments.iter().map(|segment| segment.ms).sum()
    }

    /// The segment under way: its index, where it began, and how far along it is.
    fn segment(&self, mut ms: i32) -> Option<(usize, Moment, f32)> {
        let mut from = self.start;
        for (index, segment) in self.segments.iter().enumerate() {
            if ms < segment.ms {
                return Some((index, from, ms as f32 / segment.ms as f32));
            }
            (ms, from) = (ms - segment.ms, segment.to);
        }
        None
    }

    pub fn moment(&self, ms: i32) -> Moment {
        let Some((index, from, progress)) = self.segment(ms) else { return self.shot.moment };
        let to = self.segments[index].to;
        let time = from.time + Time(((to.time - from.time).0 as f32 * progress) as i64);
        Moment { state: if progress < 0.5 { from.state } else { to.state }, time }
    }

    pub fn scene(&self, ms: i32, size: Size, ends: &mut Ends) -> Scene {
        let Some((index, from, progress)) = self.segment(ms) else {
            return self.shot.scene_in(size);
        };
        let (segment, previous) =
            (self.segments[index], self.previous.as_ref().filter(|_| index == 0));
        if previous.is_none() && from.state == segment.to.state {
            return self.shot.scene_at(
                self.moment(ms),
                ((segment.to.time - from.time).0 / i64::from(segment.ms)) as i32,
                size,
            );
        }
        let draw = |moment| self.shot.scene_at(moment, 1, size);
        ends.take_if(|(drawn, ..)| *drawn != index);
        let (_, first, last) = ends.get_or_insert_with(|| {
            (
                index,
                previous.map_or_else(|| draw(from), |shot| shot.scene_in(size)),
                draw(segment.to),
            )
        });
        tween(first, last, progress)
    }
}

fn segments(trace: &Trace, start: Moment, end: Moment) -> Vec<Segment> {
    let (mut segments, mut at) = (Vec::new(), start);
    let mut run_to = |segments: &mut Vec<Segment>, state, time: Time| {
        if time > at.time {
            segments.push(Segment {
                to: Moment { state: at.state, time },
                ms: running_ms(at.time, time),
            });
        }
        at = Moment { state, time };
    };
    for state in start.state + 1..=end.state {
        let time = trace.states[state].time;
        let changes = &trace.changes[trace.changes.partition_point(|c| c.at.state < state)..];
        let mut own = changes.iter().take_while(|change| change.at.state == state);
        if state == end.state
            || trace.states[state + 1].time > time
            || own.any(|change| SHOWN_ALONE.contains(&change.what))
        {
            run_to(&mut segments, state, time);
            segments.push(Segment { to: Moment { state, time }, ms: CHANGE_MS });
        }
    }
    run_to(&mut segments, end.state, end.time);
    segments
}

/// How long a wait takes to watch, which grows with the logarithm of its length. What comes
/// before time zero is all but skipped.
fn running_ms(from: Time, to: Time) -> i32 {
    let length = to - from;
    if from < Time::ZERO {
        return 60;
    }
    (400 * i64::from((length.as_seconds() + 2).ilog2())).min(length.0) as i32
}

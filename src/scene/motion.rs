//! How the picture gets from one shot to the next: a pure function of the time that has passed.

use std::rc::Rc;

use super::tween::tween;
use super::{Scene, Shot};
use crate::cluster::Time;
use crate::sim::{Moment, Trace, What};

const REFOCUS_MS: i32 = 450;
const CHANGE_MS: i32 = 900;
const LONGEST_MS: i32 = 7000;

/// Changes worth seeing by themselves, though the next follows in no time.
const SHOWN_ALONE: &[What] =
    &[What::DriverAnswered, What::PodCreated, What::PodTerminating, What::PodGone, What::Detached];

/// The scenes at both ends of a leg, by its index. Keeping them from frame to frame of one motion,
/// at one width, saves laying them out again.
pub type Ends = Option<(usize, Scene, Scene)>;

#[derive(Clone)]
pub struct Motion {
    pub shot: Shot,
    previous: Option<Shot>,
    start: Moment,
    legs: Vec<Leg>,
}

/// Within one state the clocks run; between two states the shapes travel.
#[derive(Clone, Copy)]
struct Leg {
    to: Moment,
    ms: i32,
}

impl Motion {
    pub fn still(shot: Shot) -> Self {
        Self { start: shot.moment, shot, previous: None, legs: Vec::new() }
    }

    /// Plays the trace from `start`. Without that, it goes on from the previous shot if that is
    /// earlier in the same trace, and otherwise cuts straight to the end.
    pub fn new(previous: Option<&Shot>, start: Option<Moment>, shot: Shot) -> Self {
        let same_run = previous.filter(|previous| Rc::ptr_eq(&previous.trace, &shot.trace));
        let start = start.or(same_run.map(|previous| previous.moment));
        let start = start.filter(|start| *start <= shot.moment).unwrap_or(shot.moment);
        let mut legs = legs(&shot.trace, start, shot.moment);
        if previous.is_some() {
            let cuts = same_run.is_none_or(|previous| previous.moment != start) || legs.is_empty();
            legs.insert(0, Leg { to: start, ms: if cuts { CHANGE_MS } else { REFOCUS_MS } });
        }
        let total = legs.iter().map(|leg| leg.ms).sum::<i32>().max(LONGEST_MS);
        legs.iter_mut().for_each(|leg| leg.ms = (leg.ms * LONGEST_MS / total).max(1));
        Self { shot, previous: previous.cloned(), start, legs }
    }

    pub fn length_ms(&self) -> i32 {
        self.legs.iter().map(|leg| leg.ms).sum()
    }

    /// The leg under way: its index, where it began, and how far along it is.
    fn leg(&self, mut ms: i32) -> Option<(usize, Moment, f32)> {
        let mut from = self.start;
        for (index, leg) in self.legs.iter().enumerate() {
            if ms < leg.ms {
                return Some((index, from, ms as f32 / leg.ms as f32));
            }
            (ms, from) = (ms - leg.ms, leg.to);
        }
        None
    }

    pub fn moment(&self, ms: i32) -> Moment {
        let Some((index, from, progress)) = self.leg(ms) else { return self.shot.moment };
        let to = self.legs[index].to;
        let time = from.time + Time(((to.time - from.time).0 as f32 * progress) as i32);
        Moment { state: if progress < 0.5 { from.state } else { to.state }, time }
    }

    pub fn scene(&self, ms: i32, width: f32, ends: &mut Ends) -> Scene {
        let Some((index, from, progress)) = self.leg(ms) else { return self.shot.scene(width) };
        let (leg, previous) = (self.legs[index], self.previous.as_ref().filter(|_| index == 0));
        if previous.is_none() && from.state == leg.to.state {
            return self.shot.scene_at(
                self.moment(ms),
                (leg.to.time - from.time).0 / leg.ms,
                width,
            );
        }
        let draw = |moment| self.shot.scene_at(moment, 1, width);
        ends.take_if(|(drawn, ..)| *drawn != index);
        let (_, first, last) = ends.get_or_insert_with(|| {
            (index, previous.map_or_else(|| draw(from), |shot| shot.scene(width)), draw(leg.to))
        });
        tween(first, last, progress)
    }
}

fn legs(trace: &Trace, start: Moment, end: Moment) -> Vec<Leg> {
    let (mut legs, mut at) = (Vec::new(), start);
    let mut run_to = |legs: &mut Vec<Leg>, state, time: Time| {
        if time > at.time {
            legs.push(Leg { to: Moment { state: at.state, time }, ms: running_ms(at.time, time) });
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
            run_to(&mut legs, state, time);
            legs.push(Leg { to: Moment { state, time }, ms: CHANGE_MS });
        }
    }
    run_to(&mut legs, end.state, end.time);
    legs
}

/// Long waits feel long, but only by their logarithm. The cluster's past is skipped.
fn running_ms(from: Time, to: Time) -> i32 {
    let length = to - from;
    if from < Time::ZERO {
        return 60;
    }
    (400 * (length.as_seconds() + 2).ilog2() as i32).min(length.0)
}

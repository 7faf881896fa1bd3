//! The outages of a story's one workload, wait by wait.

use model::cluster::Time;
use model::sim::{Key, Trace, Wait};

use crate::outages_since_zero;

/// When several clocks run, the one nearest to the end of the outage names the wait.
const NAMES: [(Wait, &str); 8] = [
    (Wait::Attach, WORK),
    (Wait::Detach, WORK),
    (Wait::PodStop, WORK),
    (Wait::PodGc, "PodGC"),
    (Wait::ForceDetach, "force detach"),
    (Wait::Toleration, "toleration"),
    (Wait::NodeGrace, "grace"),
    (Wait::Tainting, "grace"),
];
const WORK: &str = "work";
const NO_TIMER: &str = "no timer";

#[derive(Debug, PartialEq)]
pub struct Stretch {
    pub name: &'static str,
    pub from: Time,
    /// `None` if it never ends.
    pub to: Option<Time>,
}

impl Stretch {
    pub fn is_work(&self) -> bool {
        self.name == WORK
    }

    pub fn has_no_timer(&self) -> bool {
        self.name == NO_TIMER
    }
}

/// The times since zero at which no Pod serves.
pub fn stretches(trace: &Trace) -> Vec<Stretch> {
    let outages = outages_since_zero(trace);
    let mut stretches: Vec<Stretch> = Vec::new();
    for time in trace.states.iter().map(|state| state.time).filter(|time| *time >= Time::ZERO) {
        let moment = trace.at(time);
        let timed = |wait| {
            trace.running(wait, Key::Any, moment).is_some_and(|clock| clock.deadline.is_some())
        };
        let wait = NAMES.iter().find(|(wait, _)| timed(*wait)).map_or(NO_TIMER, |(_, name)| name);
        let name = if outages.iter().any(|it| it.covers(moment)) { Some(wait) } else { None };
        match stretches.last_mut().filter(|last| last.to.is_none()) {
            Some(open) if Some(open.name) == name => continue,
            Some(open) => open.to = Some(time),
            None => {}
        }
        stretches.extend(name.map(|name| Stretch { name, from: time, to: None }));
    }
    stretches
}

/// When the last outage ends, if it does.
pub fn restored_at(trace: &Trace) -> Option<Time> {
    stretches(trace).last().map_or(Some(Time::ZERO), |last| last.to)
}

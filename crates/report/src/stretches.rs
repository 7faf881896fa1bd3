//! The outages of a story's one workload, wait by wait.

use model::cluster::Time;
use model::sim::{Key, Moment, Trace, Wait};

use crate::outages_since_zero;

/// When several clocks run, the one nearest to the end of the outage names the wait.
const NAMES: [(Wait, &str); 8] = [
    (Wait::Attach, WORK),
    (Wait::Detach, WORK),
    (Wait::PodStop, WORK),
    (Wait::PodGc, "PodGC"),
    (Wait::ForceDetach, "force detach"),
    (Wait::Toleration, "toleration"),
    (Wait::NodeGrace, "silence"),
    (Wait::Tainting, "silence"),
];
const WORK: &str = "real work";
const NO_DEADLINE: &str = "no deadline";

#[derive(Debug, PartialEq)]
pub struct Stretch {
    pub name: &'static str,
    pub from: Time,
    /// This is `None` if it never ends.
    pub to: Option<Time>,
}

impl Stretch {
    pub fn is_work(&self) -> bool {
        self.name == WORK
    }

    pub fn has_no_deadline(&self) -> bool {
        self.name == NO_DEADLINE
    }
}

/// Lists the times since zero at which no Pod serves.
pub fn stretches(trace: &Trace) -> Vec<Stretch> {
    let outages = outages_since_zero(trace);
    let mut stretches: Vec<Stretch> = Vec::new();
    for time in trace.states.iter().map(|state| state.time).filter(|time| *time >= Time::ZERO) {
        let moment = trace.at(time);
        let is_down = outages.iter().any(|outage| outage.covers(moment));
        let name = wait_name(trace, moment);
        if let Some(last) = stretches.last_mut()
            && last.to.is_none()
        {
            if is_down && last.name == name {
                continue;
            }
            last.to = Some(time);
        }
        if is_down {
            stretches.push(Stretch { name, from: time, to: None });
        }
    }
    stretches
}

fn wait_name(trace: &Trace, moment: Moment) -> &'static str {
    for (wait, name) in NAMES {
        if trace.running(wait, Key::Any, moment).is_some_and(|clock| clock.deadline.is_some()) {
            return name;
        }
    }
    NO_DEADLINE
}

/// Returns when the last outage ends, if it does.
pub fn restored_at(trace: &Trace) -> Option<Time> {
    match stretches(trace).last() {
        Some(last) => last.to,
        None => Some(Time::ZERO),
    }
}

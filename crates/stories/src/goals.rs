//! Checks that several stories' goals share. A goal first looks for a rule that the reader has
//! broken, since that is worth more to them than to hear that the time is up.

use model::cluster::{Kind, Pod, Time};
use model::sim::{Change, Key, Moment, Trace, What};
use report::{Cause, Situation};

use super::web_app::{NODE_1, WORKLOAD};

pub type Verdict = Result<(), &'static str>;

const FIRST_REPLICA: &str = "web-0";

pub const A_MINUTE: Time = Time::seconds(60);

/// Why the story's Pod does not serve.
#[derive(Clone, Copy)]
enum Obstacle {
    GoneForGood,
    NoReplacement,
    NoNode,
    SilentNode,
    NotStarted,
}

impl Obstacle {
    fn now(self) -> &'static str {
        match self {
            Self::GoneForGood => "Nothing replaces a bare Pod, so it is gone for good. Undo that.",
            Self::NoReplacement => "There is no new Pod yet.",
            Self::NoNode => "The Pod has no Node yet.",
            Self::SilentNode => "The Pod is on a silent Node.",
            Self::NotStarted => "The Pod has a Node, but has not started.",
        }
    }

    fn at_the_deadline(self) -> &'static str {
        match self {
            Self::GoneForGood => self.now(),
            Self::NoReplacement => {
                "Time ran out with no new Pod. Scrub back, and find a quicker way."
            }
            Self::NoNode => {
                "Time ran out before the Pod had a Node. Scrub back, and find a quicker way."
            }
            Self::SilentNode => {
                "Time ran out with the Pod on a silent Node. Scrub back, and find a quicker way."
            }
            Self::NotStarted => {
                "Time ran out before the Pod started. Scrub back, and find a quicker way."
            }
        }
    }
}

/// Picks the Pods that count for a goal.
pub type Wanted = fn(&Pod) -> bool;

/// Whether it is the story's own Pod. A reader who scales its StatefulSet makes others.
pub fn is_web(pod: &Pod) -> bool {
    match pod.workload() {
        Some(workload) if workload.kind == Kind::Deployment => *workload.name == *WORKLOAD,
        _ => *pod.name == *WORKLOAD || *pod.name == *FIRST_REPLICA,
    }
}

/// The first such change since time zero, if it has come by this moment.
pub fn happened<'a>(trace: &'a Trace, moment: Moment, what: What, key: Key) -> Option<&'a Change> {
    trace.first(&[what], key).filter(|change| change.at.state <= moment.state)
}

/// Returns the wanted Pods that serve, or else what keeps the newest from serving.
fn serving(trace: &Trace, moment: Moment, wanted: Wanted) -> Result<Vec<&Pod>, Obstacle> {
    let situation = Situation::at(trace, moment);
    let pods = situation.cluster().pods.iter().map(|pod| &**pod);
    let (serving, others): (Vec<_>, Vec<_>) = pods
        .filter(|pod| wanted(pod) && pod.is_active())
        .partition(|pod| situation.state().serves(pod));
    if !serving.is_empty() {
        return Ok(serving);
    }
    let Some(newest) = others.into_iter().max_by_key(|pod| pod.uid) else {
        let mut earlier = trace.changes.iter().filter_map(|change| change.about.pod.as_ref());
        let was_bare = earlier.any(|pod| wanted(pod) && pod.owner.is_none());
        return Err(if was_bare { Obstacle::GoneForGood } else { Obstacle::NoReplacement });
    };
    Err(match situation.cause(newest) {
        Some(Cause::SilentNode { .. }) => Obstacle::SilentNode,
        _ if newest.node_name.is_none() => Obstacle::NoNode,
        _ => Obstacle::NotStarted,
    })
}

pub fn running(trace: &Trace, moment: Moment, wanted: Wanted) -> Verdict {
    serving(trace, moment, wanted).map_err(Obstacle::now)?;
    Ok(())
}

pub fn running_on(node: &str, trace: &Trace, moment: Moment) -> Verdict {
    let pods = serving(trace, moment, is_web).map_err(Obstacle::now)?;
    if pods.iter().any(|pod| pod.is_on(node)) {
        Ok(())
    } else {
        Err("The Pod is running, but on another Node.")
    }
}

/// Running at the deadline, and still running now.
pub fn running_by(deadline: Time, trace: &Trace, moment: Moment, wanted: Wanted) -> Verdict {
    if moment.time > deadline {
        serving(trace, trace.at(deadline), wanted).map_err(Obstacle::at_the_deadline)?;
    }
    running(trace, moment, wanted)
}

pub fn in_a_minute_sparing_every_pod(trace: &Trace, moment: Moment) -> Verdict {
    let deleted = happened(trace, moment, What::PodTerminating, Key::Any);
    match deleted.and_then(|change| change.about.pod.as_ref()) {
        Some(pod) if pod.owner.is_none() => {
            Err("A bare Pod was deleted, and is gone for good. Undo that, and find room elsewhere.")
        }
        Some(_) => Err("A Pod was deleted. Undo that, and find room elsewhere."),
        None => running_by(A_MINUTE, trace, moment, is_web),
    }
}

pub fn on_the_first_node(trace: &Trace, moment: Moment) -> Verdict {
    running_on(NODE_1, trace, moment)
}

//! Checks that several stories' goals share. Each follows the Pod whose name starts with `web`.

use super::web_app::{NODE_1, WORKLOAD};
use crate::cluster::{Pod, Time};
use crate::sim::{Moment, Trace, What};

pub type Verdict = Result<(), &'static str>;

pub fn has_happened(trace: &Trace, moment: Moment, what: What) -> bool {
    trace.any(what).is_some_and(|change| change.at.state <= moment.state)
}

pub fn running(trace: &Trace, moment: Moment) -> Result<&Pod, &'static str> {
    let mut pods = trace.state(moment).cluster.pods.iter().map(|pod| &**pod);
    pods.find(|pod| pod.ready && !pod.terminating && pod.name.starts_with(WORKLOAD))
        .ok_or("The Pod is not running yet.")
}

/// What was met by the deadline stays met.
pub fn by(
    deadline: Time,
    trace: &Trace,
    moment: Moment,
    check: &dyn Fn(Moment) -> Verdict,
) -> Verdict {
    match moment.time <= deadline {
        true => check(moment),
        false => check(trace.at(deadline))
            .map_err(|_| "The time is up. Scrub back, and act sooner.")
            .and(check(moment)),
    }
}

pub fn in_a_minute_sparing_every_pod(trace: &Trace, moment: Moment) -> Verdict {
    if has_happened(trace, moment, What::PodTerminating) {
        return Err("A Pod was deleted. Undo that, and find room elsewhere.");
    }
    by(Time::seconds(60), trace, moment, &|moment| running(trace, moment).map(drop))
}

pub fn on_the_first_node(trace: &Trace, moment: Moment) -> Verdict {
    running(trace, moment)?.is_on(NODE_1).then_some(()).ok_or("The Pod is on another Node.")
}

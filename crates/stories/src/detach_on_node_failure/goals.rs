//! Both goals ask the reader to get the Pod running again with no risk to its data.

use model::sim::{Key, Moment, State, Trace, What};

use crate::goals::{self, GoalResult, happened};
use crate::web_app::{NODE_1, NODE_2};

pub fn quick_and_safe(trace: &Trace, moment: Moment) -> GoalResult {
    keeps_the_rules(trace, moment)?;
    goals::running_by(goals::THREE_MINUTES, trace, moment, goals::is_web)
}

pub fn safe_without_taint(trace: &Trace, moment: Moment) -> GoalResult {
    if happened(trace, moment, What::TaintedOutOfService, Key::Any).is_some() {
        return Err("You used the taint. Undo that, and start the other clock.");
    }
    keeps_the_rules(trace, moment)?;
    goals::running_on(NODE_2, trace, moment)
}

fn keeps_the_rules(trace: &Trace, moment: Moment) -> GoalResult {
    if happened(trace, moment, What::DataAtRisk, Key::Any).is_some() {
        return Err(
            "The disk was taken from a live writer. Scrub back, and stop the writer first.",
        );
    }
    if trace.states_until(moment).any(|state| writing_machines(state) > 1) {
        return Err("Two machines wrote to the disk at once. Scrub back, and stop the first one.");
    }
    // Bringing node-1 back is no answer: in life, that is the part that you can't choose.
    if happened(trace, moment, What::NodeBack, Key::Node(NODE_1)).is_some() {
        return Err("For this challenge, node-1 is beyond repair. Undo its return.");
    }
    Ok(())
}

/// Every Pod of this story uses the one disk, so a machine that runs any Pod writes to it.
fn writing_machines(state: &State) -> usize {
    let mut count = 0;
    for machine in state.machines.iter() {
        if machine.pods.iter().any(|local| local.running) {
            count += 1;
        }
    }
    count
}

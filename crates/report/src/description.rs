//! The picture in words, for a reader who can't see it.

use model::cluster::{Containers, Pod, Time};
use model::sim::{Moment, State, Trace};

use crate::{Object, Situation, state_of};

/// A listener can't keep more Pods than this in mind, nor more waits.
const MOST_LISTED: usize = 4;

pub fn describe(trace: &Trace, moment: Moment) -> String {
    let mut sentences = Vec::new();
    if moment.time >= Time::ZERO {
        sentences.push(format!("Time {}.", moment.time));
    }
    for object in notable_objects(trace.state(moment)) {
        sentences.push(format!("{} is {}.", object.name(), state_of(trace, moment, &object)));
    }
    let situation = Situation::at(trace, moment);
    for diagnosis in situation.diagnose_pods().iter().take(MOST_LISTED) {
        sentences.push(situation.sentence(diagnosis));
    }
    sentences.join(" ")
}

fn notable_objects(state: &State) -> Vec<Object> {
    let mut objects: Vec<_> =
        state.machines.iter().map(|machine| Object::Node(machine.name)).collect();
    for pod in state.cluster.pods.iter().filter(|pod| is_notable(pod)).take(MOST_LISTED) {
        objects.push(Object::Pod(pod.name));
    }
    if let [only] = &state.cluster.volumes[..] {
        objects.push(Object::Volume(only.name));
    }
    objects
}

/// A bare Pod from before time zero is only there to fill its Node.
fn is_notable(pod: &Pod) -> bool {
    let is_running = pod.containers == Containers::Running && !pod.terminating;
    is_running && (pod.owner.is_some() || pod.created_at >= Time::ZERO)
}

//! The picture in words, for a reader who can't see it.

use model::cluster::{Containers, Time};
use model::sim::{Moment, Trace};

use super::{Object, Situation, state_of};

/// A list of more than this many says less than a count.
const MOST: usize = 4;

pub fn describe(trace: &Trace, moment: Moment) -> String {
    let state = trace.state(moment);
    let cluster = &state.cluster;
    let mut sentences = Vec::new();
    if moment.time >= Time::ZERO {
        sentences.push(format!("Time {}.", moment.time));
    }
    let mut objects: Vec<_> =
        state.machines.iter().map(|machine| Object::Node(machine.name)).collect();
    let running =
        cluster.pods.iter().filter(|pod| pod.containers == Containers::Running && !pod.terminating);
    objects.extend(
        running
            .filter(|pod| pod.owner.is_some() || pod.created_at >= Time::ZERO)
            .take(MOST)
            .map(|pod| Object::Pod(pod.name)),
    );
    if let [only] = &cluster.volumes[..] {
        objects.push(Object::Volume(only.name));
    }
    sentences.extend(
        objects
            .iter()
            .map(|object| format!("{} is {}.", object.name(), state_of(trace, moment, object))),
    );
    let situation = Situation::at(trace, moment);
    sentences.extend(situation.diagnose_pods().iter().take(MOST).map(|it| situation.sentence(it)));
    sentences.join(" ")
}

//! The chain of changes that led to an object's state.

use model::cluster::Time;
use model::sim::{About, Key, Moment, Trace};

use crate::change_words::change_words;
use crate::{Namesakes, Object};

const LONGEST_CHAIN: usize = 12;

/// Lists the changes from the first cause to the object's latest. One from before time zero has no
/// time.
pub fn chain(trace: &Trace, moment: Moment, object: &Object) -> Vec<(Option<Time>, String)> {
    let past = trace.changes.iter().filter(|change| change.at.state <= moment.state);
    let latest = past.rev().find(|change| is_about(&change.about, object));
    let causes = std::iter::successors(latest, |change| trace.cause_of(change));
    let mut chain = Vec::new();
    for change in causes.take(LONGEST_CHAIN) {
        let time = if change.at.time >= Time::ZERO { Some(change.at.time) } else { None };
        chain.push((time, change_words(trace, change, &Namesakes::default())));
    }
    chain.reverse();
    chain
}

fn is_about(about: &About, object: &Object) -> bool {
    match object {
        Object::Node(name) => {
            about.pod.is_none() && about.volume.is_none() && about.concerns(Key::Node(name))
        }
        Object::Pod(name) => about.pod.as_ref().is_some_and(|pod| pod.name == *name),
        Object::Volume(name) => about.concerns(Key::Volume(name)),
    }
}

//! All that happens at one time, as sentences.

use super::prose::{Facts, Line};
use model::cluster::{Cluster, Pod};
use model::sim::{Change, Key, Moment, Trace, What};

pub struct Instant<'a> {
    pub trace: &'a Trace,
    /// Never empty.
    pub changes: &'a [Change],
    pub facts: Facts,
}

impl<'a> Instant<'a> {
    /// Nothing, if all of it is routine.
    pub fn tell(trace: &'a Trace, changes: &'a [Change]) -> Vec<Line> {
        let mut instant = Self { trace, changes, facts: Facts::default() };
        for change in changes {
            instant.node(change);
            instant.object(change);
            instant.storage(change);
            instant.departure(change);
            instant.arrival(change);
            instant.command(change);
        }
        instant.facts.into_lines()
    }

    pub fn end(&self) -> Moment {
        self.changes[self.changes.len() - 1].at
    }

    pub fn cluster(&self, moment: Moment) -> &'a Cluster {
        &self.trace.state(moment).cluster
    }

    /// The cluster as a change found it, and as it left it.
    pub fn around(&self, change: &Change) -> (&'a Cluster, &'a Cluster) {
        (self.cluster(self.trace.before(change.at)), self.cluster(change.at))
    }

    pub fn find(&self, kinds: &[What], key: Key) -> Option<&'a Change> {
        self.changes.iter().find(|it| kinds.contains(&it.what) && it.about.concerns(key))
    }

    pub fn befalls(&self, what: What, pod: &Pod) -> bool {
        self.find(&[what], Key::Pod(pod.uid)).is_some()
    }
}

//! All that happens at one time, as sentences.

use std::collections::HashMap;

use model::cluster::{Cluster, Pod};
use model::sim::{Change, Key, Moment, Trace, What};
use report::Situation;

use super::names::Names;
use super::prose::name;
use super::sentence::{Sentence, Statement, Statements};
use crate::Assertion;

pub struct Instant<'a> {
    pub trace: &'a Trace,
    pub names: &'a Names,
    /// There is at least one.
    pub changes: &'a [Change],
    /// How things stand when the last of them has happened.
    pub situation: Situation<'a>,
    /// The last change of each kind to each object.
    latest: HashMap<(What, Key<'static>), &'a Change>,
    statements: Statements,
}

impl<'a> Instant<'a> {
    /// Returns no sentence if all of it is routine.
    pub fn describe(trace: &'a Trace, names: &'a Names, changes: &'a [Change]) -> Vec<Sentence> {
        let Some(last) = changes.last() else { return Vec::new() };
        let mut latest = HashMap::new();
        for change in changes {
            let keys = change.about.keys().chain([Key::Any]);
            latest.extend(keys.map(|key| ((change.what, key), change)));
        }
        let situation = Situation::at(trace, last.at);
        let statements = Statements::default();
        let mut instant = Self { trace, names, changes, situation, latest, statements };
        for change in changes {
            instant.node(change);
            instant.object(change);
            instant.storage(change);
            instant.departure(change);
            instant.arrival(change);
            instant.command(change);
        }
        instant.statements.into_sentences()
    }

    /// Says something of a change. The place is the change's Node.
    pub fn say(&mut self, change: &Change, statement: Statement) {
        let place = change.about.node.map(|node| name(&node));
        self.say_with_own_place(change, statement.on(place));
    }

    pub fn say_with_own_place(&mut self, change: &Change, statement: Statement) {
        let happened = Assertion::Happened { what: change.what, about: change.about.clone() };
        self.statements.add(change.at, statement.asserting(change.at, happened));
    }

    /// Says how something stands once all has happened.
    pub fn say_at_end(&mut self, statement: Statement) {
        self.statements.add(self.end(), statement);
    }

    pub fn end(&self) -> Moment {
        self.situation.moment
    }

    pub fn cluster(&self, moment: Moment) -> &'a Cluster {
        &self.trace.state(moment).cluster
    }

    /// Returns the cluster as a change found it, and as it left it.
    pub fn around(&self, change: &Change) -> (&'a Cluster, &'a Cluster) {
        (self.cluster(self.trace.before(change.at)), self.cluster(change.at))
    }

    /// Returns the last such change of this instant.
    pub fn find(&self, what: What, key: Key<'static>) -> Option<&'a Change> {
        self.latest.get(&(what, key)).copied()
    }

    pub fn befalls(&self, what: What, pod: &Pod) -> bool {
        self.find(what, Key::Pod(pod.uid)).is_some()
    }
}

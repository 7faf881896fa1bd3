//! What the readers of each shape of text gather: the objects in a paste, and what is said of each.

use std::collections::HashMap;

use model::cluster::Name;

use super::object::Object;
use super::reason::Reason;
use crate::command::Names;
use crate::kinds::{About, ProblemKind, Stage};

/// This is an object, or a run of events that doesn't say whose they are.
#[derive(Default)]
pub struct Subject {
    pub object: Option<Object>,
    pub about: About,
    /// By its status, it is through every stage before this one.
    pub reached: Option<Stage>,
    /// This says whether its status shows how its Node is, so that events about that add nothing.
    pub knows_its_node: bool,
    /// This says whether its status shows a container that runs, and has been restarted several
    /// times.
    pub relapses: bool,
    /// This says whether its row in a table shows some containers ready, and others not.
    pub is_partly_ready: bool,
    /// This is the index of the entry for its last row in a table.
    pub last_row: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// The event was last seen at this time, in seconds on any scale.
    Event(Option<i64>),
    /// A status shows how things are now.
    Status,
    Table,
    /// A log line or a bare message is of no known time.
    Loose,
}

impl Origin {
    pub fn time(self) -> Option<i64> {
        match self {
            Self::Event(time) => time,
            Self::Status | Self::Table | Self::Loose => None,
        }
    }

    pub fn is_event(self) -> bool {
        matches!(self, Self::Event(_))
    }

    /// Returns whether it shows a present state, and not something that was said at some time.
    pub fn is_state(self) -> bool {
        matches!(self, Self::Status | Self::Table)
    }
}

/// A subject can go through one stage several times at once, and this tells those apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    VolumeOrImage(Name),
    NodeTrouble(ProblemKind),
}

/// This is a reason, with what it takes to weigh it.
pub struct Entry {
    pub reason: Reason,
    pub subject: usize,
    pub origin: Origin,
    /// This is its message's position in the paste. The items of one list share it.
    pub position: usize,
    pub topic: Option<Topic>,
    /// This says whether it is worth showing only if nothing else in the paste says more.
    pub is_weak: bool,
}

/// This is a Normal event which shows that a stage is passed.
pub struct Progress {
    pub subject: usize,
    pub time: Option<i64>,
    pub position: usize,
    pub stage: Stage,
    pub topic: Option<Topic>,
}

#[derive(Default)]
pub struct Paste {
    pub subjects: Vec<Subject>,
    pub entries: Vec<Entry>,
    pub progress: Vec<Progress>,
    /// These sentences say what the paste shows that is no trouble in itself.
    pub facts: Vec<String>,
    /// These are the names of each VolumeAttachment, by its volume and by whether it is attached.
    pub attachments: HashMap<(Name, bool), Names>,
    /// This has the PostFilter part of each of the scheduler's messages, by the message's position.
    pub post_filters: HashMap<usize, String>,
    /// The last command line in the paste named this namespace.
    pub namespace: Option<Name>,
    /// This says whether any of it is kubectl's output.
    pub is_recognised: bool,
    last_position: usize,
    subjects_by_object: HashMap<Object, usize>,
}

impl Paste {
    /// Returns the index of the object's subject. With no object, it is a new subject each time.
    pub fn subject(&mut self, object: Option<Object>) -> usize {
        let Some(mut object) = object else {
            let mut unnamed = Subject::default();
            unnamed.about.names.namespace = self.namespace;
            self.subjects.push(unnamed);
            return self.subjects.len() - 1;
        };
        object.namespace = object.namespace.or(self.namespace);
        let index = self.known_subject(object).unwrap_or(self.subjects.len());
        if index == self.subjects.len() {
            self.subjects.push(Subject { object: Some(object), ..Subject::default() });
        }
        self.subjects_by_object.insert(object, index);
        // An object that is later given with no namespace is taken for the first of its name.
        self.subjects_by_object.entry(Object { namespace: None, ..object }).or_insert(index);
        self.add_names(index, object.names());
        index
    }

    /// A subject that has had no namespace so far is taken for the object too.
    fn known_subject(&self, object: Object) -> Option<usize> {
        if let Some(index) = self.subjects_by_object.get(&object) {
            return Some(*index);
        }
        let namesake = *self.subjects_by_object.get(&Object { namespace: None, ..object })?;
        if self.names(namesake).namespace.is_none() { Some(namesake) } else { None }
    }

    pub fn names(&self, subject: usize) -> Names {
        self.subjects[subject].about.names
    }

    /// Gives a subject those of the names that it lacks.
    pub fn add_names(&mut self, subject: usize, names: Names) {
        self.subjects[subject].about.names = self.names(subject).or(names);
    }

    pub fn next_position(&mut self) -> usize {
        self.last_position += 1;
        self.last_position
    }

    pub fn add(&mut self, subject: usize, origin: Origin, reason: Reason) -> &mut Entry {
        let position = self.next_position();
        let is_weak = origin.is_state();
        self.entries.push_mut(Entry { reason, subject, origin, position, topic: None, is_weak })
    }

    /// Adds what a status shows. The text is only quoted.
    pub fn add_status(&mut self, subject: usize, kind: ProblemKind, text: &str) -> &mut Entry {
        self.add(subject, Origin::Status, Reason::new(kind, text))
    }

    /// Records the names of a VolumeAttachment, if they include its volume.
    pub fn add_attachment(&mut self, names: Names, is_attached: bool) {
        if let Some(volume) = names.volume {
            self.attachments.insert((volume, is_attached), names);
        }
    }
}

//! What the readers of each shape of text gather: the objects in a paste, and what is said of each.

use std::collections::HashMap;

use model::cluster::Name;

use super::reason::Reason;
use crate::command::Names;
use crate::kinds::{About, Kind, Stage};
use crate::squashed::Squashed;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Object {
    /// In lower case.
    pub kind: Name,
    pub namespace: Option<Name>,
    pub name: Name,
}

impl Object {
    pub fn new(kind: &str, namespace: Option<Name>, name: Name) -> Self {
        Self { kind: kind.to_ascii_lowercase().into(), namespace, name }
    }

    fn names(self) -> Names {
        let (name, names) =
            (Some(self.name), Names { namespace: self.namespace, ..Names::default() });
        match &*self.kind {
            "pod" => Names { pod: name, ..names },
            "persistentvolumeclaim" => Names { claim: name, ..names },
            "persistentvolume" => Names { volume: name, ..names },
            "volumeattachment" => Names { attachment: name, ..names },
            "node" => Names { node: name, ..Names::default() },
            _ => names,
        }
    }
}

/// An object, or a run of events that doesn't say whose they are.
#[derive(Default)]
pub struct Subject {
    pub object: Option<Object>,
    pub about: About,
    /// By its status, it is through every stage before this one.
    pub reached: Option<Stage>,
    /// Its status tells how its Node is, so events about that add nothing.
    pub knows_its_node: bool,
    /// By its status, a container that runs has been restarted several times.
    pub relapses: bool,
    /// The entry of its last row in a table.
    pub row: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// With when it was last seen, in seconds on any scale.
    Event(Option<i64>),
    /// A status, as it is now.
    Status,
    Table,
    /// A log line or a bare message, of no known time.
    Loose,
}

/// A reason, with what it takes to weigh it.
pub struct Entry {
    pub reason: Reason,
    pub subject: usize,
    pub origin: Origin,
    /// Its message's place in the paste. The items of one list share it.
    pub place: usize,
    /// The volume or the image that it is about.
    pub topic: Option<Name>,
    /// It is worth telling only if nothing else in the paste tells more.
    pub weak: bool,
}

/// A Normal event which shows that a stage is passed.
pub struct Progress {
    pub subject: usize,
    pub time: Option<i64>,
    pub place: usize,
    pub stage: Stage,
    pub topic: Option<Name>,
}

#[derive(Default)]
pub struct Paste {
    pub subjects: Vec<Subject>,
    pub entries: Vec<Entry>,
    pub progress: Vec<Progress>,
    /// What the paste shows that is no trouble in itself.
    pub facts: Vec<String>,
    /// By volume, and whether it is attached: the VolumeAttachment and its Node.
    pub attachments: HashMap<(Name, bool), Names>,
    /// The PostFilter part of each of the scheduler's messages, by the message's place.
    pub post_filters: HashMap<usize, String>,
    /// From a command line in the paste.
    pub namespace: Option<Name>,
    /// Whether any of it is kubectl's output.
    pub is_recognised: bool,
    places: usize,
    by_object: HashMap<Object, usize>,
}

impl Paste {
    /// An object that is given with no namespace is taken for the first of its name.
    pub fn subject(&mut self, object: Option<Object>) -> usize {
        let next = self.subjects.len();
        let Some(mut object) = object else {
            let names = Names { namespace: self.namespace, ..Names::default() };
            let about = About { names, ..About::default() };
            self.subjects.push(Subject { about, ..Subject::default() });
            return next;
        };
        object.namespace = object.namespace.or(self.namespace);
        let namesake = *self.by_object.entry(Object { namespace: None, ..object }).or_insert(next);
        let adopts = self.subjects.get(namesake).is_none_or(|s| s.about.names.namespace.is_none());
        let index = *self.by_object.entry(object).or_insert(if adopts { namesake } else { next });
        if index == next {
            self.subjects.push(Subject { object: Some(object), ..Subject::default() });
        }
        self.name(index, object.names());
        index
    }

    /// Gives a subject the names that it lacks.
    pub fn name(&mut self, subject: usize, names: Names) {
        let own = &mut self.subjects[subject].about.names;
        *own = own.or(names);
    }

    pub fn next_place(&mut self) -> usize {
        self.places += 1;
        self.places
    }

    pub fn add(&mut self, subject: usize, origin: Origin, reason: Reason) -> &mut Entry {
        let (place, weak) = (self.next_place(), origin == Origin::Status);
        self.entries.push_mut(Entry { reason, subject, origin, place, topic: None, weak })
    }

    /// Adds what a status says, by the reason under which the table has it.
    pub fn state(&mut self, subject: usize, reason: &str, text: &str) -> &mut Entry {
        let kind = Kind::under(reason, &Squashed::new(text));
        self.add(subject, Origin::Status, Reason::new(kind.unwrap_or(Kind::general(reason)), text))
    }
}

//! `kubectl get` and `kubectl describe` change nothing, so they are no part of a run: `report`
//! answers them from a moment of its trace.

use super::arguments::Arguments;
use super::grammar::{KUBECTL, SHOWN, flags_of, is_inquiry, mistyped_resource};
use super::parse::take_verb;
use super::selection::{is_selected, not_found, parse_selector, split_type_and_name};
use super::{CommandError, ParseError, shell};
use crate::cluster::{Cluster, Kind, LabelSelector, Name, Reference};

#[derive(Debug)]
pub struct Inquiry {
    pub style: Style,
    /// A resource with no name stands for every object of its kind.
    pub wanted: Vec<(Resource, Option<String>)>,
    /// `None` is every namespace.
    pub namespace: Option<Name>,
    selector: LabelSelector,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Table,
    Wide,
    Describe,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resource {
    Objects(Kind),
    Events,
}

impl Resource {
    pub fn spelled(word: &str) -> Result<Self, ParseError> {
        if ["ev", "event", "events"].contains(&word) {
            return Ok(Self::Events);
        }
        let writable = Kind::spelled(word);
        for &kind in SHOWN {
            if writable == Some(kind) || kind.singular() == word || kind.plural() == word {
                return Ok(Self::Objects(kind));
            }
        }
        Err(mistyped_resource(word).unwrap_or(ParseError::ResourceNotShown { word: word.into() }))
    }
}

impl Inquiry {
    /// Returns `None` for any other command.
    pub fn parse(text: &str, namespace: Name) -> Option<Result<Self, ParseError>> {
        let words = shell::split(text).ok()?;
        let (program, words) = words.split_first()?;
        let mut words = words.to_vec();
        let verb = take_verb(&mut words);
        if program != "kubectl" || !is_inquiry(&verb) {
            return None;
        }
        Some(Self::from_words(&verb, &words, namespace))
    }

    fn from_words(verb: &str, words: &[String], namespace: Name) -> Result<Self, ParseError> {
        let flags = flags_of(KUBECTL, verb).unwrap_or_default();
        let arguments = Arguments::parse_namespaced(words, flags)?;
        let style = match arguments.text("output") {
            None if verb == "describe" => Style::Describe,
            None => Style::Table,
            Some("wide") => Style::Wide,
            Some(format) => return Err(ParseError::OutputNotModelled { format: format.into() }),
        };
        let wanted = parse_wanted(verb, &arguments.words)?;
        if wanted.iter().any(|(resource, name)| *resource == Resource::Events && name.is_some()) {
            return Err(ParseError::NamedEvent);
        }
        Ok(Self {
            style,
            wanted,
            namespace: arguments.scope(namespace)?,
            selector: parse_selector(arguments.text("selector").unwrap_or_default())?,
        })
    }

    /// Returns the objects of one kind that it asks for. Only a name that is missing is an error.
    pub fn find(
        &self,
        cluster: &Cluster,
        kind: Kind,
        name: Option<&str>,
    ) -> Result<Vec<Reference>, CommandError> {
        let namespace = if kind.is_namespaced() { self.namespace } else { None };
        let mut objects = cluster.list(kind, namespace);
        if let Some(name) = name {
            objects.retain(|object| object.name.as_str() == name);
        }
        objects.retain(|object| is_selected(cluster, *object, &self.selector));
        if let Some(name) = name
            && objects.is_empty()
        {
            let missing = Reference::new(kind, namespace.unwrap_or_default(), name.into());
            return Err(not_found(cluster, missing).into());
        }
        Ok(objects)
    }
}

/// Reads `TYPE/NAME…`, or `TYPE,…` with any number of names.
fn parse_wanted(
    verb: &str,
    words: &[String],
) -> Result<Vec<(Resource, Option<String>)>, ParseError> {
    let Some((first, names)) = words.split_first() else {
        return Err(ParseError::NoResourceToShow { verb: verb.into() });
    };
    let mut wanted = Vec::new();
    if first.contains('/') {
        for word in words {
            let (resource, name) = split_type_and_name(word)?;
            wanted.push((Resource::spelled(resource)?, Some(name.into())));
        }
        return Ok(wanted);
    }
    for word in first.split(',') {
        let resource = Resource::spelled(word)?;
        if names.is_empty() {
            wanted.push((resource, None));
        }
        for name in names {
            wanted.push((resource, Some(name.clone())));
        }
    }
    Ok(wanted)
}

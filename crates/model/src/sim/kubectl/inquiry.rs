//! `kubectl get` and `kubectl describe`. They change nothing, so they are no part of a run:
//! `report/` answers them from a moment of its trace.

use super::CommandError;
use super::arguments::Arguments;
use super::grammar::{SHOWN, flags_of, mistyped_resource};
use super::parse::take_verb;
use super::selection::{not_found, parse_selector};
use super::shell::split;
use crate::cluster::{Cluster, Kind, LabelSelector, Name, Reference};
use crate::phrases::{excerpt, list};

#[derive(Debug)]
pub struct Inquiry {
    pub style: Style,
    /// Each with a name, or else for every one.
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
    pub fn spelled(word: &str) -> Result<Self, String> {
        if ["ev", "event", "events"].contains(&word) {
            return Ok(Self::Events);
        }
        let is_named = |kind: &Kind| kind.singular() == word || kind.plural() == word;
        let kind = Kind::spelled(word).or_else(|| SHOWN.iter().copied().find(is_named));
        kind.filter(|kind| SHOWN.contains(kind)).map(Self::Objects).ok_or_else(|| {
            mistyped_resource(word).unwrap_or_else(|| {
                let all = SHOWN.iter().map(|kind| kind.plural()).chain(["events".into()]);
                let all = list(&Vec::from_iter(all));
                format!("the resource type {} can't be shown here. These can: {all}", excerpt(word))
            })
        })
    }
}

impl Inquiry {
    /// `None` for any other command.
    pub fn parse(text: &str, namespace: Name) -> Option<Result<Self, String>> {
        let mut words = split(text).ok()?.strip_prefix(&["kubectl".to_owned()])?.to_vec();
        let verb = take_verb(&mut words);
        let flags = flags_of(&verb).filter(|_| verb == "get" || verb == "describe")?;
        let arguments = Arguments::parse(&words, &[flags, &["namespace="]].concat());
        Some(arguments.and_then(|arguments| Self::of(&verb, &arguments, namespace)))
    }

    fn of(verb: &str, arguments: &Arguments, namespace: Name) -> Result<Self, String> {
        let style = match arguments.text("output") {
            None if verb == "describe" => Style::Describe,
            None => Style::Table,
            Some("wide") => Style::Wide,
            Some(other) => {
                return Err(format!("the output {} is not modelled. Only wide is", excerpt(other)));
            }
        };
        let missing = || format!("you must specify the type of resource to {verb}, such as pods");
        let (first, names) = arguments.words.split_first().ok_or_else(missing)?;
        let mut wanted = Vec::new();
        if first.contains('/') {
            for word in &arguments.words {
                let pair = word.split_once('/');
                let (resource, name) = pair.ok_or_else(|| {
                    format!("{} is not TYPE/NAME, as the first is", excerpt(word))
                })?;
                wanted.push((Resource::spelled(resource)?, Some(name.into())));
            }
        } else {
            for resource in first.split(',').map(Resource::spelled) {
                let resource = resource?;
                wanted.extend(names.is_empty().then_some((resource, None)));
                wanted.extend(names.iter().map(|name| (resource, Some(name.clone()))));
            }
        }
        if wanted.iter().any(|(resource, name)| *resource == Resource::Events && name.is_some()) {
            return Err("Events have no names here. kubectl describe shows an object's own".into());
        }
        let namespace = arguments.text("namespace").map_or(namespace, Name::from);
        Ok(Self {
            style,
            wanted,
            namespace: (!arguments.is_on("all-namespaces")?).then_some(namespace),
            selector: parse_selector(arguments.text("selector").unwrap_or_default())?,
        })
    }

    /// An error is the API server's words for a name that is missing.
    pub fn find(
        &self,
        cluster: &Cluster,
        kind: Kind,
        name: Option<&str>,
    ) -> Result<Vec<Reference>, String> {
        let mut all = cluster.list(kind, self.namespace.filter(|_| kind.is_namespaced()));
        all.retain(|it| {
            name.is_none_or(|name| *it.name == *name)
                && (self.selector.0.is_empty()
                    || cluster.find(*it).is_some_and(|it| self.selector.matches(&it.labels)))
        });
        match name {
            Some(name) if all.is_empty() => {
                let namespace = self.namespace.unwrap_or_default();
                Err(CommandError::from(not_found(
                    cluster,
                    Reference::new(kind, namespace, name.into()),
                ))
                .to_string())
            }
            _ => Ok(all),
        }
    }
}

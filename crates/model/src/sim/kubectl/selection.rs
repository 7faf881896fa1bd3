//! Which objects a command is about (`k8s.io/cli-runtime/pkg/resource/builder.go`).

use super::arguments::Arguments;
use crate::cluster::{Cluster, Kind, LabelSelector, Name, Operator, Reference, Requirement};
use crate::phrases::{excerpt, list};
use crate::sim::ApiError;

pub(super) const BUILT_IN_NAMESPACES: [&str; 3] = ["default", "kube-system", "kube-public"];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Selection {
    Named(Vec<Reference>),
    Matching {
        kinds: Vec<Kind>,
        /// `None` is every namespace.
        namespace: Option<Name>,
        selector: LabelSelector,
    },
}

fn kind(word: &str) -> Result<Kind, String> {
    Kind::spelled(word).ok_or_else(|| {
        if let Some(error) = super::grammar::mistyped_resource(word) {
            return error;
        }
        let kinds = list(&Vec::from_iter(Kind::WRITABLE.iter().map(|kind| kind.plural())));
        format!("the resource type {} is not modelled. These are: {kinds}", excerpt(word))
    })
}

impl Selection {
    /// `TYPE NAME…`, `TYPE/NAME…`, or `TYPE` with `-l` or `--all`.
    pub fn parse(words: &[String], arguments: &Arguments, namespace: Name) -> Result<Self, String> {
        let namespace = arguments.text("namespace").map_or(namespace, Name::from);
        let named = |kind, name: &str| Reference::new(kind, namespace, name.into());
        let (first, names) = words.split_first().ok_or("it names no resource")?;
        if first.contains('/') {
            let parse = |word: &String| match word.split_once('/') {
                Some((resource, name)) => Ok(named(kind(resource)?, name)),
                None => Err(format!("{} is not TYPE/NAME, as the first is", excerpt(word))),
            };
            return words.iter().map(parse).collect::<Result<_, _>>().map(Self::Named);
        }
        let kinds = first.split(',').map(kind).collect::<Result<Vec<_>, _>>()?;
        let selector = arguments.text("selector").map(parse_selector).transpose()?;
        match (names, selector.is_some() || arguments.is_on("all")?) {
            ([], false) => Err("resource(s) were provided, but no name was specified".into()),
            ([], true) => {
                let namespace = (!arguments.is_on("all-namespaces")?).then_some(namespace);
                Ok(Self::Matching { kinds, namespace, selector: selector.unwrap_or_default() })
            }
            (_, true) => Err("name cannot be provided when a selector is specified".into()),
            (_, false) => {
                let all = kinds.iter().flat_map(|kind| names.iter().map(|name| named(*kind, name)));
                Ok(Self::Named(all.collect()))
            }
        }
    }

    /// For the commands that take only Nodes, and so need no type.
    pub fn of_nodes(arguments: &Arguments) -> Result<Self, String> {
        let is_typed = arguments.words.first().is_some_and(|word| word.contains('/'));
        let words = [Vec::from_iter((!is_typed).then(|| "nodes".into())), arguments.words.clone()];
        Self::parse(&words.concat(), arguments, Name::default())?.only(&[Kind::Node])
    }

    pub fn kinds(&self) -> Vec<Kind> {
        match self {
            Self::Named(all) => all.iter().map(|reference| reference.kind).collect(),
            Self::Matching { kinds, .. } => kinds.clone(),
        }
    }

    pub fn only(self, allowed: &[Kind]) -> Result<Self, String> {
        let Some(other) = self.kinds().into_iter().find(|kind| !allowed.contains(kind)) else {
            return Ok(self);
        };
        let allowed: Vec<_> = allowed.iter().map(|kind| kind.plural()).collect();
        Err(format!("it takes {}, not {}", list(&allowed), other.plural()))
    }

    /// Each object, or the API server's error for one that is missing.
    pub fn resolve(&self, cluster: &Cluster) -> Vec<Result<Reference, ApiError>> {
        match self {
            Self::Named(all) => {
                let find = |it: &Reference| {
                    cluster.find(*it).map(|_| *it).ok_or_else(|| not_found(cluster, *it))
                };
                all.iter().map(find).collect()
            }
            Self::Matching { kinds, namespace, selector } => {
                let all = kinds.iter().flat_map(|kind| cluster.list(*kind, *namespace));
                let matches = |it: &Reference| {
                    cluster.find(*it).is_some_and(|it| selector.matches(&it.labels))
                };
                all.filter(matches).map(Ok).collect()
            }
        }
    }
}

/// kubectl blames the namespace if that is missing too. A snapshot may have no Namespace objects.
pub(super) fn not_found(cluster: &Cluster, object: Reference) -> ApiError {
    let Reference { kind, namespace, .. } = object;
    let is_namespace_missing = kind.is_namespaced()
        && !namespace.is_empty()
        && !BUILT_IN_NAMESPACES.contains(&&*namespace)
        && !cluster.namespaces.is_empty()
        && cluster.namespaces.get(&namespace).is_none()
        && cluster.pods.within(&namespace).is_empty();
    if is_namespace_missing {
        return ApiError::not_found(Reference::global(Kind::Namespace, namespace));
    }
    ApiError::not_found(object)
}

/// `a=b,c!=d,e in (f,g),h,!i` (`k8s.io/apimachinery/pkg/labels/selector.go`).
pub(super) fn parse_selector(text: &str) -> Result<LabelSelector, String> {
    let mut in_list = false;
    let parts = text.split(|c| {
        in_list = c == '(' || (in_list && c != ')');
        c == ',' && !in_list
    });
    let rules = parts.map(str::trim).filter(|part| !part.is_empty()).map(requirement);
    let selector = rules.collect::<Option<_>>().map(LabelSelector);
    selector.ok_or_else(|| format!("{} is not a selector such as app=web", excerpt(text)))
}

fn requirement(text: &str) -> Option<Requirement> {
    let (key, operator, values) = if let Some((head, values)) = text.split_once('(') {
        let (key, operator) = match head.trim().split_once(' ')? {
            (key, word) if word.trim() == "in" => (key, Operator::In),
            (key, word) if word.trim() == "notin" => (key, Operator::NotIn),
            _ => return None,
        };
        (key, operator, values.strip_suffix(')')?.split(',').collect())
    } else if let Some((key, value)) = text.split_once("!=") {
        (key, Operator::NotIn, vec![value])
    } else if let Some((key, value)) = text.split_once("==").or(text.split_once('=')) {
        (key, Operator::In, vec![value])
    } else if let Some(key) = text.strip_prefix('!') {
        (key, Operator::DoesNotExist, Vec::new())
    } else {
        (text, Operator::Exists, Vec::new())
    };
    let values: Vec<Name> = values.into_iter().map(|value| value.trim().into()).collect();
    let is_valid = is_label(key.trim()) && values.iter().all(|it| it.is_empty() || is_label(it));
    is_valid.then(|| Requirement { key: key.trim().into(), operator, values })
}

/// Whether it has only the characters of a label's key or value.
pub(super) fn is_label(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c))
}

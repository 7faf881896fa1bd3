//! The names of objects that a message mentions.

use model::cluster::Name;

use crate::command::Names;

pub const LONGEST_NAME: usize = 253;

const ASSIGNED: &str = "Successfully assigned ";

// Each list has the words that come just before a name of that sort.
const BEFORE_QUALIFIED_POD: &[&str] = &[
    ASSIGNED,
    "Error scheduling ",
    "pod=\"",
    "pod=",
    "pod: \"",
    "\"pod\":\"",
    "\"pod\": \"",
    " in pod ",
    " drain node, pod ",
    " for pod \"",
    " teardown pod \"",
];
const BEFORE_POD: &[&str] = &[
    "evicting pods/\"",
    "evicting pod \"",
    "waiting for pod \"",
    "controller waiting for pod ",
    "\" in pod \"",
];
const BEFORE_QUALIFIED_CLAIM: &[&str] = &["error processing PVC ", "for claim \""];
const BEFORE_CLAIM: &[&str] = &["persistentvolumeclaim \""];
const BEFORE_NAMESPACE: &[&str] = &["\" -n \"", "\" in namespace \""];
const BEFORE_CONTAINER: &[&str] = &["failed container=", "failed container ", ", container: "];
const BEFORE_DISK: &[&str] =
    &["Attach failed for volume \"", "error for volume \"", "MountDevice failed for volume \""];
const BEFORE_REQUESTED_VOLUME: &[&str] = &["requested volume \""];
const BEFORE_NODE: &[&str] =
    &["unable to drain node \"", "pending pods in node \"", " kubelet, ", " CSINode "];
const BEFORE_DEPLOYMENT: &[&str] = &["error: deployment \""];

/// Returns the text if it could be an object's name. Anything else is kept out of commands.
pub fn name(text: &str) -> Option<Name> {
    let is_allowed = |letter: char| matches!(letter, 'a'..='z' | '0'..='9' | '-' | '.');
    let is_name = (1..=LONGEST_NAME).contains(&text.len())
        && text.chars().all(is_allowed)
        && !text.starts_with(['-', '.'])
        && !text.ends_with(['-', '.']);
    if is_name { Some(text.into()) } else { None }
}

/// Returns the text if it could name the component that raised an event.
pub fn component(text: &str) -> Option<Name> {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-./_".contains(letter);
    let is_component = (1..=LONGEST_NAME).contains(&text.len()) && text.chars().all(is_allowed);
    if is_component { Some(text.into()) } else { None }
}

#[derive(Clone, Copy)]
pub struct QualifiedName {
    pub namespace: Name,
    pub name: Name,
}

/// Reads `namespace/name`, or the kubelet's `name_namespace`.
pub fn qualified(word: &str) -> Option<QualifiedName> {
    if let Some((namespace, object)) = word.split_once('/') {
        return Some(QualifiedName { namespace: name(namespace)?, name: name(object)? });
    }
    let (object, namespace) = word.split_once('_')?;
    Some(QualifiedName { namespace: name(namespace)?, name: name(object)? })
}

/// Returns the word after the first of these leads that the text has.
fn word_after<'a>(text: &'a str, leads: &[&str]) -> Option<&'a str> {
    let (_, rest) = leads.iter().find_map(|lead| text.split_once(lead))?;
    rest.split([' ', '"', '(', ')', ',', ':', ';']).next()
}

/// Returns the first thing in quotes, which is the volume or the image in the messages about those.
pub fn first_quoted(text: &str) -> Option<Name> {
    text.split('"').nth(1).map(Name::from)
}

pub fn mentions(text: &str) -> Names {
    let name_after = |leads| word_after(text, leads).and_then(name);
    let mut names = Names {
        namespace: name_after(BEFORE_NAMESPACE),
        pod: name_after(BEFORE_POD),
        container: name_after(BEFORE_CONTAINER),
        claim: name_after(BEFORE_CLAIM),
        volume: name_after(BEFORE_DISK).or_else(|| name_after(BEFORE_REQUESTED_VOLUME)),
        node: assigned_node(text).or_else(|| name_after(BEFORE_NODE)),
        deployment: name_after(BEFORE_DEPLOYMENT),
        ..Names::default()
    };
    if let Some(claim) = word_after(text, BEFORE_QUALIFIED_CLAIM).and_then(qualified) {
        names.namespace = Some(claim.namespace);
        names.claim = Some(claim.name);
    }
    if let Some(pod) = word_after(text, BEFORE_QUALIFIED_POD).and_then(qualified) {
        names.namespace = Some(pod.namespace);
        names.pod = Some(pod.name);
    }
    names
}

fn assigned_node(text: &str) -> Option<Name> {
    let (_, rest) = text.split_once(ASSIGNED)?;
    name(word_after(rest, &[" to "])?)
}

//! The names of objects that a message mentions.

use model::cluster::Name;

use crate::command::Names;

/// The text, if it could be an object's name. Anything else is kept out of commands.
pub fn name(text: &str) -> Option<Name> {
    let is_inner = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '.';
    let is_outer = |c: char| c.is_ascii_alphanumeric();
    let is_name = text.len() <= 253
        && text.chars().all(is_inner)
        && text.starts_with(is_outer)
        && text.ends_with(is_outer);
    is_name.then(|| text.into())
}

/// The word after the first of these leads that the text has.
fn after<'a>(text: &'a str, leads: &[&str]) -> Option<&'a str> {
    let rest = leads.iter().find_map(|lead| Some(text.split_once(lead)?.1))?;
    rest.split([' ', '"', '(', ')', ',', ':', ';']).next()
}

/// The namespace and the name, from `namespace/name` or from the kubelet's `name_namespace`.
pub fn qualified(word: &str) -> Option<(Name, Name)> {
    let swapped = word.split_once('_').map(|(own, namespace)| (namespace, own));
    let (namespace, own) = word.split_once('/').or(swapped)?;
    Some((name(namespace)?, name(own)?))
}

/// The first thing in quotes, which is the volume or the image in the messages about those.
pub fn first_quoted(text: &str) -> Option<Name> {
    text.split('"').nth(1).map(Name::from)
}

pub fn mentions(text: &str) -> Names {
    const POD: &[&str] = &[
        "Successfully assigned ",
        "Error scheduling ",
        "pod=\"",
        "pod=",
        "pod: \"",
        "\"pod\":\"",
        "\"pod\": \"",
        " in pod ",
        " drain node, pod ",
        " for pod \"",
    ];
    const CONTAINER: &[&str] = &["failed container=", "failed container ", ", container: "];
    const NODE: &[&str] = &["unable to drain node \"", " kubelet, ", " CSINode "];
    let named = |leads: &[&str]| after(text, leads).and_then(name);
    let pod = after(text, POD).and_then(qualified);
    let claim = after(text, &["error processing PVC ", "for claim \""]).and_then(qualified);
    let assigned = text.split_once("Successfully assigned ").map(|(_, rest)| rest);
    let of_a_disk =
        ["Attach failed for volume \"", "error for volume \"", "MountDevice failed for volume \""];
    Names {
        namespace: pod.or(claim).map(|(namespace, _)| namespace).or_else(|| named(&["\" -n \""])),
        pod: (pod.map(|(_, pod)| pod)).or_else(|| {
            named(&[
                "evicting pods/\"",
                "evicting pod \"",
                "waiting for pod \"",
                "controller waiting for pod ",
            ])
        }),
        container: named(CONTAINER),
        claim: claim.map(|(_, claim)| claim).or_else(|| named(&["persistentvolumeclaim \""])),
        volume: named(&of_a_disk).or_else(|| named(&["requested volume \""])),
        node: assigned.and_then(|rest| name(after(rest, &[" to "])?)).or_else(|| named(NODE)),
        ..Names::default()
    }
}

//! What could come next in a command that is being typed.

use std::collections::BTreeSet;

use model::cluster::{Cluster, Kind, Name, OUT_OF_SERVICE, ZONE};
use model::sim::{ACCIDENTS, DEFAULT_CLASS, KUBECTL, Resource, Takes, Usage};

/// Returns the whole words that could take the place of the last, which is empty after a space.
pub fn completions(text: &str, cluster: &Cluster, namespace: Name) -> Vec<String> {
    let (before, last) = text.rsplit_once(' ').unwrap_or(("", text));
    let mut words: Vec<_> = before.split_whitespace().collect();
    // A patch needs the API's types, which the player does not have.
    let mut usages: Vec<_> = KUBECTL.iter().filter(|usage| usage.verb != "patch").collect();
    let mut all = Vec::new();
    if matches!(words.first(), Some(&("kubectl" | "k"))) {
        words.remove(0);
    } else {
        usages.extend(ACCIDENTS);
        if words.is_empty() {
            all.push("kubectl".to_owned());
        }
    }
    for usage in usages {
        let verb: Vec<_> = usage.verb.split(' ').collect();
        if let Some(arguments) = words.strip_prefix(&verb[..]) {
            all.extend(operands(usage, arguments, last, cluster, namespace));
            all.extend(flags(usage, cluster));
        } else if let Some([next, ..]) = verb.strip_prefix(&words[..]) {
            all.push(next.to_string());
        }
    }
    all.dedup();
    all.retain(|word| word.starts_with(last) && !words.contains(&&**word));
    all
}

/// Returns the text with its last word replaced, ready for the next.
pub fn complete(text: &str, word: &str) -> String {
    let start = text.rfind(' ').map_or(0, |space| space + 1);
    format!("{}{word}{}", &text[..start], if word.ends_with('=') { "" } else { " " })
}

fn operands(
    usage: &Usage,
    arguments: &[&str],
    last: &str,
    cluster: &Cluster,
    namespace: Name,
) -> Vec<String> {
    let names = |kind: Option<Kind>| {
        let objects = kind.filter(|kind| *kind != Kind::VolumeAttachment).into_iter();
        objects.flat_map(|kind| cluster.list(kind, Some(namespace))).map(|it| it.name.to_string())
    };
    let kind = |word| match Resource::spelled(word) {
        Ok(Resource::Objects(kind)) => Some(kind),
        _ => None,
    };
    let given: Vec<_> = arguments.iter().copied().filter(|word| !word.starts_with('-')).collect();
    match (usage.takes, &given[..], last.split_once('/')) {
        (Takes::Nodes, [], _) => names(Some(Kind::Node)).collect(),
        (Takes::Nodes, ..) => Vec::new(),
        (Takes::Objects(_), [], Some((word, _))) => {
            names(kind(word)).map(|name| format!("{word}/{name}")).collect()
        }
        (Takes::Objects(kinds), [], None) => {
            let present = kinds.iter().filter(|kind| cluster.count(**kind) > 0);
            let mut words: Vec<_> = present.map(|kind| usual_spelling(*kind)).collect();
            if usage.verb == "get" {
                words.push("events".into());
            }
            words
        }
        (Takes::Objects(_), [word], _) if !word.contains('/') => names(kind(word)).collect(),
        _ if usage.verb == "taint" => {
            vec![format!("{OUT_OF_SERVICE}=nodeshutdown:NoExecute"), format!("{OUT_OF_SERVICE}-")]
        }
        _ if usage.verb == "annotate" => vec![format!("{DEFAULT_CLASS}=true")],
        _ => Vec::new(),
    }
}

fn usual_spelling(kind: Kind) -> String {
    match kind {
        Kind::PersistentVolumeClaim => "pvc".into(),
        Kind::PersistentVolume => "pv".into(),
        Kind::PodDisruptionBudget => "pdb".into(),
        _ => kind.plural(),
    }
}

fn flags(usage: &Usage, cluster: &Cluster) -> Vec<String> {
    let zones: BTreeSet<_> = cluster.nodes.iter().filter_map(|it| it.labels.get(ZONE)).collect();
    let spellings = |flag: &&str| match *flag {
        "zone=" => zones.iter().map(|zone| format!("--zone={zone}")).collect(),
        "output=" => vec!["--output=wide".into()],
        _ => vec![format!("--{flag}")],
    };
    usage.flags.iter().flat_map(spellings).collect()
}

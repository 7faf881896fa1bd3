//! The model names a Deployment's Pods `web-a`, `web-b` and so on, and a real cluster at random.

use model::cluster::{Name, Pod};
use model::sim::{Trace, What};

use super::rests::workload_of;
use crate::api::{Seen, name, text};

/// Returns the name of the real Pod that stands for one of the model's: the one that the same
/// workload made in the same turn. Returns `None` for any word that is no generated Pod's name.
pub fn real_name(word: &str, trace: &Trace, history: &[Seen]) -> Option<String> {
    let creations = trace.changes.iter().filter(|change| change.what == What::PodCreated);
    let pods: Vec<&Pod> = creations.filter_map(|change| change.about.pod.as_deref()).collect();
    let pod = pods.iter().find(|pod| *pod.name == *word)?;
    let workload = pod.workload()?;
    let siblings = pods.iter().filter(|other| other.workload() == Some(workload));
    let turn = siblings.take_while(|other| other.uid != pod.uid).count();

    let names = generated_names(history, workload.namespace, workload.name);
    names.get(turn).map(|name| name.to_string())
}

/// Returns the names of a workload's real Pods, oldest first. A StatefulSet has none here, as its
/// names are the model's too.
fn generated_names(history: &[Seen], namespace: Name, workload: Name) -> Vec<&str> {
    let mut names = Vec::new();
    for Seen { object, .. } in history {
        let metadata = &object["metadata"];
        let is_wanted = object["kind"] == "Pod"
            && text(&metadata["namespace"]) == namespace.as_str()
            && workload_of(object) == Some(workload.as_str())
            && metadata["ownerReferences"][0]["kind"] != "StatefulSet";
        if is_wanted && !names.contains(&name(object)) {
            names.push(name(object));
        }
    }
    names
}

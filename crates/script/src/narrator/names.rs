//! What the narrator calls each object of a run.
//!
//! `sentence.rs` explains the marks in a template: `@`, `#`, `$` and `<is|are>`.
//! `crate::words` explains the markup in the text, such as `[words](subject)`.

use std::collections::BTreeSet;
use std::rc::Rc;

use model::cluster::{Cluster, Kind, Name, Node, Pod, Reference, ZONE};
use model::sim::{Trace, What};
use report::{Namesakes, all_objects};

use super::prose::{code, is_name, name, text};
use super::sentence::Mention;

pub struct Names {
    /// These are all that an author's words can point to.
    pub subjects: BTreeSet<String>,
    namesakes: Namesakes,
}

/// These are pieces of a template that is about Pods.
pub struct DiskWords {
    pub disks: String,
    /// This is the verb that agrees with them.
    pub are: &'static str,
}

impl Names {
    pub fn of(trace: &Trace) -> Self {
        let mut subjects = BTreeSet::new();
        for node in all_nodes(trace) {
            subjects.insert(node.name.to_string());
            if let Some(zone) = node.labels.get(ZONE) {
                subjects.insert(zone.to_string());
            }
        }
        let objects = all_objects(trace);
        for Reference { kind, name, .. } in &objects {
            match kind {
                Kind::Pod | Kind::PersistentVolumeClaim => subjects.insert(name.to_string()),
                Kind::PodDisruptionBudget => subjects.insert(format!("budget {name}")),
                _ => continue,
            };
        }
        Self { subjects, namesakes: Namesakes::among(&objects) }
    }

    /// Names an object that the picture shows, with no word for its kind.
    pub fn drawn(&self, object: Reference) -> String {
        let label = self.namesakes.label(object);
        if *label == *object.name {
            name(&label)
        } else if is_name(&object.namespace) && is_name(&object.name) {
            format!("[{label}]({})", object.name)
        } else {
            text(&label)
        }
    }

    pub fn pod(&self, pod: &Pod) -> String {
        self.drawn(pod.reference())
    }

    pub fn object(&self, object: Reference) -> Mention {
        let words = match object.kind {
            Kind::Pod | Kind::Node => self.drawn(object),
            Kind::PersistentVolumeClaim => format!("the claim {}", self.drawn(object)),
            Kind::PersistentVolume => format!("the volume {}", code(&object.name)),
            Kind::PodDisruptionBudget if is_name(&object.namespace) && is_name(&object.name) => {
                format!("[budget {}](budget {})", self.namesakes.label(object), object.name)
            }
            kind => format!("{} {}", kind.name(), text(&self.namesakes.label(object))),
        };
        Mention { words, object: Some(object) }
    }

    /// A volume goes by its claim's name, where it has one.
    pub fn disk(&self, cluster: &Cluster, volume: Name) -> String {
        match claim_of(cluster, volume) {
            Some(claim) => self.drawn(claim),
            None => code(&volume),
        }
    }

    /// Speaks of some of a Pod's volumes, in words that stay true when other Pods join the
    /// sentence. Those may have disks of their own, or may share this one.
    pub fn disks_of(&self, cluster: &Cluster, pod: &Pod, volumes: &[Name]) -> DiskWords {
        let [volume] = *volumes else {
            return DiskWords { disks: "<its|their> disks".into(), are: "are" };
        };
        let named = format!("the disk {}", self.disk(cluster, volume));
        if pod.spec.claims.len() > 1 {
            DiskWords { disks: named, are: "is" }
        } else if claim_of(cluster, volume).is_some_and(|claim| is_made_for(pod, claim.name)) {
            DiskWords { disks: "<its disk|their disks>".into(), are: "<is|are>" }
        } else {
            DiskWords { disks: format!("<its disk|{named}>"), are: "is" }
        }
    }
}

/// Returns a key that puts db-2 before db-10.
pub fn reading_order(pod: &Pod) -> (Name, &str, usize, Name) {
    let stem = pod.name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (pod.namespace, stem, pod.name.len(), pod.name)
}

fn all_nodes(trace: &Trace) -> Vec<&Rc<Node>> {
    let mut nodes: Vec<_> = trace.states[0].cluster.nodes.iter().collect();
    for change in &trace.changes {
        if matches!(change.what, What::NodeAdded | What::NodeUpdated)
            && let Some(name) = change.about.node
            && let Some(node) = trace.state(change.at).cluster.nodes.get(&name)
        {
            nodes.push(node);
        }
    }
    nodes
}

fn claim_of(cluster: &Cluster, volume: Name) -> Option<Reference> {
    Some(cluster.volumes.get(&volume)?.claim_ref?.reference())
}

fn is_made_for(pod: &Pod, claim: Name) -> bool {
    let is_stateful = pod.owner.is_some_and(|owner| owner.kind == Kind::StatefulSet);
    pod.spec.ephemeral_claims.contains(&claim) || (is_stateful && claim.ends_with(&*pod.name))
}

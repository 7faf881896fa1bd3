//! What the narrator calls each object of a run.

use std::collections::{BTreeSet, HashMap, HashSet};

use model::cluster::{Cluster, Kind, Name, Pod, Reference, ZONE};
use model::sim::Trace;

use super::prose::{code, is_name, name, text};
use super::sentence::Mention;

pub struct Names {
    /// Everything that an author's words can point to.
    pub subjects: BTreeSet<String>,
    /// The names that objects of one kind have in several namespaces.
    shared: HashSet<(Kind, Name)>,
}

impl Names {
    pub fn of(trace: &Trace) -> Self {
        let mut subjects = BTreeSet::new();
        let mut objects = HashSet::new();
        let mut earlier = &Cluster::default();
        for cluster in trace.states.iter().map(|state| &state.cluster) {
            for node in cluster.nodes.touched_since(&earlier.nodes) {
                subjects.insert(node.name.to_string());
                subjects.extend(node.labels.get(ZONE).map(String::from));
            }
            for pod in cluster.pods.touched_since(&earlier.pods) {
                objects.insert(pod.reference());
                objects.extend(pod.workload());
            }
            objects.extend(cluster.claims.touched_since(&earlier.claims).map(|it| it.reference()));
            objects
                .extend(cluster.budgets.touched_since(&earlier.budgets).map(|it| it.reference()));
            earlier = cluster;
        }
        let mut namespaces = HashMap::<_, usize>::new();
        for Reference { kind, name, .. } in objects {
            *namespaces.entry((kind, name)).or_default() += 1;
            match kind {
                Kind::Pod | Kind::PersistentVolumeClaim => subjects.insert(name.to_string()),
                Kind::PodDisruptionBudget => subjects.insert(format!("budget {name}")),
                _ => continue,
            };
        }
        namespaces.retain(|_, count| *count > 1);
        Self { subjects, shared: namespaces.into_keys().collect() }
    }

    /// Gives the namespace too, where the name alone could mean two objects.
    fn label(&self, object: Reference) -> String {
        if self.shared.contains(&(object.kind, object.name)) {
            format!("{}/{}", object.namespace, object.name)
        } else {
            object.name.to_string()
        }
    }

    /// Names an object that the picture shows, with no word for its kind.
    pub fn drawn(&self, object: Reference) -> String {
        let label = self.label(object);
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
                format!("[budget {}](budget {})", self.label(object), object.name)
            }
            kind => format!("{} {}", kind.name(), text(&self.label(object))),
        };
        Mention { words, object: Some(object) }
    }

    /// A volume goes by its claim's name, where it has one.
    pub fn disk(&self, cluster: &Cluster, volume: Name) -> String {
        match cluster.volumes.get(&volume).and_then(|volume| volume.claim_ref) {
            Some(claim) => self.drawn(claim.reference()),
            None => code(&volume),
        }
    }
}

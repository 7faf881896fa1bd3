//! What to call the objects of a run, some of which have one name in several namespaces.

use std::collections::HashSet;

use model::cluster::{Cluster, Kind, Name, Pod, Reference};
use model::sim::{Trace, What};

/// Lists each Pod, workload, claim and budget that a run ever has.
pub fn all_objects(trace: &Trace) -> HashSet<Reference> {
    let first = &trace.states[0].cluster;
    let mut objects = HashSet::new();
    objects.extend(first.all_workloads().map(|workload| workload.reference()));
    objects.extend(first.claims.iter().map(|claim| claim.reference()));
    objects.extend(first.budgets.iter().map(|budget| budget.reference()));
    objects.extend(first.pods.iter().map(|pod| pod.reference()));
    objects.extend(first.pods.iter().filter_map(|pod| pod.workload()));
    for change in &trace.changes {
        match (change.what, &change.about.pod, change.about.object) {
            (What::PodCreated, Some(pod), _) => objects.insert(pod.reference()),
            (What::Created, _, Some(object)) => objects.insert(object),
            _ => continue,
        };
    }
    objects
}

/// Returns the workload that answers for a Pod. That is a ReplicaSet if it has outlived its
/// Deployment.
pub fn controller_of(cluster: &Cluster, pod: &Pod) -> Option<Reference> {
    match cluster.workload(pod.owner?) {
        Some(owner) if owner.owner.is_none() => pod.owner,
        _ => pod.workload(),
    }
}

#[derive(Default)]
pub struct Namesakes {
    shared: HashSet<(Kind, Name)>,
}

impl Namesakes {
    pub fn among(objects: &HashSet<Reference>) -> Self {
        let mut seen = HashSet::new();
        let mut shared = HashSet::new();
        for object in objects {
            if !seen.insert((object.kind, object.name)) {
                shared.insert((object.kind, object.name));
            }
        }
        Self { shared }
    }

    pub fn is_empty(&self) -> bool {
        self.shared.is_empty()
    }

    /// Returns the name, with the namespace where the name alone could mean two objects.
    pub fn label(&self, object: Reference) -> String {
        if self.shared.contains(&(object.kind, object.name)) {
            format!("{}/{}", object.namespace, object.name)
        } else {
            object.name.to_string()
        }
    }

    pub(crate) fn with_kind(&self, object: Reference) -> String {
        format!("{} {}", object.kind.name(), self.label(object))
    }
}

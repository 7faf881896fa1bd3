//! An object that a paste names.

use model::cluster::Name;

use crate::command::Names;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ObjectKind {
    Pod,
    Claim,
    Volume,
    Attachment,
    Node,
    Budget,
    Class,
    Quota,
    Workload(WorkloadKind),
    /// The name is in lower case, and is empty if the paste doesn't give it.
    Other(Name),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum WorkloadKind {
    Deployment,
    ReplicaSet,
    StatefulSet,
    DaemonSet,
    Job,
}

impl WorkloadKind {
    const ALL: [Self; 5] =
        [Self::Deployment, Self::ReplicaSet, Self::StatefulSet, Self::DaemonSet, Self::Job];

    fn resource(self) -> &'static str {
        match self {
            Self::Deployment => "deployment",
            Self::ReplicaSet => "replicaset",
            Self::StatefulSet => "statefulset",
            Self::DaemonSet => "daemonset",
            Self::Job => "job",
        }
    }

    /// The name can be in any case.
    pub fn named(kind: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|known| known.resource().eq_ignore_ascii_case(kind))
    }
}

impl ObjectKind {
    /// The name can be in any case.
    pub fn named(kind: &str) -> Self {
        if let Some(workload) = WorkloadKind::named(kind) {
            return Self::Workload(workload);
        }
        match kind.to_ascii_lowercase().as_str() {
            "pod" => Self::Pod,
            "persistentvolumeclaim" => Self::Claim,
            "persistentvolume" => Self::Volume,
            "volumeattachment" => Self::Attachment,
            "node" => Self::Node,
            "poddisruptionbudget" => Self::Budget,
            "storageclass" => Self::Class,
            "resourcequota" => Self::Quota,
            other => Self::Other(other.into()),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Object {
    pub kind: ObjectKind,
    pub namespace: Option<Name>,
    pub name: Name,
}

impl Object {
    pub fn pod(namespace: Option<Name>, name: Name) -> Self {
        Self { kind: ObjectKind::Pod, namespace, name }
    }

    pub fn names(self) -> Names {
        let name = Some(self.name);
        let mut names = Names { namespace: self.namespace, ..Names::default() };
        match self.kind {
            ObjectKind::Pod => names.pod = name,
            ObjectKind::Claim => names.claim = name,
            ObjectKind::Volume => names.volume = name,
            ObjectKind::Attachment => names.attachment = name,
            // A Node's events are kept in a namespace, though the Node is in none.
            ObjectKind::Node => names = Names { node: name, ..Names::default() },
            ObjectKind::Workload(kind) => {
                names.workload = Some(format!("{}/{}", kind.resource(), self.name).into());
                if kind == WorkloadKind::Deployment {
                    names.deployment = name;
                }
            }
            ObjectKind::Budget | ObjectKind::Class | ObjectKind::Quota | ObjectKind::Other(_) => {}
        }
        names
    }
}

/// Returns the names that an object's controllers can have. A controller adds one suffix to its own
/// name, as in `db-0`, so a Deployment's Pod has two, as in `web-5d9c-x2k4q`.
pub fn possible_owners(name: Name) -> impl Iterator<Item = &'static str> {
    let name = name.as_str();
    name.rmatch_indices('-').take(2).map(|(dash, _)| &name[..dash])
}

use std::fmt;

use super::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Node,
    Pod,
    Deployment,
    ReplicaSet,
    StatefulSet,
    DaemonSet,
    PodDisruptionBudget,
    PriorityClass,
    PersistentVolumeClaim,
    PersistentVolume,
    StorageClass,
    CsiDriver,
    Namespace,
    CsiNode,
    VolumeAttachment,
    /// An owner that is not modelled, such as a Job or an operator's resource.
    Other,
}

impl Kind {
    /// Those that a manifest or a command can name.
    pub const WRITABLE: [Self; 13] = [
        Self::Node,
        Self::Pod,
        Self::Deployment,
        Self::ReplicaSet,
        Self::StatefulSet,
        Self::DaemonSet,
        Self::PodDisruptionBudget,
        Self::PriorityClass,
        Self::PersistentVolumeClaim,
        Self::PersistentVolume,
        Self::StorageClass,
        Self::CsiDriver,
        Self::Namespace,
    ];
    pub const WORKLOADS: [Self; 4] =
        [Self::Deployment, Self::ReplicaSet, Self::StatefulSet, Self::DaemonSet];
    /// The workloads that have a number of replicas.
    pub const SCALED: [Self; 3] = [Self::Deployment, Self::ReplicaSet, Self::StatefulSet];

    /// Its name, its short name and its API group.
    fn names(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Node => ("Node", "no", ""),
            Self::Pod => ("Pod", "po", ""),
            Self::Deployment => ("Deployment", "deploy", "apps"),
            Self::ReplicaSet => ("ReplicaSet", "rs", "apps"),
            Self::StatefulSet => ("StatefulSet", "sts", "apps"),
            Self::DaemonSet => ("DaemonSet", "ds", "apps"),
            Self::PodDisruptionBudget => ("PodDisruptionBudget", "pdb", "policy"),
            Self::PriorityClass => ("PriorityClass", "pc", "scheduling.k8s.io"),
            Self::PersistentVolumeClaim => ("PersistentVolumeClaim", "pvc", ""),
            Self::PersistentVolume => ("PersistentVolume", "pv", ""),
            Self::StorageClass => ("StorageClass", "sc", "storage.k8s.io"),
            Self::CsiDriver => ("CSIDriver", "csidriver", "storage.k8s.io"),
            Self::Namespace => ("Namespace", "ns", ""),
            Self::CsiNode => ("CSINode", "csinode", "storage.k8s.io"),
            Self::VolumeAttachment => ("VolumeAttachment", "volumeattachment", "storage.k8s.io"),
            Self::Other => ("Object", "object", ""),
        }
    }

    pub fn name(self) -> &'static str {
        self.names().0
    }

    pub fn group(self) -> &'static str {
        self.names().2
    }

    /// The only one in which the modelled releases serve it.
    pub fn api_version(self) -> String {
        match self.group() {
            "" => "v1".into(),
            group => format!("{group}/v1"),
        }
    }

    /// By a manifest's `kind`.
    pub fn named(name: &str) -> Self {
        Self::WRITABLE.into_iter().find(|kind| kind.name() == name).unwrap_or(Self::Other)
    }

    /// By any of kubectl's spellings: `sts`, `statefulsets`, `StatefulSet`, `statefulset.apps`.
    pub fn spelled(word: &str) -> Option<Self> {
        let word = word.to_ascii_lowercase();
        let (resource, group) = word.split_once('.').unwrap_or((&word, ""));
        let group = group.strip_prefix("v1.").unwrap_or(group);
        Self::WRITABLE.into_iter().find(|kind| {
            [&*kind.singular(), &kind.plural(), kind.names().1].contains(&resource)
                && (group.is_empty() || group == kind.group())
        })
    }

    pub fn singular(self) -> String {
        self.name().to_ascii_lowercase()
    }

    pub fn plural(self) -> String {
        self.singular() + if self.name().ends_with('s') { "es" } else { "s" }
    }

    /// A name with the API group after it, as kubectl prints both: `deployment.apps`.
    pub fn with_group(self, name: &str) -> String {
        match self.group() {
            "" => name.into(),
            group => format!("{name}.{group}"),
        }
    }

    pub fn is_namespaced(self) -> bool {
        Self::WORKLOADS.contains(&self)
            || matches!(self, Self::Pod | Self::PodDisruptionBudget | Self::PersistentVolumeClaim)
    }
}

/// Names one object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reference {
    pub kind: Kind,
    /// Empty for a kind that has none.
    pub namespace: Name,
    pub name: Name,
}

impl Reference {
    pub fn new(kind: Kind, namespace: Name, name: Name) -> Self {
        let namespace = if kind.is_namespaced() { namespace } else { Name::default() };
        Self { kind, namespace, name }
    }

    pub fn global(kind: Kind, name: Name) -> Self {
        Self { kind, namespace: Name::default(), name }
    }
}

/// As kubectl prints it: `deployment.apps/web`.
impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.kind.with_group(&self.kind.singular()), self.name)
    }
}

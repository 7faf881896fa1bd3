use std::fmt;

use super::table::Scope;
use super::{Kind, Name};

impl Kind {
    pub const WORKLOADS: [Self; 4] =
        [Self::Deployment, Self::ReplicaSet, Self::StatefulSet, Self::DaemonSet];
    /// The workloads that have a number of replicas.
    pub const SCALED: [Self; 3] = [Self::Deployment, Self::ReplicaSet, Self::StatefulSet];

    /// The kinds that a manifest or a command can name. The table has the internal ones last.
    pub const WRITABLE: &[Self] = {
        let mut count = 0;
        while !matches!(Self::ALL[count].registration().scope, Scope::Internal) {
            count += 1;
        }
        Self::ALL.split_at(count).0
    };

    pub fn name(self) -> &'static str {
        self.registration().name
    }

    pub fn group(self) -> &'static str {
        self.registration().group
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
        Self::WRITABLE.iter().copied().find(|kind| kind.name() == name).unwrap_or(Self::Other)
    }

    /// By any of kubectl's spellings: `sts`, `statefulsets`, `StatefulSet`, `statefulset.apps`.
    pub fn spelled(word: &str) -> Option<Self> {
        let word = word.to_ascii_lowercase();
        let (resource, group) = word.split_once('.').unwrap_or((&word, ""));
        let group = group.strip_prefix("v1.").unwrap_or(group);
        Self::WRITABLE.iter().copied().find(|kind| {
            [&*kind.singular(), &kind.plural(), kind.registration().short_name].contains(&resource)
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
        self.registration().scope == Scope::Namespaced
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

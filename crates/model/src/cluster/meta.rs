use super::{Labels, Name, Reference, Time};

/// This is `ObjectMeta`. Every object dereferences to its own, as Kubernetes' types embed theirs,
/// so `pod.name` is `pod.meta.name`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Meta {
    /// This is empty for a kind that has no namespace.
    pub namespace: Name,
    pub name: Name,
    pub labels: Labels,
    /// This is the object's controller, with which it is deleted.
    pub owner: Option<Reference>,
    /// The finalizer of storage protection is left out, since every claim and volume has it.
    pub finalizers: Vec<Name>,
    pub created_at: Time,
    /// This is true if the object has a deletion timestamp.
    pub terminating: bool,
}

impl Meta {
    pub fn named(name: impl Into<Name>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn namespaced(namespace: impl Into<Name>, name: impl Into<Name>) -> Self {
        Self { namespace: namespace.into(), ..Self::named(name) }
    }
}

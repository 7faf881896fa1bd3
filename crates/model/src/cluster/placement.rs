//! This is what a Pod asks of the other Pods around it.

use super::{LabelSelector, Meta, Name, Operator};

#[derive(Clone, Debug, PartialEq)]
pub struct HostPort {
    /// `None` is every address.
    pub ip: Option<Name>,
    pub protocol: Name,
    pub port: i32,
    pub of_sidecar: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PodAffinityTerm {
    pub anti: bool,
    /// A required term has no weight.
    pub weight: Option<i64>,
    /// `None` matches no Pod.
    pub selector: Option<LabelSelector>,
    /// This holds the Pod's own namespace where the term gives neither these nor a selector.
    pub namespaces: Vec<Name>,
    pub namespace_selector: Option<LabelSelector>,
    pub topology_key: Name,
    /// This has `matchLabelKeys` as In and `mismatchLabelKeys` as NotIn. Admission adds the Pod's
    /// values to the selector.
    pub label_keys: Vec<(Name, Operator)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SpreadConstraint {
    /// This is true for DoNotSchedule, and false for ScheduleAnyway.
    pub required: bool,
    pub max_skew: i64,
    pub min_domains: i64,
    /// This has `matchLabelKeys` worked in. `None` matches no Pod.
    pub selector: Option<LabelSelector>,
    pub topology_key: Name,
    /// These are the `matchLabelKeys`, some of which a template only gets as it becomes a Pod.
    pub label_keys: Vec<Name>,
    pub honors_node_affinity: bool,
    pub honors_taints: bool,
}

/// The API server gives every Namespace this label, with its name as the value.
pub(crate) const NAMESPACE_NAME: &str = "kubernetes.io/metadata.name";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Namespace {
    pub meta: Meta,
}

//! What a Pod asks of the other Pods around it.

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
    /// `None` for a required term.
    pub weight: Option<i64>,
    /// `None` matches no Pod.
    pub selector: Option<LabelSelector>,
    /// Holds the Pod's own namespace where the term gives neither these nor a selector.
    pub namespaces: Vec<Name>,
    pub namespace_selector: Option<LabelSelector>,
    pub topology_key: Name,
    /// `matchLabelKeys` as In and `mismatchLabelKeys` as NotIn. Admission adds the Pod's values to the selector.
    pub label_keys: Vec<(Name, Operator)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SpreadConstraint {
    /// DoNotSchedule, as against ScheduleAnyway.
    pub required: bool,
    pub max_skew: i64,
    pub min_domains: i64,
    /// With `matchLabelKeys` worked in. `None` matches no Pod.
    pub selector: Option<LabelSelector>,
    pub topology_key: Name,
    /// `matchLabelKeys`, some of which a template only gets as it becomes a Pod.
    pub label_keys: Vec<Name>,
    pub honors_node_affinity: bool,
    pub honors_taints: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Namespace {
    pub meta: Meta,
}

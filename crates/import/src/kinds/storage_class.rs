//! StorageClasses.

use k8s_openapi::api::core::v1 as core;
use k8s_openapi::api::storage::v1 as storage;
use model::cluster::{NodeSelectorTerm, Operator, Requirement, StorageClass};
use serde_json::{Value, json};

use crate::api::fields::ApiType;
use crate::api::validation::Check;
use crate::common::{each, is};
use crate::in_tree;
use crate::kinds::metadata;

pub(super) const API_TYPES: &[ApiType] = &[
    ApiType::new(
        "StorageClass",
        &[
            "metadata",
            "provisioner",
            "reclaimPolicy",
            "volumeBindingMode",
            "allowedTopologies",
            "allowVolumeExpansion",
        ],
    )
    .harmless(&["mountOptions", "parameters"])
    .checked_by(check),
    ApiType::new("TopologySelectorTerm", &["matchLabelExpressions"]),
    ApiType::new("TopologySelectorLabelRequirement", &["key", "values"]),
];

pub(super) const IMMUTABLE: &[&str] =
    &["/provisioner", "/parameters", "/reclaimPolicy", "/volumeBindingMode"];

pub const IS_DEFAULT_CLASS: &str = "storageclass.kubernetes.io/is-default-class";
pub const BETA_IS_DEFAULT_CLASS: &str = "storageclass.beta.kubernetes.io/is-default-class";

fn check(check: &mut Check) {
    check.one_of("reclaimPolicy", &["Delete", "Retain"]);
    check.one_of("volumeBindingMode", &["Immediate", "WaitForFirstConsumer"]);
}

pub fn read(class: &storage::StorageClass) -> StorageClass {
    let is_marked = |key| metadata::annotation(&class.metadata, key).as_deref() == Some("true");
    StorageClass {
        meta: metadata::global(&class.metadata),
        is_default: is_marked(IS_DEFAULT_CLASS) || is_marked(BETA_IS_DEFAULT_CLASS),
        retains: is(&class.reclaim_policy, "Retain"),
        allows_expansion: class.allow_volume_expansion == Some(true),
        provisioner: in_tree::provisioner(&class.provisioner).into(),
        waits_for_first_consumer: is(&class.volume_binding_mode, "WaitForFirstConsumer"),
        allowed_topologies: each(&class.allowed_topologies).map(read_topology).collect(),
    }
}

/// Reads a class of a running cluster. Its age counts, as the newest of several defaults wins.
pub fn read_live(live: &storage::StorageClass) -> StorageClass {
    let mut class = read(live);
    class.created_at = metadata::created_at(&live.metadata);
    class
}

fn read_topology(term: &core::TopologySelectorTerm) -> NodeSelectorTerm {
    let rules = each(&term.match_label_expressions).map(|rule| Requirement {
        key: rule.key.as_str().into(),
        operator: Operator::In,
        values: rule.values.iter().map(|value| value.as_str().into()).collect(),
    });
    NodeSelectorTerm { match_expressions: rules.collect(), match_fields: Vec::new() }
}

pub(super) fn export(class: &StorageClass) -> Value {
    let mode = if class.waits_for_first_consumer { "WaitForFirstConsumer" } else { "Immediate" };
    json!({
        "metadata": {"annotations": {IS_DEFAULT_CLASS: class.is_default.to_string()}},
        "provisioner": *class.provisioner,
        "reclaimPolicy": if class.retains { "Retain" } else { "Delete" },
        "volumeBindingMode": mode,
        "allowVolumeExpansion": class.allows_expansion,
    })
}

pub(super) fn update(live: &mut StorageClass, new: StorageClass, manifest: &Value) {
    live.is_default = new.is_default;
    live.allows_expansion = new.allows_expansion;
    if manifest.get("allowedTopologies").is_some() {
        live.allowed_topologies = new.allowed_topologies;
    }
}

//! Namespaces.

use k8s_openapi::api::core::v1 as core;
use model::cluster::Namespace;

use crate::api::fields::ApiType;
use crate::kinds::metadata;

pub(super) const API_TYPES: &[ApiType] =
    &[ApiType::new("Namespace", &["metadata"]).harmless(&["spec"])];

pub fn read(namespace: &core::Namespace) -> Namespace {
    let mut meta = metadata::global(&namespace.metadata);
    meta.terminating = namespace.metadata.deletion_timestamp.is_some();
    Namespace { meta }
}

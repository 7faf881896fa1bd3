//! What claims and volumes have in common.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use model::cluster::{Name, Quantity, Storage};
use serde_json::{Value, json};

use super::metadata::annotation;
use crate::api::validation::Check;
use crate::common::{names, present, texts};

pub const CLAIM_PROTECTION: &str = "kubernetes.io/pvc-protection";
pub const VOLUME_PROTECTION: &str = "kubernetes.io/pv-protection";
pub const BETA_CLASS: &str = "volume.beta.kubernetes.io/storage-class";

const ACCESS_MODES: [&str; 4] =
    ["ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod"];

/// `size` is the field that has the size.
pub fn check(check: &mut Check, size: &str) {
    check.require("accessModes");
    let modes = check.items("accessModes");
    for index in 0..modes.len() {
        check.one_of(&format!("accessModes/{index}"), &ACCESS_MODES);
    }
    if modes.len() > 1 && modes.iter().any(|mode| mode == "ReadWriteOncePod") {
        check
            .fail("accessModes", "Forbidden: may not use ReadWriteOncePod with other access modes");
    }
    check.require(size);
    if check.quantity(size) == Some(Quantity::default()) {
        check.invalid(size, "must be greater than zero");
    }
    check.one_of("volumeMode", &["Block", "Filesystem"]);
}

/// Leaves out the finalizers of Kubernetes and its sidecars, whose rules the model has itself.
pub fn finalizers(metadata: &ObjectMeta) -> Vec<Name> {
    let is_known = |name: &Name| {
        [CLAIM_PROTECTION, VOLUME_PROTECTION].contains(&&**name)
            || name.starts_with("external-attacher/")
            || name.starts_with("external-provisioner.")
    };
    names(&metadata.finalizers).into_iter().filter(|name| !is_known(name)).collect()
}

/// The annotation is the older way to name a class, and still wins.
pub fn class_name(metadata: &ObjectMeta, field: &Option<String>) -> Name {
    let annotated = annotation(metadata, BETA_CLASS);
    annotated.or_else(|| present(field)).unwrap_or_default()
}

pub fn export_spec(storage: &Storage) -> Value {
    json!({
        "storageClassName": *storage.class,
        "accessModes": texts(&storage.access_modes),
        "volumeMode": if storage.block { "Block" } else { "Filesystem" },
    })
}

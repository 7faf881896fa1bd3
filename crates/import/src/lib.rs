//! Users' YAML and JSON to the model's objects, for snapshots and scenario files alike. The player's
//! bundle links none of this.

pub mod api;
pub mod common;
mod export;
pub mod field;
pub mod live;
pub mod node;
pub mod parse;
pub mod patch;
pub mod pod;
pub mod progress;
pub mod requests;
pub mod scenario;
mod selector;
pub mod snapshot;
pub mod storage;
pub mod time;
mod update;
pub mod workload;

use field::Field;
use k8s_openapi::Metadata;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use model::cluster::{AnyObject, Kind};
use model::phrases::excerpt;
use serde::Deserialize;
use serde_json::Value;

pub struct Source {
    /// What an error calls it.
    pub name: String,
    pub text: String,
}

/// Gives an object the API's types, and then the model's. An error names the object.
pub fn convert<'de, T: Deserialize<'de> + Metadata<Ty = ObjectMeta>, Model>(
    fields: Field<'de>,
    into_model: impl FnOnce(&T) -> Result<Model, String>,
) -> Result<Model, String> {
    let name = fields.get(&["metadata", "name"]).map(excerpt).unwrap_or_default();
    let model = typed(fields, into_model);
    model.map_err(|cause| format!("{cause}, in the {} {name}", T::KIND).trim_end().into())
}

fn typed<'de, T: Deserialize<'de> + Metadata<Ty = ObjectMeta>, Model>(
    fields: Field<'de>,
    into_model: impl FnOnce(&T) -> Result<Model, String>,
) -> Result<Model, String> {
    let is_generated = fields.get(&["metadata", "generateName"]).is_some();
    let object = T::deserialize(fields).map_err(|error| error.to_string())?;
    if object.metadata().name.as_ref().is_none_or(String::is_empty) {
        let hint = if is_generated { ", and `kubectl apply` can't use a generateName" } else { "" };
        return Err(format!("it has no name{hint}"));
    }
    into_model(&object)
}

/// A manifest as the API server takes it: without the status, which only a Node is created with.
fn object(kind: Kind, manifest: &Value) -> Result<AnyObject, String> {
    let mut fields = Field::from(manifest);
    if let Field::Map(entries) = &mut fields {
        entries.retain(|(key, _)| key != "status" || kind == Kind::Node);
    }
    let template = &manifest["spec"]["template"];
    match kind {
        Kind::Node => typed(fields, node::node).map(AnyObject::Node),
        Kind::Pod => typed(fields, pod::pod).map(AnyObject::Pod),
        Kind::Deployment => typed(fields, |it| workload::deployment(it, template)),
        Kind::ReplicaSet => typed(fields, |it| workload::replica_set(it, template)),
        Kind::StatefulSet => typed(fields, |it| workload::stateful_set(it, template)),
        Kind::DaemonSet => typed(fields, |it| workload::daemon_set(it, template)),
        Kind::PodDisruptionBudget => typed(fields, workload::budget).map(AnyObject::Budget),
        Kind::PriorityClass => {
            typed(fields, workload::priority_class).map(AnyObject::PriorityClass)
        }
        Kind::PersistentVolumeClaim => typed(fields, storage::claim).map(AnyObject::Claim),
        Kind::PersistentVolume => typed(fields, storage::volume).map(AnyObject::Volume),
        Kind::StorageClass => typed(fields, storage::class).map(AnyObject::StorageClass),
        Kind::CsiDriver => typed(fields, storage::csi_driver).map(AnyObject::CsiDriver),
        Kind::Namespace => typed(fields, node::namespace).map(AnyObject::Namespace),
        Kind::CsiNode | Kind::VolumeAttachment | Kind::Other => {
            Err(format!("a {} can't be applied", kind.name()))
        }
    }
}

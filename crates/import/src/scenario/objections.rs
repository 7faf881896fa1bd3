//! What kubectl would refuse in a manifest that the model could play all the same.

use model::cluster::Kind;
use model::phrases::excerpt;
use serde_json::Value;

use super::place::Place;
use crate::api::schema::Type;
use crate::api::strict::{unknown_fields, wrong_types};
use crate::api::validation::validate;
use crate::api::{Fault, Path};
use crate::common::nearest;
use crate::kinds::pod::READY_AFTER;
use crate::patch::DIGEST;

/// Objections are limited because finding the line of each takes a search of the text.
pub const MOST_OBJECTIONS: usize = 10;

pub fn faults(kind: Kind, manifest: &Value, place: &Place) -> Vec<Fault> {
    let schema = Type::of(kind);
    let mut faults = unknown_fields(manifest, &schema);
    faults.extend(wrong_types(manifest, &schema, &|path| place.along(path).is_quoted()));
    // What a misspelt field leaves missing is no second fault.
    if faults.is_empty() {
        faults = validate(kind, manifest);
    }
    faults.extend(stray_annotations(kind, manifest));
    if manifest["apiVersion"] != kind.api_version() {
        let cause = format!("the apiVersion must be {}", kind.api_version());
        faults.push(Fault { path: Path::default().at("apiVersion"), cause });
    }
    faults.truncate(MOST_OBJECTIONS);
    faults
}

/// Finds Stuckpod's own annotations where they are misspelt or would not be read.
fn stray_annotations(kind: Kind, manifest: &Value) -> Vec<Fault> {
    let metadata = if kind == Kind::Pod { "/metadata" } else { "/spec/template/metadata" };
    let home = Path::of_pointer(metadata).at("annotations");
    let mut faults = Vec::new();
    Type::of(kind).walk(manifest, &mut |schema, value, path| {
        if schema.name() != "ObjectMeta" {
            return;
        }
        for map in ["annotations", "labels"] {
            for key in value[map].as_object().into_iter().flat_map(|map| map.keys()) {
                let is_known = key == READY_AFTER || key == DIGEST;
                let is_meant = key.to_lowercase().starts_with("stuckpod/")
                    || nearest(key, &[READY_AFTER]).is_some();
                let cause = if is_known && path.at(map) != home {
                    format!("{key} is read only among the annotations of a Pod or of its template")
                } else if is_meant && !is_known && map == "annotations" {
                    format!("{} is not an annotation. There is `{READY_AFTER}`", excerpt(key))
                } else {
                    continue;
                };
                faults.push(Fault { path: path.at(map).at(key), cause });
            }
        }
    });
    faults
}

//! The documents of a file, as single objects of known or unknown kinds.

use serde_json::{Value, json};

use super::document::nearest;
use super::limits::Gathered;
use super::place::{Error, Place};
use crate::cluster::{AnyObject, Kind, Name};
use crate::import::storage::IS_DEFAULT_CLASS;
use crate::import::{object, workload};
use crate::phrases::excerpt;
use crate::sim::{DRIVER, NodeSize};

pub struct Manifest {
    pub value: Value,
    pub place: Place,
    /// `None` for a kind that is not modelled.
    pub object: Option<AnyObject>,
}

impl Manifest {
    pub fn kind(&self) -> &str {
        self.value["kind"].as_str().unwrap_or_default()
    }

    pub fn group(&self) -> &str {
        group(&self.value)
    }

    /// A CRD's group has a dot, and only Kubernetes' own end as they do.
    pub fn is_custom(&self) -> bool {
        let group = self.group();
        group.contains('.')
            && (!group.ends_with(".k8s.io")
                || group.starts_with("gateway.")
                || group.starts_with("snapshot."))
    }

    pub fn is_scenario(&self) -> bool {
        self.group() == "stuckpod" || self.kind() == "Scenario" && !self.is_custom()
    }

    /// Whether the objects after it wait until it has come to rest.
    pub fn makes_pods(&self) -> bool {
        matches!(self.object, Some(AnyObject::Pod(_) | AnyObject::Workload(_)))
    }

    /// Whether other objects may need it to be there already.
    pub fn comes_first(&self) -> bool {
        let first = [
            "Namespace",
            "StorageClass",
            "CSIDriver",
            "PriorityClass",
            "ServiceAccount",
            "PersistentVolume",
        ];
        first.contains(&self.kind()) && !self.is_custom()
    }

    pub fn default_class(place: &Place) -> Result<Self, Error> {
        let value = json!({
            "apiVersion": "storage.k8s.io/v1",
            "kind": "StorageClass",
            "metadata": {"name": "standard", "annotations": {IS_DEFAULT_CLASS: "true"}},
            "provisioner": DRIVER,
            "volumeBindingMode": "WaitForFirstConsumer",
        });
        Self::read(value, place)
    }

    fn read(value: Value, place: &Place) -> Result<Self, Error> {
        let word = value["kind"].as_str().ok_or_else(|| place.error("an object has no `kind`"))?;
        let is_own_group = |kind: &Kind| {
            value["apiVersion"].is_null() || [kind.group(), "extensions"].contains(&group(&value))
        };
        let names: Vec<_> =
            Kind::WRITABLE.into_iter().filter(is_own_group).map(Kind::name).collect();
        let kind = Kind::named(word);
        let object = match nearest(word, &names) {
            Some(near) if near == word => Some(
                admit(kind, &value)
                    .map_err(|why| place.error_within(&value, why, |it| admit(kind, it).err()))?,
            ),
            // Skipping a mistyped kind as unknown would change the answer without a word.
            Some(near) => {
                return Err(place
                    .at("kind")
                    .error(format!("{} is not a kind. Did you mean `{near}`?", excerpt(word))));
            }
            None if kind != Kind::Other && !group(&value).contains('.') => {
                let version = [kind.group(), "v1"].join("/");
                let cause =
                    format!("a {word} has the apiVersion {}", version.trim_start_matches('/'));
                return Err(place.at("apiVersion").error(cause));
            }
            None => None,
        };
        Ok(Self { value, place: place.clone(), object })
    }
}

fn group(value: &Value) -> &str {
    let version = value["apiVersion"].as_str().unwrap_or_default();
    version.split_once('/').map_or("", |(group, _)| group)
}

/// As a new object, whatever an earlier life has left in its manifest.
fn admit(kind: Kind, value: &Value) -> Result<AnyObject, String> {
    let mut object = object(kind, value)?;
    let name = excerpt(&object.reference().name);
    let invalid = |why: &str| format!("{why}, in the {} {name}", kind.name());
    match &mut object {
        AnyObject::Workload(it) => workload::validate(it).map_err(invalid)?,
        AnyObject::Pod(pod) if pod.spec.images.is_empty() => {
            return Err(invalid("it has no containers"));
        }
        AnyObject::Pod(pod) => pod.terminating = false,
        AnyObject::Claim(claim) => (claim.deleting, claim.selected_node) = (false, None),
        AnyObject::Volume(volume) => volume.terminating = false,
        AnyObject::StorageClass(class) if class.provisioner == Name::default() => {
            return Err(invalid("it has no provisioner"));
        }
        AnyObject::Node(node) => {
            // Its kubelet fills in what the manifest leaves out.
            let usual = NodeSize::default().node(node.name);
            for (key, value) in usual.labels.0 {
                if node.labels.get(&key).is_none() {
                    node.labels.set(&key, &value);
                }
            }
            let own = node.allocatable.0.clone();
            let missing =
                usual.allocatable.0.into_iter().filter(|it| own.iter().all(|own| own.0 != it.0));
            node.allocatable.0.extend(missing);
        }
        _ => {}
    }
    Ok(object)
}

/// One object, a List, or an array of either.
pub fn collect(mut value: Value, place: &Place, into: &mut Gathered) -> Result<(), Error> {
    let is_list = value["kind"].as_str().is_none_or(|kind| kind.ends_with("List"))
        && value.get("items").is_some();
    match value {
        Value::Null => {}
        Value::Array(items) => {
            for (index, item) in items.into_iter().enumerate() {
                collect(item, &place.at(index), into)?;
            }
        }
        Value::Object(_) if is_list => {
            // The items of a typed list, such as a PodList, have no kind of their own.
            let kind =
                value["kind"].as_str().and_then(|it| it.strip_suffix("List")).map(String::from);
            let mut items = value["items"].take();
            for item in items.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut)
            {
                item.entry("kind").or_insert(kind.clone().filter(|it| !it.is_empty()).into());
            }
            collect(items, &place.at("items"), into)?;
        }
        // Empty, or the two lines that Helm prints first for a chart from a registry.
        Value::Object(ref map) if map.keys().all(|key| key == "Pulled" || key == "Digest") => {}
        Value::Object(_) => into.add(Manifest::read(value, place)?)?,
        other => {
            let text = super::document::text_of(&other).unwrap_or_default();
            return Err(place.error(format!("{} is not a Kubernetes object", excerpt(&text))));
        }
    }
    Ok(())
}

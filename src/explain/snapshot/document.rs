//! Turns each object into the model's as it is parsed, so that a List is never held whole.

use std::fmt;
use std::rc::Rc;

use k8s_openapi::Metadata;
use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, IgnoredAny, IntoDeserializer, MapAccess};
use serde_json::Value;

use super::facts::{self, AttachmentFacts, Event, NodeFacts, PodFacts};
use super::{labels, name, node, pod, storage};
use crate::cluster::*;
use crate::explain::progress;
use crate::explain::time::Instant;
use crate::stories::excerpt;

/// Pods are numbered only once every object is read, so until then uids are the API's own.
pub enum Item {
    Node(Rc<Node>, Box<NodeFacts>),
    CsiNode(CsiNode),
    CsiDriver(CsiDriver),
    StorageClass(StorageClass),
    Volume(Rc<PersistentVolume>),
    Claim {
        claim: Box<PersistentVolumeClaim>,
        controller: Option<String>,
    },
    /// `None` if it names no PersistentVolume.
    Attachment(Option<Rc<VolumeAttachment>>, AttachmentFacts),
    Namespace(Namespace),
    Pod {
        pod: Box<Pod>,
        uid: String,
        about: Box<PodFacts>,
    },
    Event {
        at: Option<Instant>,
        /// With its Pod's namespace and name, if it can explain a wait.
        kept: Option<((Name, Name), Event)>,
    },
    /// The end of a List that has no `kind`.
    CutOff,
}

impl Item {
    pub fn newest(&self) -> Option<Instant> {
        match self {
            Self::Node(_, about) => about.ready_changed.max(about.heartbeat),
            Self::Attachment(_, about) => about.created.max(about.deleted),
            Self::Pod { about, .. } => about.created.max(about.deleted),
            Self::Event { at, .. } => *at,
            _ => None,
        }
    }
}

/// One object, a List, or an array of either.
pub struct Document(pub Vec<Item>);

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut items = Vec::new();
        Collector(&mut items).deserialize(deserializer)?;
        Ok(Self(items))
    }
}

struct Collector<'a>(&'a mut Vec<Item>);

impl<'de> DeserializeSeed<'de> for Collector<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for Collector<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a Kubernetes object or a List of them")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    /// Any plain text is a YAML string, which the default message would quote in full.
    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        Err(E::custom(format!(
            "{} is not what `kubectl get -o json` or `-o yaml` prints",
            excerpt(text)
        )))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut seq: A) -> Result<(), A::Error> {
        while seq.next_element_seed(Collector(self.0))?.is_some() {
            if self.0.len() % 1000 == 999 {
                progress::report(format_args!("Read {} objects", self.0.len() + 1));
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (mut early, mut has_items, mut is_list) = (Vec::new(), false, false);
        while let Some(key) = map.next_key::<String>()? {
            match &*key {
                "items" => {
                    has_items = true;
                    map.next_value_seed(Collector(self.0))?;
                }
                "kind" => {
                    let kind: String = map.next_value()?;
                    if !kind.ends_with("List") {
                        self.0
                            .extend(read_object(&kind, Fields { early, value: None, rest: map })?);
                        return Ok(());
                    }
                    is_list = true;
                }
                _ => early.push((key, map.next_value()?)),
            }
        }
        match (is_list, has_items) {
            (true, _) => {}
            (false, true) => self.0.push(Item::CutOff),
            (false, false) => return Err(de::Error::custom("an object has no `kind`")),
        }
        Ok(())
    }
}

fn read_object<'de, A: MapAccess<'de>>(kind: &str, fields: A) -> Result<Option<Item>, A::Error> {
    let namespace = |object: &core::Namespace| {
        let metadata = &object.metadata;
        Ok(Item::Namespace(Namespace { name: name(metadata), labels: labels(&metadata.labels) }))
    };
    // Skipping a mistyped kind as unknown would change the answer without a word.
    if !kind.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
        return Err(de::Error::custom(format!("{} is not a kind", excerpt(kind))));
    }
    let item = match &*kind.to_ascii_lowercase() {
        "node" => convert(fields, node::node),
        "csinode" => convert(fields, node::csi_node),
        "csidriver" => convert(fields, storage::csi_driver),
        "storageclass" => convert(fields, storage::class),
        "persistentvolume" => convert(fields, storage::volume),
        "persistentvolumeclaim" => convert(fields, storage::claim),
        "volumeattachment" => convert(fields, storage::attachment),
        "namespace" => convert(fields, namespace),
        "pod" => convert(fields, pod::pod),
        "event" => Value::deserialize(MapAccessDeserializer::new(fields)).map(|e| facts::event(&e)),
        _ => return IgnoredAny::deserialize(MapAccessDeserializer::new(fields)).map(|_| None),
    };
    item.map(Some)
}

fn convert<'de, A: MapAccess<'de>, T: Deserialize<'de> + Metadata<Ty = ObjectMeta>>(
    fields: A,
    into_model: fn(&T) -> Result<Item, String>,
) -> Result<Item, A::Error> {
    let object = T::deserialize(MapAccessDeserializer::new(fields))?;
    let name = name(object.metadata());
    let item = if name.is_empty() { Err("it has no name".into()) } else { into_model(&object) };
    item.map_err(|cause| {
        de::Error::custom(format!("{cause}, in the {} {}", T::KIND, excerpt(&name)))
    })
}

/// An object's fields: those that came before its `kind`, then the rest straight from the parser.
struct Fields<A> {
    early: Vec<(String, Value)>,
    value: Option<Value>,
    rest: A,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Fields<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        let Some((key, value)) = self.early.pop() else { return self.rest.next_key_seed(seed) };
        self.value = Some(value);
        seed.deserialize(key.into_deserializer()).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        match self.value.take() {
            Some(value) => seed.deserialize(value).map_err(de::Error::custom),
            None => self.rest.next_value_seed(seed),
        }
    }
}

//! Turns each object into the model's as it is parsed, so that a List is never held whole.

use std::borrow::Cow;
use std::fmt;
use std::rc::Rc;

use model::cluster::{
    CsiDriver, CsiNode, Kind, Name, Namespace, Node, PersistentVolume, PersistentVolumeClaim, Pod,
    PodDisruptionBudget, PriorityClass, Reference, StorageClass, VolumeAttachment, Workload,
};
use model::phrases::excerpt;
use serde::de::{self, Deserialize, DeserializeSeed, MapAccess};

use super::facts::{self, AttachmentFacts, Event, NodeFacts, PodFacts, VolumeFacts};
use crate::common::controller;
use crate::field::{Field, Reader};
use crate::live::{self, Revisions};
use crate::time::Instant;
use crate::{convert, node, progress, storage, workload};

/// Pods are numbered only once every object is read, so until then uids are the API's own.
pub enum Item {
    Node(Rc<Node>, Box<NodeFacts>),
    CsiNode(CsiNode),
    CsiDriver(CsiDriver),
    StorageClass(StorageClass),
    Volume(Rc<PersistentVolume>, VolumeFacts),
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
        /// With its object's kind, namespace and name, if it can explain a wait.
        kept: Option<((Name, Name, Name), Event)>,
    },
    /// What only a rehearsal needs. It makes no input a snapshot.
    Extra(Extra),
    /// In place of any of those, for `Texts`.
    Text(Option<(Reference, String)>),
    /// The end of a List that has no `kind`.
    CutOff,
    EmptyList,
    /// A list that only `kubectl cluster-info dump` prints.
    Dump,
}

pub enum Extra {
    Workload(Rc<Workload>, Box<Revisions>),
    Budget(Rc<PodDisruptionBudget>),
    PriorityClass(Rc<PriorityClass>),
    /// Why one of those can't be read. A diagnosis does without it.
    Unread(String),
    /// An object of a kind that the model lacks.
    Skipped(Name),
}

impl Item {
    pub fn newest(&self) -> Option<Instant> {
        match self {
            Self::Node(_, about) => about.ready_changed.max(about.heartbeat).max(about.tainted),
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
        collect(deserializer, read_object).map(Self)
    }
}

/// The same, with each object as JSON.
pub struct Texts(pub Vec<(Reference, String)>);

impl<'de> Deserialize<'de> for Texts {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = collect(deserializer, |kind, fields| Ok(Item::Text(text_of(kind, &fields))))?;
        let text = |item| if let Item::Text(text) = item { text } else { None };
        Ok(Self(items.into_iter().filter_map(text).collect()))
    }
}

/// In any case of letters, as a snapshot's kinds are read.
pub fn modelled_kind(name: &str) -> Option<Kind> {
    let mut kinds = Kind::ALL.iter().copied();
    kinds.find(|kind| kind.name().eq_ignore_ascii_case(name))
}

fn text_of(kind: &str, fields: &Field) -> Option<(Reference, String)> {
    let kind = modelled_kind(kind)?;
    let namespace = fields.get(&["metadata", "namespace"]).filter(|it| !it.is_empty());
    let name = fields.get(&["metadata", "name"])?;
    let reference = Reference::new(kind, namespace.unwrap_or("default").into(), name.into());
    Some((reference, serde_json::Value::from(fields).to_string()))
}

type Read = fn(&str, Field) -> Result<Item, String>;

fn collect<'de, D: de::Deserializer<'de>>(from: D, read: Read) -> Result<Vec<Item>, D::Error> {
    let (mut items, mut kindless) = (Vec::new(), Vec::new());
    Collector { read, items: &mut items, kind: None, kindless: &mut kindless }.deserialize(from)?;
    if kindless.is_empty() { Ok(items) } else { Err(de::Error::custom(NO_KIND)) }
}

const NO_KIND: &str = "an object has no `kind`";

struct Collector<'a, 'de> {
    read: Read,
    items: &'a mut Vec<Item>,
    /// That of the items of a typed list, such as a NodeList, which have none of their own.
    kind: Option<&'a str>,
    /// Items that wait for their list's kind, which in YAML comes after them.
    kindless: &'a mut Vec<Field<'de>>,
}

impl<'de> DeserializeSeed<'de> for Collector<'_, 'de> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for Collector<'_, 'de> {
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
        let Self { read, items, kind, kindless } = self;
        let mut count = 0;
        while seq.next_element_seed(Collector { read, items, kind, kindless })?.is_some() {
            count += 1;
            if count % 1000 == 0 {
                progress::report(format_args!("Read {count} objects"));
            }
        }
        items.extend((count == 0).then_some(Item::EmptyList));
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (mut fields, mut kind, mut members) = (Vec::new(), None::<Cow<str>>, None);
        while let Some(key) = Reader::key(&mut map)? {
            if key == "items" {
                let kind = kind.as_deref().and_then(kind_of_items);
                let kindless = members.insert(Vec::new());
                map.next_value_seed(Collector {
                    read: self.read,
                    items: self.items,
                    kind,
                    kindless,
                })?;
                continue;
            }
            let value = map.next_value_seed(Reader::default())?;
            match &*key {
                "kind" => kind = Some(value.text().map_err(de::Error::custom)?),
                // Every version of these kinds has the fields that are read.
                "apiVersion" => {}
                _ => fields.push((key, value)),
            }
        }
        let mut read = |kind: Option<&str>, fields| {
            let item = (self.read)(kind.ok_or(NO_KIND)?, fields)?;
            self.items.push(item);
            Ok::<_, String>(())
        };
        match (members, kind.as_deref().filter(|kind| !kind.is_empty())) {
            (Some(members), kind) => {
                let of_items = kind.and_then(kind_of_items);
                members
                    .into_iter()
                    .try_for_each(|member| read(of_items, member))
                    .map_err(de::Error::custom)?;
                self.items.extend(kind.is_none().then_some(Item::CutOff));
                self.items
                    .extend((of_items == Some("ReplicationController")).then_some(Item::Dump));
            }
            (None, None) if self.kind.is_none() => self.kindless.push(Field::Map(fields)),
            (None, kind) => {
                read(kind.or(self.kind), Field::Map(fields)).map_err(de::Error::custom)?
            }
        }
        Ok(())
    }
}

fn kind_of_items(list: &str) -> Option<&str> {
    list.strip_suffix("List").filter(|kind| !kind.is_empty())
}

fn read_object(kind: &str, fields: Field) -> Result<Item, String> {
    // Skipping a mistyped kind as unknown would change the answer without a word.
    if !kind.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
        return Err(format!("{} is not a kind", excerpt(kind)));
    }
    match &*kind.to_ascii_lowercase() {
        "node" => convert(fields, |it| {
            Ok(Item::Node(Rc::new(live::node(it)?), Box::new(facts::node(it))))
        }),
        "csinode" => convert(fields, node::csi_node).map(Item::CsiNode),
        "csidriver" => convert(fields, storage::csi_driver).map(Item::CsiDriver),
        "storageclass" => convert(fields, live::class).map(Item::StorageClass),
        "persistentvolume" => convert(fields, |it| {
            let volume = storage::volume(it)?;
            let about = facts::volume(it, &volume);
            Ok(Item::Volume(Rc::new(volume), about))
        }),
        "persistentvolumeclaim" => convert(fields, |it| {
            let claim = Box::new(live::claim(it)?);
            let pod = controller(&it.metadata).filter(|owner| owner.kind == "Pod");
            Ok(Item::Claim { claim, controller: pod.map(|pod| pod.uid.clone()) })
        }),
        "volumeattachment" => convert(fields, |it| {
            Ok(Item::Attachment(live::attachment(it).map(Rc::new), facts::attachment(it)))
        }),
        "namespace" => convert(fields, node::namespace).map(Item::Namespace),
        "pod" => convert(fields, |it| {
            let (pod, about) = (Box::new(live::pod(it)?), Box::new(facts::pod(it)?));
            let uid = it
                .metadata
                .uid
                .clone()
                .unwrap_or_else(|| format!("{}/{}", pod.namespace, pod.name));
            Ok(Item::Pod { pod, uid, about })
        }),
        "event" => Ok(facts::event(&fields)),
        _ => Ok(Item::Extra(read_extra(kind, fields).unwrap_or_else(Extra::Unread))),
    }
}

fn read_extra(name: &str, fields: Field) -> Result<Extra, String> {
    match modelled_kind(name) {
        Some(Kind::PodDisruptionBudget) => {
            convert(fields, live::budget).map(Rc::new).map(Extra::Budget)
        }
        Some(Kind::PriorityClass) => {
            convert(fields, workload::priority_class).map(Rc::new).map(Extra::PriorityClass)
        }
        Some(kind) if Kind::WORKLOADS.contains(&kind) => {
            let (workload, revisions) = live::workload(kind, fields)?;
            Ok(Extra::Workload(Rc::new(workload), Box::new(revisions)))
        }
        _ => Ok(Extra::Skipped(name.into())),
    }
}

//! Reads the output of `kubectl get … -o json` or `-o yaml` into the model, and into the facts that
//! only a diagnosis needs.

mod document;
pub mod facts;
pub mod inference;
pub mod owners;
pub mod running;
pub mod status;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use document::Extra;
pub use document::{Item, modelled_kind};
use facts::{Facts, PodFacts};
use k8s_openapi::api::core::v1::PodStatus;
use model::cluster::{Cluster, Name, PersistentVolumeClaim, Pod, Reference, Uid};
use serde::de::{Deserialize, DeserializeSeed};

use crate::parse::{self, Broken};
use crate::{Source, field};

pub const KUBECTL: &str = "kubectl get nodes,csinodes,csidrivers,storageclasses,pv,pvc,pods,volumeattachments,events,pdb,deploy,rs,sts,ds,priorityclasses -A -o json";

/// Everything that is kept of a snapshot.
pub struct Inventory {
    pub cluster: Cluster,
    pub facts: Facts,
}

/// Lists or single objects, one after another. Kinds that the model has no use for are skipped.
/// An error gives the line and the cause.
pub fn read(text: &str) -> Result<Cluster, String> {
    let items = items(text).map_err(|broken| broken.cause)?;
    Ok(Inventory::of(items)?.cluster)
}

pub fn items(text: &str) -> Result<Vec<Item>, Broken> {
    let documents: Vec<document::Document> = parse::documents(text)?;
    let all = documents.into_iter().map(|document| document.0).reduce(|mut all, more| {
        all.extend(more);
        all
    });
    Ok(all.unwrap_or_default())
}

/// Each object of a kind that the model has, as JSON. An `Inventory` keeps none of that text.
pub type Manifests = BTreeMap<Reference, String>;

pub fn manifests(sources: &[Source]) -> Result<Manifests, String> {
    let mut all = Manifests::new();
    for Source { name, text } in sources {
        let documents: Vec<document::Texts> = parse::documents(text)
            .map_err(|broken| format!("Can't read {name} as a snapshot: {}", broken.cause))?;
        all.extend(documents.into_iter().flat_map(|document| document.0));
    }
    Ok(all)
}

/// Of one object or a List.
pub fn items_of(value: &serde_json::Value) -> Result<Vec<Item>, String> {
    document::Document::deserialize(value).map(|it| it.0).map_err(|error| error.to_string())
}

/// Read as leniently as a snapshot's, and empty if even that fails.
pub fn pod_status(value: &serde_json::Value) -> PodStatus {
    let field = field::Reader::default().deserialize(value);
    field.and_then(PodStatus::deserialize).unwrap_or_default()
}

impl Inventory {
    pub fn of(items: Vec<Item>) -> Result<Self, String> {
        if items.iter().all(|item| {
            matches!(
                item,
                Item::Event { .. } | Item::CutOff | Item::EmptyList | Item::Dump | Item::Extra(_)
            )
        }) {
            return Err(format!(
                "it holds no Nodes, Pods or volumes. A snapshot comes from: {KUBECTL}"
            ));
        }
        Ok(assemble(items))
    }

    pub fn about(&self, pod: &Pod) -> &PodFacts {
        &self.facts.pods[&(pod.namespace, pod.name)]
    }

    /// Of any Pod that has had this name.
    pub fn events(&self, namespace: &Name, name: &Name) -> &[facts::Event] {
        self.facts.events.get(&("Pod".into(), *namespace, *name)).map_or(&[], Vec::as_slice)
    }

    /// The oldest first.
    pub fn events_of(
        &self,
        claim: &PersistentVolumeClaim,
    ) -> impl DoubleEndedIterator<Item = &facts::Event> {
        let all = self.facts.events.get(&(facts::CLAIM.into(), claim.namespace, claim.name));
        let uid = claim.uid;
        all.into_iter().flatten().filter(move |event| event.uid.is_none_or(|own| own == uid))
    }

    /// The latest first.
    pub fn warnings(&self, pod: &Pod) -> impl Iterator<Item = &facts::Event> {
        let (uid, events) = (&self.about(pod).uid, self.events(&pod.namespace, &pod.name));
        events.iter().rev().filter(move |e| e.warning && (e.uid.is_none() || e.uid == *uid))
    }
}

fn assemble(items: Vec<Item>) -> Inventory {
    let mut numbers = HashMap::new();
    let mut number = |uid: String| {
        let next = Uid(numbers.len() as u32 + 1);
        *numbers.entry(uid).or_insert(next)
    };
    let (mut nodes, mut csi_nodes, mut csi_drivers, mut classes) = (vec![], vec![], vec![], vec![]);
    let (mut volumes, mut claims, mut attachments) = (vec![], vec![], vec![]);
    let (mut namespaces, mut pods, mut facts) = (vec![], vec![], Facts::default());
    let (mut workloads, mut budgets, mut priority_classes) = (vec![], vec![], vec![]);
    for item in items {
        facts.newest = facts.newest.max(item.newest());
        match item {
            Item::Node(node, about) => {
                facts.nodes.insert(node.name, *about);
                nodes.push(node);
            }
            Item::CsiNode(node) => csi_nodes.push(Rc::new(node)),
            Item::CsiDriver(driver) => csi_drivers.push(Rc::new(driver)),
            Item::StorageClass(class) => classes.push(Rc::new(class)),
            Item::Volume(volume, about) => {
                facts.volumes.insert(volume.name, about);
                volumes.push(volume);
            }
            Item::Claim { mut claim, controller } => {
                claim.controller = controller.map(&mut number);
                claims.push(Rc::from(claim));
            }
            Item::Attachment(None, _) | Item::EmptyList | Item::Text(..) => {}
            Item::Attachment(Some(attachment), about) => {
                facts.attachments.insert((attachment.volume, attachment.node), about);
                attachments.push(attachment);
            }
            Item::Namespace(namespace) => namespaces.push(Rc::new(namespace)),
            Item::Pod { mut pod, uid, about } => {
                pod.uid = number(uid);
                facts.pods.insert((pod.namespace, pod.name), about);
                pods.push(Rc::from(pod));
            }
            Item::Event { kept, .. } => {
                facts.has_events = true;
                if let Some((object, event)) = kept {
                    facts.events.entry(object).or_default().push(event);
                }
            }
            Item::Extra(Extra::Workload(workload, revisions)) => {
                facts.revisions.insert(workload.reference(), *revisions);
                workloads.push(workload);
            }
            Item::Extra(Extra::Budget(budget)) => budgets.push(budget),
            Item::Extra(Extra::PriorityClass(class)) => priority_classes.push(class),
            Item::Extra(Extra::Unread(why)) => facts.unread.push(why),
            Item::Extra(Extra::Skipped(kind)) => drop(facts.skipped.insert(kind)),
            Item::CutOff => facts.cut_off = true,
            Item::Dump => facts.is_dump = true,
        }
    }
    facts.events.values_mut().for_each(|events| events.sort_by_key(|event| event.at));
    let mut cluster = Cluster {
        nodes: nodes.into(),
        csi_nodes: csi_nodes.into(),
        csi_drivers: csi_drivers.into(),
        storage_classes: classes.into(),
        volumes: volumes.into(),
        claims: claims.into(),
        attachments: attachments.into(),
        namespaces: namespaces.into(),
        pods: pods.into(),
        budgets: budgets.into(),
        priority_classes: priority_classes.into(),
        ..Cluster::default()
    };
    owners::put_workloads(&mut cluster, &workloads);
    Inventory { cluster, facts }
}

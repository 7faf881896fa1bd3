//! Reads the output of `kubectl get … -o json` or `-o yaml` into the model.

mod document;
mod node;
mod pod;
mod requests;
mod selector;
mod storage;

use std::collections::HashMap;
use std::io::Read;
use std::rc::Rc;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

use crate::cluster::*;
use document::{Document, Item};

pub const KUBECTL: &str =
    "kubectl get nodes,csinodes,csidrivers,storageclasses,pv,pvc,pods,volumeattachments -A -o json";

/// Takes UTF-8, or UTF-16 with a byte-order mark. What the model reads is ASCII, so a stray byte
/// in some annotation does no harm.
pub fn decode(input: impl Read) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    encoding_rs_io::DecodeReaderBytes::new(input).read_to_end(&mut bytes)?;
    Ok(String::from_utf8(bytes).unwrap_or_else(|e| String::from_utf8_lossy(e.as_bytes()).into()))
}

/// Lists or single objects, one after another. Kinds that the model has no use for are skipped.
/// An error gives the line and the cause.
pub fn read(text: &str) -> Result<Cluster, String> {
    let documents: Vec<Document> = if text.trim_start().starts_with(['{', '[']) {
        let documents = serde_json::Deserializer::from_str(text).into_iter();
        documents.collect::<Result<_, _>>().map_err(|error| error.to_string())?
    } else {
        serde_saphyr::from_multiple_with_options(text, yaml_options())
            .map_err(|error| error.render_with_formatter(&serde_saphyr::UserMessageFormatter))?
    };
    let items: Vec<_> = documents.into_iter().flat_map(|document| document.0).collect();
    if items.is_empty() {
        return Err(format!(
            "it holds no Nodes, Pods or volumes. A snapshot comes from: {KUBECTL}"
        ));
    }
    Ok(assemble(items))
}

/// Size is no danger, as objects are read one by one. Aliases are, and kubectl writes none.
fn yaml_options() -> serde_saphyr::Options {
    let mut options = serde_saphyr::options! {
        with_snippet: false,
        strict_booleans: false,
        budget: serde_saphyr::budget! {
            max_events: usize::MAX,
            max_nodes: usize::MAX,
            max_documents: usize::MAX,
            max_total_scalar_bytes: usize::MAX,
        },
    };
    options.alias_limits.max_total_replayed_events = 100_000;
    options
}

fn assemble(items: Vec<Item>) -> Cluster {
    let mut numbers = HashMap::new();
    let mut number = |uid: String| {
        let next = Uid(numbers.len() as u32 + 1);
        *numbers.entry(uid).or_insert(next)
    };
    let (mut nodes, mut csi_nodes, mut csi_drivers, mut classes) = (vec![], vec![], vec![], vec![]);
    let (mut volumes, mut claims, mut attachments) = (vec![], vec![], vec![]);
    let (mut namespaces, mut pods) = (vec![], vec![]);
    for item in items {
        match item {
            Item::Node(node) => nodes.push(Rc::new(node)),
            Item::CsiNode(node) => csi_nodes.push(Rc::new(node)),
            Item::CsiDriver(driver) => csi_drivers.push(Rc::new(driver)),
            Item::StorageClass(class) => classes.push(Rc::new(class)),
            Item::Volume(volume) => volumes.push(Rc::new(volume)),
            Item::Claim { mut claim, controller } => {
                claim.controller = controller.map(&mut number);
                claims.push(Rc::new(claim));
            }
            Item::Attachment(attachment) => attachments.extend(attachment.map(Rc::new)),
            Item::Namespace(namespace) => namespaces.push(Rc::new(namespace)),
            Item::Pod { pod, uid } => pods.push(Rc::new(Pod { uid: number(uid), ..pod })),
        }
    }
    Cluster {
        nodes: nodes.into(),
        csi_nodes: csi_nodes.into(),
        csi_drivers: csi_drivers.into(),
        storage_classes: classes.into(),
        volumes: volumes.into(),
        claims: claims.into(),
        attachments: attachments.into(),
        namespaces: namespaces.into(),
        pods: pods.into(),
    }
}

/// The entries of a list that may be absent.
fn each<T>(list: &Option<Vec<T>>) -> std::slice::Iter<'_, T> {
    list.as_deref().unwrap_or_default().iter()
}

fn names(list: &Option<Vec<String>>) -> Vec<Name> {
    each(list).map(|name| name.as_str().into()).collect()
}

/// The API makes no difference between an empty string and an absent one.
fn present(text: &Option<String>) -> Option<Name> {
    text.as_deref().filter(|text| !text.is_empty()).map(Name::from)
}

fn is(text: &Option<String>, wanted: &str) -> bool {
    text.as_deref() == Some(wanted)
}

fn name(metadata: &ObjectMeta) -> Name {
    present(&metadata.name).unwrap_or_default()
}

fn namespace(metadata: &ObjectMeta) -> Name {
    present(&metadata.namespace).unwrap_or_else(|| "default".into())
}

fn labels(map: &Option<std::collections::BTreeMap<String, String>>) -> Labels {
    Labels(map.iter().flatten().map(|(key, value)| ((**key).into(), (**value).into())).collect())
}

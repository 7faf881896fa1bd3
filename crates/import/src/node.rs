use k8s_openapi::api::core::v1 as core;
use k8s_openapi::api::storage::v1 as storage;
use model::cluster::{CsiNode, CsiNodeDriver, Effect, Meta, Namespace, Node, Taint};

use super::common::{each, is_true, labels, name, names};
use super::requests::Amounts;

pub fn node(node: &core::Node) -> Result<Node, String> {
    let (no_spec, no_status) = Default::default();
    let (spec, status) =
        (node.spec.as_ref().unwrap_or(&no_spec), node.status.as_ref().unwrap_or(&no_status));
    let taint = |taint: &core::Taint| {
        Ok(Taint::new(
            &taint.key,
            taint.value.as_deref().unwrap_or_default(),
            Effect::parse(&taint.effect)?,
        ))
    };
    let images = each(&status.images).flat_map(|image| {
        names(&image.names).into_iter().map(|name| (name, image.size_bytes.unwrap_or(0)))
    });
    Ok(Node {
        meta: Meta {
            name: name(&node.metadata),
            labels: labels(&node.metadata.labels),
            ..Meta::default()
        },
        unschedulable: spec.unschedulable == Some(true),
        taints: each(&spec.taints).map(taint).collect::<Result<_, String>>()?,
        allocatable: Amounts::parse(status.allocatable.as_ref().or(status.capacity.as_ref()))?
            .into(),
        ready: each(&status.conditions).any(|c| c.type_ == "Ready" && is_true(&c.status)),
        images: images.collect(),
    })
}

pub fn csi_node(node: &storage::CSINode) -> Result<CsiNode, String> {
    let driver = |driver: &storage::CSINodeDriver| {
        let count = driver.allocatable.as_ref().and_then(|allocatable| allocatable.count);
        let count = count.map(u32::try_from).transpose().map_err(|_| "a count is negative")?;
        Ok(CsiNodeDriver { name: driver.name.as_str().into(), count })
    };
    let drivers = node.spec.drivers.iter().map(driver).collect::<Result<_, String>>()?;
    Ok(CsiNode { name: name(&node.metadata), drivers })
}

pub fn namespace(namespace: &core::Namespace) -> Result<Namespace, String> {
    let metadata = &namespace.metadata;
    let terminating = metadata.deletion_timestamp.is_some();
    Ok(Namespace {
        meta: Meta {
            name: name(metadata),
            labels: labels(&metadata.labels),
            terminating,
            ..Meta::default()
        },
    })
}

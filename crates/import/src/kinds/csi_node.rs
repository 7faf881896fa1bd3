//! CSINodes, which say how many volumes of each driver a Node takes.

use k8s_openapi::api::storage::v1 as storage;
use model::cluster::{CsiNode, CsiNodeDriver};

use crate::api::fields::ApiType;
use crate::common::count;
use crate::error::Invalid;
use crate::kinds::metadata;

pub(super) const API_TYPES: &[ApiType] = &[
    ApiType::new("CSINode", &["metadata", "spec"]),
    ApiType::new("CSINodeSpec", &["drivers"]),
    ApiType::new("CSINodeDriver", &["name", "allocatable"]),
    ApiType::new("VolumeNodeResources", &["count"]),
];

pub fn read(node: &storage::CSINode) -> Result<CsiNode, Invalid> {
    let mut drivers = Vec::new();
    for (index, driver) in node.spec.drivers.iter().enumerate() {
        let limit = driver.allocatable.as_ref().and_then(|allocatable| allocatable.count);
        let count = count(limit, &format!("/spec/drivers/{index}/allocatable/count"))?;
        drivers.push(CsiNodeDriver { name: driver.name.as_str().into(), count });
    }
    Ok(CsiNode { name: metadata::name(&node.metadata), drivers })
}

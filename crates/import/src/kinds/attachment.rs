//! VolumeAttachments, which only a snapshot has.

use k8s_openapi::api::storage::v1 as storage;
use model::cluster::VolumeAttachment;

use crate::api::fields::ApiType;
use crate::common::present;
use crate::kinds::metadata;

pub(super) const API_TYPES: &[ApiType] = &[
    ApiType::new("VolumeAttachment", &["metadata", "spec", "status"]),
    ApiType::new("VolumeAttachmentSpec", &["nodeName", "source"]),
    ApiType::new("VolumeAttachmentSource", &["persistentVolumeName"]),
    ApiType::new("VolumeAttachmentStatus", &["attached", "attachError", "detachError"]),
    ApiType::new("VolumeError", &["message"]),
];

/// Returns `None` if it names no PersistentVolume.
pub fn read_live(live: &storage::VolumeAttachment) -> Option<VolumeAttachment> {
    Some(VolumeAttachment {
        volume: present(&live.spec.source.persistent_volume_name)?,
        node: live.spec.node_name.as_str().into(),
        attached: live.status.as_ref().is_some_and(|status| status.attached),
        detaching: live.metadata.deletion_timestamp.is_some(),
        created_at: metadata::created_at(&live.metadata),
        deleted_at: metadata::deleted_at(&live.metadata),
        ..VolumeAttachment::default()
    })
}

//! An in-tree type of disk is read as the CSI driver that took it over
//! (`csi-translation-lib/plugins/`), since that is how the scheduler counts it.

use k8s_openapi::api::core::v1 as core;
use model::cluster::{InlineDisk, Sharing};

const EBS: &str = "ebs.csi.aws.com";
const GCE: &str = "pd.csi.storage.gke.io";
const AZURE: &str = "disk.csi.azure.com";
const CINDER: &str = "cinder.csi.openstack.org";

pub fn provisioner(name: &str) -> &str {
    match name {
        "kubernetes.io/aws-ebs" => EBS,
        "kubernetes.io/gce-pd" => GCE,
        "kubernetes.io/azure-disk" => AZURE,
        "kubernetes.io/cinder" => CINDER,
        other => other,
    }
}

/// `aws://zone/vol-1` is the same disk as `vol-1`.
fn ebs_handle(source: &core::AWSElasticBlockStoreVolumeSource) -> &str {
    source.volume_id.rsplit('/').next().unwrap_or_default()
}

/// Returns the driver and the handle of a PersistentVolume's disk.
pub fn disk_of_volume(spec: &core::PersistentVolumeSpec) -> Option<(&'static str, &str)> {
    if let Some(disk) = &spec.aws_elastic_block_store {
        Some((EBS, ebs_handle(disk)))
    } else if let Some(disk) = &spec.gce_persistent_disk {
        Some((GCE, &disk.pd_name))
    } else if let Some(disk) = &spec.azure_disk {
        Some((AZURE, &disk.disk_uri))
    } else {
        spec.cinder.as_ref().map(|disk| (CINDER, disk.volume_id.as_str()))
    }
}

/// Returns the disk that a Pod's volume names by itself, with no claim.
pub fn inline_disk(volume: &core::Volume) -> Option<InlineDisk> {
    let disk = |driver, handle: &str, sharing| InlineDisk {
        driver,
        handle: handle.into(),
        monitors: Vec::new(),
        sharing,
    };
    if let Some(iscsi) = &volume.iscsi {
        Some(disk("kubernetes.io/iscsi", &iscsi.iqn, sharing(iscsi.read_only)))
    } else if let Some(rbd) = &volume.rbd {
        let image = format!("{}/{}", rbd.pool.as_deref().unwrap_or("rbd"), rbd.image);
        let monitors = rbd.monitors.iter().map(|monitor| monitor.as_str().into()).collect();
        Some(InlineDisk { monitors, ..disk("kubernetes.io/rbd", &image, sharing(rbd.read_only)) })
    } else if let Some(ebs) = &volume.aws_elastic_block_store {
        Some(disk(EBS, ebs_handle(ebs), Sharing::Exclusive))
    } else if let Some(gce) = &volume.gce_persistent_disk {
        Some(disk(GCE, &gce.pd_name, sharing(gce.read_only)))
    } else if let Some(azure) = &volume.azure_disk {
        Some(disk(AZURE, &azure.disk_uri, Sharing::Unchecked))
    } else {
        volume.cinder.as_ref().map(|cinder| disk(CINDER, &cinder.volume_id, Sharing::Unchecked))
    }
}

fn sharing(read_only: Option<bool>) -> Sharing {
    if read_only == Some(true) { Sharing::AmongReaders } else { Sharing::Exclusive }
}

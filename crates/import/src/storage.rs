//! Volumes, claims and their classes. An in-tree type is read as the CSI driver that took it over
//! (`csi-translation-lib/plugins/`), since that is how the scheduler counts it.

use k8s_openapi::api::core::v1 as core;
use k8s_openapi::api::storage::v1 as storage;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use model::cluster::{
    ClaimRef, CsiDriver, InlineDisk, Meta, Name, NodeSelectorTerm, Operator, PersistentVolume,
    PersistentVolumeClaim, Requirement, Sharing, Storage, StorageClass, VolumeAttachment,
    VolumePhase,
};

use super::common::{annotation, each, is, labels, name, names, namespace, present};
use super::requests::Amounts;
use super::selector::{label_selector, node_terms};

const EBS: &str = "ebs.csi.aws.com";
const GCE: &str = "pd.csi.storage.gke.io";
const AZURE: &str = "disk.csi.azure.com";
const CINDER: &str = "cinder.csi.openstack.org";

pub const CLAIM_PROTECTION: &str = "kubernetes.io/pvc-protection";
pub const VOLUME_PROTECTION: &str = "kubernetes.io/pv-protection";
pub const IS_DEFAULT_CLASS: &str = "storageclass.kubernetes.io/is-default-class";
pub const BETA_IS_DEFAULT_CLASS: &str = "storageclass.beta.kubernetes.io/is-default-class";
pub const BETA_CLASS: &str = "volume.beta.kubernetes.io/storage-class";

/// Less those of Kubernetes and its sidecars, whose rules the model has itself.
fn own_finalizers(metadata: &ObjectMeta) -> Vec<Name> {
    let is_known = |name: &Name| {
        [CLAIM_PROTECTION, VOLUME_PROTECTION].contains(&&**name)
            || name.starts_with("external-attacher/")
            || name.starts_with("external-provisioner.")
    };
    names(&metadata.finalizers).into_iter().filter(|name| !is_known(name)).collect()
}

/// The annotation is the older way to name a class, and still wins.
fn class_name(metadata: &ObjectMeta, field: &Option<String>) -> Name {
    let annotated = annotation(metadata, BETA_CLASS);
    annotated.or_else(|| present(field)).unwrap_or_default()
}

/// `aws://zone/vol-1` is the same disk as `vol-1`.
fn ebs_handle(source: &core::AWSElasticBlockStoreVolumeSource) -> &str {
    source.volume_id.rsplit('/').next().unwrap_or_default()
}

/// A Pod's volume and a PersistentVolume have these fields in common, but no trait.
macro_rules! migrated {
    ($source:expr) => {
        None.or($source.aws_elastic_block_store.as_ref().map(|disk| (EBS, ebs_handle(disk))))
            .or($source.gce_persistent_disk.as_ref().map(|disk| (GCE, &*disk.pd_name)))
            .or($source.azure_disk.as_ref().map(|disk| (AZURE, &*disk.disk_uri)))
            .or($source.cinder.as_ref().map(|disk| (CINDER, &*disk.volume_id)))
    };
}

pub fn inline_disk(volume: &core::Volume) -> Option<InlineDisk> {
    let disk = |driver, handle: &str, read_only| {
        let sharing =
            if read_only == Some(true) { Sharing::AmongReaders } else { Sharing::Exclusive };
        InlineDisk { driver, handle: handle.into(), monitors: Vec::new(), sharing }
    };
    if let Some(iscsi) = &volume.iscsi {
        return Some(disk("kubernetes.io/iscsi", &iscsi.iqn, iscsi.read_only));
    }
    if let Some(rbd) = &volume.rbd {
        let image = format!("{}/{}", rbd.pool.as_deref().unwrap_or("rbd"), rbd.image);
        let monitors = rbd.monitors.iter().map(|monitor| monitor.as_str().into()).collect();
        return Some(InlineDisk { monitors, ..disk("kubernetes.io/rbd", &image, rbd.read_only) });
    }
    let (driver, handle) = migrated!(volume)?;
    Some(match driver {
        EBS | GCE => {
            disk(driver, handle, volume.gce_persistent_disk.as_ref().and_then(|d| d.read_only))
        }
        _ => InlineDisk { sharing: Sharing::Unchecked, ..disk(driver, handle, None) },
    })
}

pub fn volume(volume: &core::PersistentVolume) -> Result<PersistentVolume, String> {
    let (metadata, spec) = (&volume.metadata, volume.spec.as_ref().ok_or("it has no spec")?);
    let native = spec.csi.as_ref().map(|csi| (&*csi.driver, &*csi.volume_handle));
    let migrated = migrated!(spec);
    let (driver, handle) = native.or(migrated).unwrap_or_default();
    let claim_ref = |claim: &core::ObjectReference| ClaimRef {
        namespace: present(&claim.namespace).unwrap_or_default(),
        name: present(&claim.name).unwrap_or_default(),
        uid: present(&claim.uid),
    };
    Ok(PersistentVolume {
        meta: Meta {
            name: name(metadata),
            labels: labels(&metadata.labels),
            finalizers: own_finalizers(metadata),
            terminating: metadata.deletion_timestamp.is_some(),
            ..Meta::default()
        },
        driver: driver.into(),
        handle: handle.into(),
        multi_attach: each(&spec.access_modes).any(|mode| mode.ends_with("Many")),
        migrated: migrated.is_some(),
        node_affinity: node_terms(spec.node_affinity.as_ref().and_then(|a| a.required.as_ref()))?,
        offers: Storage {
            class: class_name(metadata, &spec.storage_class_name),
            attributes_class: present(&spec.volume_attributes_class_name).unwrap_or_default(),
            bytes: Amounts::parse(spec.capacity.as_ref())?.units("storage"),
            access_modes: names(&spec.access_modes),
            block: is(&spec.volume_mode, "Block"),
        },
        claim_ref: spec.claim_ref.as_ref().map(claim_ref),
        phase: match volume.status.as_ref().and_then(|status| status.phase.as_deref()) {
            Some("Available") => VolumePhase::Available,
            Some("Bound") => VolumePhase::Bound,
            Some("Released") => VolumePhase::Released,
            Some("Failed") => VolumePhase::Failed,
            _ => VolumePhase::Pending,
        },
        deleted_on_release: is(&spec.persistent_volume_reclaim_policy, "Delete"),
        provisioned: annotation(metadata, "pv.kubernetes.io/provisioned-by").is_some(),
        unprotected: false,
    })
}

pub fn claim(claim: &core::PersistentVolumeClaim) -> Result<PersistentVolumeClaim, String> {
    let lost = claim.status.as_ref().is_some_and(|status| is(&status.phase, "Lost"));
    let spec = claim.spec.as_ref().ok_or("it has no spec")?;
    Ok(PersistentVolumeClaim { lost, ..claim_of(&claim.metadata, spec)? })
}

pub fn claim_of(
    metadata: &ObjectMeta,
    spec: &core::PersistentVolumeClaimSpec,
) -> Result<PersistentVolumeClaim, String> {
    let requests = spec.resources.as_ref().and_then(|resources| resources.requests.as_ref());
    let volume_name = present(&spec.volume_name);
    Ok(PersistentVolumeClaim {
        meta: Meta {
            labels: labels(&metadata.labels),
            finalizers: own_finalizers(metadata),
            namespace: namespace(metadata),
            name: name(metadata),
            terminating: metadata.deletion_timestamp.is_some(),
            ..Meta::default()
        },
        takes_default_class: spec.storage_class_name.is_none()
            && annotation(metadata, BETA_CLASS).is_none(),
        uid: present(&metadata.uid).unwrap_or_default(),
        bind_pending: volume_name.is_some()
            && annotation(metadata, "pv.kubernetes.io/bind-completed").is_none(),
        volume_name,
        selected_node: annotation(metadata, "volume.kubernetes.io/selected-node"),
        wants: Storage {
            class: class_name(metadata, &spec.storage_class_name),
            attributes_class: present(&spec.volume_attributes_class_name).unwrap_or_default(),
            bytes: Amounts::parse(requests)?.units("storage"),
            access_modes: names(&spec.access_modes),
            block: is(&spec.volume_mode, "Block"),
        },
        selector: label_selector(&spec.selector)?.unwrap_or_default(),
        ..PersistentVolumeClaim::default()
    })
}

pub fn class(class: &storage::StorageClass) -> Result<StorageClass, String> {
    let provisioner = match &*class.provisioner {
        "kubernetes.io/aws-ebs" => EBS,
        "kubernetes.io/gce-pd" => GCE,
        "kubernetes.io/azure-disk" => AZURE,
        "kubernetes.io/cinder" => CINDER,
        other => other,
    };
    let rule = |rule: &core::TopologySelectorLabelRequirement| Requirement {
        key: rule.key.as_str().into(),
        operator: Operator::In,
        values: rule.values.iter().map(|value| value.as_str().into()).collect(),
    };
    let term = |term: &core::TopologySelectorTerm| NodeSelectorTerm {
        match_expressions: each(&term.match_label_expressions).map(rule).collect(),
        match_fields: Vec::new(),
    };
    let metadata = &class.metadata;
    let marks = [IS_DEFAULT_CLASS, BETA_IS_DEFAULT_CLASS];
    Ok(StorageClass {
        meta: Meta { name: name(metadata), labels: labels(&metadata.labels), ..Meta::default() },
        is_default: marks.iter().any(|key| annotation(metadata, key).as_deref() == Some("true")),
        retains: is(&class.reclaim_policy, "Retain"),
        allows_expansion: class.allow_volume_expansion == Some(true),
        provisioner: provisioner.into(),
        waits_for_first_consumer: is(&class.volume_binding_mode, "WaitForFirstConsumer"),
        allowed_topologies: each(&class.allowed_topologies).map(term).collect(),
    })
}

pub fn csi_driver(driver: &storage::CSIDriver) -> Result<CsiDriver, String> {
    let (metadata, attach_required) =
        (&driver.metadata, driver.spec.attach_required != Some(false));
    Ok(CsiDriver {
        meta: Meta { name: name(metadata), labels: labels(&metadata.labels), ..Meta::default() },
        attach_required,
    })
}

/// `None` if it names no PersistentVolume.
pub fn attachment(attachment: &storage::VolumeAttachment) -> Option<VolumeAttachment> {
    Some(VolumeAttachment {
        volume: present(&attachment.spec.source.persistent_volume_name)?,
        node: attachment.spec.node_name.as_str().into(),
        attached: attachment.status.as_ref().is_some_and(|status| status.attached),
        detaching: attachment.metadata.deletion_timestamp.is_some(),
        ..VolumeAttachment::default()
    })
}

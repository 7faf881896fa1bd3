//! The fields that the model reads. The rest are dropped before they are given types, so that a
//! strange value in one can't refuse a snapshot. To read another field, add it here.

/// Whether a field of one of k8s-openapi's types is read. A type that is not listed is read whole.
pub fn is_read(type_name: &str) -> impl Fn(&str) -> bool {
    let fields = fields(type_name);
    move |key| fields.is_none_or(|fields| fields.contains(&key))
}

/// Whether a scenario's objects are read for this annotation.
pub fn is_read_annotation(key: &str) -> bool {
    [
        "stuckpod/ready-after",
        "kubectl.kubernetes.io/restartedAt",
        "storageclass.kubernetes.io/is-default-class",
        "storageclass.beta.kubernetes.io/is-default-class",
        "volume.beta.kubernetes.io/storage-class",
        "volume.kubernetes.io/selected-node",
        "pv.kubernetes.io/provisioned-by",
        "pv.kubernetes.io/bind-completed",
        "deployment.kubernetes.io/revision",
        "deployment.kubernetes.io/desired-replicas",
        "deployment.kubernetes.io/max-replicas",
        "deprecated.daemonset.template.generation",
    ]
    .contains(&key)
}

fn fields(type_name: &str) -> Option<&'static [&'static str]> {
    Some(match type_name {
        "ObjectMeta" => &[
            "name",
            "namespace",
            "uid",
            "labels",
            "annotations",
            "ownerReferences",
            "finalizers",
            "creationTimestamp",
            "deletionTimestamp",
            "deletionGracePeriodSeconds",
        ],
        "OwnerReference" => &["kind", "name", "uid", "controller"],
        "Namespace" => &["metadata"],
        "NodeSpec" => &["taints", "unschedulable"],
        "NodeStatus" => &[
            "allocatable",
            "capacity",
            "conditions",
            "images",
            "nodeInfo",
            "volumesInUse",
            "volumesAttached",
        ],
        "NodeCondition" => {
            &["type", "status", "reason", "message", "lastTransitionTime", "lastHeartbeatTime"]
        }
        "NodeSystemInfo" => &["kubeletVersion"],
        "PodSpec" => &[
            "containers",
            "initContainers",
            "volumes",
            "resources",
            "overhead",
            "resourceClaims",
            "hostNetwork",
            "nodeName",
            "nodeSelector",
            "affinity",
            "tolerations",
            "topologySpreadConstraints",
            "priority",
            "priorityClassName",
            "terminationGracePeriodSeconds",
            "preemptionPolicy",
            "schedulerName",
            "schedulingGates",
        ],
        "Container" => &["name", "image", "ports", "resources", "restartPolicy", "readinessProbe"],
        "Probe" => &["initialDelaySeconds"],
        "Volume" => &[
            "name",
            "persistentVolumeClaim",
            "ephemeral",
            "emptyDir",
            "iscsi",
            "rbd",
            "awsElasticBlockStore",
            "gcePersistentDisk",
            "azureDisk",
            "cinder",
        ],
        "EmptyDirVolumeSource" => &[],
        "ISCSIVolumeSource" => &["iqn", "readOnly"],
        "RBDVolumeSource" => &["image", "pool", "monitors", "readOnly"],
        "PodStatus" => &[
            "phase",
            "reason",
            "message",
            "conditions",
            "nominatedNodeName",
            "containerStatuses",
            "initContainerStatuses",
            "ephemeralContainerStatuses",
        ],
        "PodCondition" => &["type", "status", "reason", "message", "lastTransitionTime"],
        "ContainerStatus" => &[
            "name",
            "state",
            "lastState",
            "ready",
            "restartCount",
            "resources",
            "allocatedResources",
        ],
        "ContainerStateTerminated" => &["reason", "message", "exitCode"],
        "PersistentVolumeSpec" => &[
            "accessModes",
            "capacity",
            "claimRef",
            "nodeAffinity",
            "persistentVolumeReclaimPolicy",
            "storageClassName",
            "volumeAttributesClassName",
            "volumeMode",
            "csi",
            "awsElasticBlockStore",
            "gcePersistentDisk",
            "azureDisk",
            "cinder",
            "vsphereVolume",
        ],
        "CSIPersistentVolumeSource" => &["driver", "volumeHandle"],
        "PersistentVolumeStatus" => &["phase"],
        "PersistentVolumeClaimSpec" => &[
            "accessModes",
            "resources",
            "selector",
            "storageClassName",
            "volumeAttributesClassName",
            "volumeMode",
            "volumeName",
        ],
        "PersistentVolumeClaimStatus" => &["phase"],
        "StorageClass" => {
            &["metadata", "provisioner", "reclaimPolicy", "volumeBindingMode", "allowedTopologies"]
        }
        "CSIDriverSpec" => &["attachRequired"],
        "VolumeAttachmentSource" => &["persistentVolumeName"],
        "VolumeAttachmentStatus" => &["attached", "attachError", "detachError"],
        "VolumeError" => &["message"],
        "CSINodeDriver" => &["name", "allocatable"],
        "NamespaceStatus" | "ReplicaSetStatus" => &[],
        "DeploymentStatus" => &["conditions"],
        "DeploymentCondition" => &["type", "status", "reason"],
        "StatefulSetStatus" => &["currentRevision", "updateRevision"],
        "DaemonSetStatus" => &["currentNumberScheduled", "updatedNumberScheduled"],
        "PodDisruptionBudgetStatus" => {
            &["currentHealthy", "desiredHealthy", "disruptionsAllowed", "expectedPods"]
        }
        _ => return None,
    })
}

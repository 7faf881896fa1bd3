//! The fields that the model reads, by the API's name for their type. The rest are dropped before
//! they are given types, so that a strange value in one can't refuse a snapshot, and they never go
//! into a shared copy. To read another field, add it here.

use crate::pod::{READY_AFTER, RESTARTED_AT};
use crate::storage::{BETA_CLASS, BETA_IS_DEFAULT_CLASS, IS_DEFAULT_CLASS};

/// Whether an object's annotation is read.
pub fn is_read_annotation(key: &str) -> bool {
    [
        READY_AFTER,
        RESTARTED_AT,
        IS_DEFAULT_CLASS,
        BETA_IS_DEFAULT_CLASS,
        BETA_CLASS,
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

/// `None` for a type that no field which is read leads to.
pub fn read_fields(type_name: &str) -> Option<&'static [&'static str]> {
    Some(match type_name {
        "Node"
        | "Pod"
        | "Deployment"
        | "ReplicaSet"
        | "StatefulSet"
        | "DaemonSet"
        | "PodDisruptionBudget"
        | "PersistentVolume"
        | "PersistentVolumeClaim"
        | "VolumeAttachment" => &["metadata", "spec", "status"],
        "CSIDriver" | "CSINode" | "PodTemplateSpec" | "PersistentVolumeClaimTemplate" => {
            &["metadata", "spec"]
        }
        "Namespace" => &["metadata"],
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
        "ObjectReference" => &["namespace", "name", "uid"],
        "LabelSelector" => &["matchLabels", "matchExpressions"],
        "LabelSelectorRequirement" | "NodeSelectorRequirement" => &["key", "operator", "values"],
        "NodeSelector" => &["nodeSelectorTerms"],
        "NodeSelectorTerm" => &["matchExpressions", "matchFields"],
        "NodeSpec" => &["taints", "unschedulable"],
        "Taint" => &["key", "value", "effect", "timeAdded"],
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
        "ContainerImage" => &["names", "sizeBytes"],
        "AttachedVolume" | "PodSchedulingGate" | "PodResourceClaim" => &["name"],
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
            "restartPolicy",
            "schedulerName",
            "schedulingGates",
        ],
        "Container" => {
            &["name", "image", "ports", "resources", "restartPolicy", "readinessProbe", "lifecycle"]
        }
        "ContainerPort" => &["containerPort", "hostPort", "hostIP", "protocol"],
        "ResourceRequirements" => &["requests", "limits"],
        "Probe" => &["initialDelaySeconds"],
        "Lifecycle" | "EmptyDirVolumeSource" | "ReplicaSetStatus" => &[],
        "Toleration" => &["key", "operator", "value", "effect", "tolerationSeconds"],
        "Affinity" => &["nodeAffinity", "podAffinity", "podAntiAffinity"],
        "NodeAffinity" | "PodAffinity" | "PodAntiAffinity" => &[
            "requiredDuringSchedulingIgnoredDuringExecution",
            "preferredDuringSchedulingIgnoredDuringExecution",
        ],
        "PreferredSchedulingTerm" => &["weight", "preference"],
        "WeightedPodAffinityTerm" => &["weight", "podAffinityTerm"],
        "PodAffinityTerm" => &[
            "labelSelector",
            "matchLabelKeys",
            "mismatchLabelKeys",
            "namespaces",
            "namespaceSelector",
            "topologyKey",
        ],
        "TopologySpreadConstraint" => &[
            "labelSelector",
            "matchLabelKeys",
            "maxSkew",
            "minDomains",
            "nodeAffinityPolicy",
            "nodeTaintsPolicy",
            "topologyKey",
            "whenUnsatisfiable",
        ],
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
        "PersistentVolumeClaimVolumeSource" => &["claimName"],
        "EphemeralVolumeSource" => &["volumeClaimTemplate"],
        "ISCSIVolumeSource" => &["iqn", "readOnly"],
        "RBDVolumeSource" => &["image", "pool", "monitors", "readOnly"],
        "AWSElasticBlockStoreVolumeSource"
        | "CinderVolumeSource"
        | "CinderPersistentVolumeSource" => &["volumeID"],
        "GCEPersistentDiskVolumeSource" => &["pdName", "readOnly"],
        "AzureDiskVolumeSource" => &["diskURI"],
        "VsphereVirtualDiskVolumeSource" => &["volumePath"],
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
        "ContainerState" => &["running", "waiting", "terminated"],
        "ContainerStateRunning" => &["startedAt"],
        "ContainerStateWaiting" => &["reason", "message"],
        "ContainerStateTerminated" => &["reason", "message", "exitCode"],
        "DeploymentSpec" => &[
            "replicas",
            "selector",
            "template",
            "strategy",
            "minReadySeconds",
            "paused",
            "progressDeadlineSeconds",
            "revisionHistoryLimit",
        ],
        "ReplicaSetSpec" => &["replicas", "selector", "template", "minReadySeconds"],
        "StatefulSetSpec" => &[
            "replicas",
            "selector",
            "template",
            "updateStrategy",
            "minReadySeconds",
            "revisionHistoryLimit",
            "serviceName",
            "ordinals",
            "podManagementPolicy",
            "volumeClaimTemplates",
            "persistentVolumeClaimRetentionPolicy",
        ],
        "DaemonSetSpec" => {
            &["selector", "template", "updateStrategy", "minReadySeconds", "revisionHistoryLimit"]
        }
        "DeploymentStrategy" | "StatefulSetUpdateStrategy" | "DaemonSetUpdateStrategy" => {
            &["type", "rollingUpdate"]
        }
        "RollingUpdateDeployment" | "RollingUpdateDaemonSet" => &["maxSurge", "maxUnavailable"],
        "RollingUpdateStatefulSetStrategy" => &["partition"],
        "StatefulSetOrdinals" => &["start"],
        "StatefulSetPersistentVolumeClaimRetentionPolicy" => &["whenDeleted", "whenScaled"],
        "DeploymentStatus" => &["conditions"],
        "DeploymentCondition" => &["type", "status", "reason"],
        "StatefulSetStatus" => &["currentRevision", "updateRevision"],
        "DaemonSetStatus" => &["currentNumberScheduled", "updatedNumberScheduled"],
        "PodDisruptionBudgetSpec" => {
            &["selector", "minAvailable", "maxUnavailable", "unhealthyPodEvictionPolicy"]
        }
        "PodDisruptionBudgetStatus" => {
            &["currentHealthy", "desiredHealthy", "disruptionsAllowed", "expectedPods"]
        }
        "PriorityClass" => &["metadata", "value", "globalDefault", "preemptionPolicy"],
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
        "VolumeNodeAffinity" => &["required"],
        "CSIPersistentVolumeSource" => &["driver", "volumeHandle"],
        "PersistentVolumeClaimSpec" => &[
            "accessModes",
            "resources",
            "selector",
            "storageClassName",
            "volumeAttributesClassName",
            "volumeMode",
            "volumeName",
        ],
        "VolumeResourceRequirements" => &["requests"],
        "PersistentVolumeStatus" | "PersistentVolumeClaimStatus" => &["phase"],
        "StorageClass" => &[
            "metadata",
            "provisioner",
            "reclaimPolicy",
            "volumeBindingMode",
            "allowedTopologies",
            "allowVolumeExpansion",
        ],
        "TopologySelectorTerm" => &["matchLabelExpressions"],
        "TopologySelectorLabelRequirement" => &["key", "values"],
        "CSIDriverSpec" => &["attachRequired"],
        "CSINodeSpec" => &["drivers"],
        "CSINodeDriver" => &["name", "allocatable"],
        "VolumeNodeResources" => &["count"],
        "VolumeAttachmentSpec" => &["nodeName", "source"],
        "VolumeAttachmentSource" => &["persistentVolumeName"],
        "VolumeAttachmentStatus" => &["attached", "attachError", "detachError"],
        "VolumeError" => &["message"],
        _ => return None,
    })
}

pub fn is_read(type_name: &str, field: &str) -> bool {
    read_fields(type_name).is_some_and(|fields| fields.contains(&field))
}

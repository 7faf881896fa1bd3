//! What the model does not read, and is known to change neither where a Pod runs nor what it waits
//! for. Anything else that the model does not read earns a caveat.

pub const HARMLESS_KINDS: &[&str] = &[
    "Service",
    "Endpoints",
    "EndpointSlice",
    "Ingress",
    "IngressClass",
    "NetworkPolicy",
    "ServiceAccount",
    "Secret",
    "ConfigMap",
    "Role",
    "RoleBinding",
    "ClusterRole",
    "ClusterRoleBinding",
    "CustomResourceDefinition",
    "Event",
    "Lease",
    "ControllerRevision",
    "PodTemplate",
    "FlowSchema",
    "PriorityLevelConfiguration",
    "CertificateSigningRequest",
];

/// The rest of a probe says how to ask, the rest of a Node's status describes the machine, and the
/// rest of a volume's source says how to mount it.
pub fn is_harmless(type_name: &str, field: &str) -> bool {
    ["apiVersion", "kind", "status"].contains(&field)
        || ["Probe", "NodeStatus", "AttachedVolume"].contains(&type_name)
        || type_name.ends_with("VolumeSource")
        || harmless_fields(type_name).contains(&field)
}

pub fn harmless_fields(type_name: &str) -> &'static [&'static str] {
    match type_name {
        "ObjectMeta" => {
            &["generateName", "generation", "managedFields", "resourceVersion", "selfLink"]
        }
        "OwnerReference" => &["blockOwnerDeletion"],
        "ObjectReference" => &["fieldPath", "resourceVersion"],
        "Namespace" => &["spec"],
        "NodeSpec" => &["configSource", "externalID", "podCIDR", "podCIDRs", "providerID"],
        "PodSpec" => &[
            "automountServiceAccountToken",
            "dnsConfig",
            "dnsPolicy",
            "enableServiceLinks",
            "hostAliases",
            "hostIPC",
            "hostPID",
            "hostUsers",
            "hostname",
            "hostnameOverride",
            "imagePullSecrets",
            "securityContext",
            "serviceAccount",
            "serviceAccountName",
            "setHostnameAsFQDN",
            "shareProcessNamespace",
            "subdomain",
        ],
        "Container" => &[
            "args",
            "command",
            "env",
            "envFrom",
            "imagePullPolicy",
            "resizePolicy",
            "securityContext",
            "stdin",
            "stdinOnce",
            "terminationMessagePath",
            "terminationMessagePolicy",
            "tty",
            "volumeDevices",
            "volumeMounts",
            "workingDir",
        ],
        "ContainerPort" => &["name"],
        "Lifecycle" => &["stopSignal"],
        "PodResourceClaim" => &["resourceClaimName", "resourceClaimTemplateName"],
        "Volume" => &[
            "azureFile",
            "cephfs",
            "configMap",
            "csi",
            "downwardAPI",
            "gitRepo",
            "glusterfs",
            "hostPath",
            "image",
            "nfs",
            "projected",
            "secret",
        ],
        "PersistentVolumeSpec" => {
            &["azureFile", "cephfs", "glusterfs", "hostPath", "local", "mountOptions", "nfs"]
        }
        "VolumeResourceRequirements" => &["limits"],
        "StorageClass" => &["mountOptions", "parameters"],
        "CSIDriverSpec" => &[
            "fsGroupPolicy",
            "podInfoOnMount",
            "requiresRepublish",
            "seLinuxMount",
            "serviceAccountTokenInSecrets",
            "tokenRequests",
            "volumeLifecycleModes",
        ],
        "PriorityClass" => &["description"],
        _ => &[],
    }
}

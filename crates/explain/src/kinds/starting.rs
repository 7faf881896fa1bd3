//! From the sandbox to the start of a container (`pkg/kubelet/kuberuntime/`, `pkg/kubelet/images/`).

use super::{ROW, Row, Stage};
use crate::advice::{STOPPING_RISK, advise};
use crate::command::Command;

const SANDBOX: Row = Row {
    stage: Stage::Sandbox,
    reasons: &["FailedCreatePodSandBox", "NetworkNotReady", "FailedCreatePodContainer"],
    ..ROW
};

const IMAGE: Row = Row {
    name: "image-pull",
    stage: Stage::Image,
    reasons: &["ErrImagePull", "ImagePullBackOff"],
    ..ROW
};

const CONFIG: Row = Row {
    name: "container-config",
    stage: Stage::Start,
    reasons: &["CreateContainerConfigError"],
    ..ROW
};

pub const ROWS: &[Row] = &[
    Row {
        name: "no-pod-address",
        words: &[
            "no IP addresses available",
            "no available IP",
            "no more available addresses",
            "No available addresses",
            "range is full",
            "all CIDR ranges are exhausted",
            "failed to allocate for range",
            "not enough IPs",
            "InsufficientFreeAddressesInSubnet",
            "unable to allocate IP",
            "Failed to allocate address",
        ],
        signs: &["failed to assign an IP address to container"],
        title: "The Node has no address left for the Pod",
        meaning: "The subnet, the Node's range or its network interfaces are out of addresses. \
                  The scheduler counts only the Node's Pod limit, so it keeps sending Pods there.",
        confirm: Command::DESCRIBE_NODE,
        fixes: &[
            advise(
                "Read the log of the network plugin's Pod on that Node, which says what ran out.",
            ),
            advise(
                "Add addresses to the subnet, or lower the kubelet's maxPods to what the machine \
                 can hold.",
            ),
            advise("Stop a Pod there to free its address.")
                .weighed("That Pod stops.", STOPPING_RISK),
        ],
        ..SANDBOX
    },
    Row {
        name: "pod-network",
        words: &["network", "cni"],
        signs: &["network is not ready: container runtime", "failed to setup network for sandbox"],
        title: "The Pod's network can't be set up",
        meaning: "The network plugin (CNI) on the Node is missing, is not ready, or gave this \
                  error.",
        fixes: &[advise(
            "Check that the network plugin's Pod on that Node is ready, and read its log. The \
             kubelet keeps trying.",
        )
        .by(Command::GET_PODS_EVERYWHERE)],
        ..SANDBOX
    },
    Row {
        name: "sandbox-failed",
        signs: &["Failed to create pod sandbox"],
        general: true,
        title: "The Pod's sandbox can't be made",
        meaning: "The container runtime failed before any of the Pod's own containers began.",
        fixes: &[advise(
            "Mend what the error names, and read the container runtime's log on the Node. Check \
             its pause image, the RuntimeClass, and that memory is not given in `m`.",
        )],
        ..SANDBOX
    },
    Row {
        words: &["toomanyrequests", "429 Too Many", "pull rate limit", "QPS exceeded"],
        title: "An image can't be pulled: too many pulls",
        meaning: "The registry or the kubelet limits the rate. The kubelet keeps trying, with \
                  pauses of up to 5 minutes.",
        fixes: &[advise("Wait, or pull with an account's pull secret, or through a mirror.")],
        ..IMAGE
    },
    Row {
        words: &["no match for platform", "no matching manifest for"],
        title: "An image is not built for the Node's processor",
        meaning: "The tag exists, but not for this Node's architecture.",
        fixes: &[advise("Build it for that architecture, or select Nodes by kubernetes.io/arch.")],
        ..IMAGE
    },
    Row {
        words: &[
            "unauthorized",
            "denied",
            "403 Forbidden",
            "no basic auth",
            "authorization failed",
        ],
        title: "An image can't be pulled: the registry refuses",
        meaning: "The Pod lacks valid credentials, or the repository doesn't exist: many \
                  registries answer the same for both.",
        fixes: &[advise(
            "Check the repository's name, and that imagePullSecrets names a valid pull secret in \
             the Pod's own namespace.",
        )],
        ..IMAGE
    },
    Row {
        words: &["not found", "manifest unknown"],
        title: "An image can't be pulled: it doesn't exist",
        meaning: "The registry answered, and has no such name or tag.",
        fixes: &[advise("Correct the image's name and tag in the Pod's template, or push it.")],
        ..IMAGE
    },
    Row {
        words: &["no such host", "i/o timeout", "connection refused", "x509:", "HTTP response to"],
        title: "An image can't be pulled: no way to the registry",
        meaning: "The machine itself pulls, with its own DNS, routes, proxy and certificates.",
        fixes: &[advise(
            "From the machine, check the registry's name, the way to it, and that its certificate \
             is trusted.",
        )],
        ..IMAGE
    },
    Row {
        reasons: &["ErrImageNeverPull", "InvalidImageName", "InspectFailed"],
        signs: &["ErrImageNeverPull", "InvalidImageName", "invalid reference format"],
        general: true,
        title: "An image can't be pulled as it is given",
        meaning: "Its name is malformed, or it is not on the Node and imagePullPolicy is Never.",
        fixes: &[advise(
            "Correct the name or the policy in the Pod's template, or load the image onto the \
             Node.",
        )],
        ..IMAGE
    },
    Row {
        signs: &[
            "Failed to pull image",
            "Back-off pulling image",
            "ErrImagePull",
            "ImagePullBackOff",
        ],
        general: true,
        follows: &[Stage::Image],
        title: "An image can't be pulled",
        meaning: "The Pod has its Node. The kubelet keeps trying, with pauses of up to 5 minutes.",
        fixes: &[advise(
            "Check the image's name and tag, the pull secret, and the way to the registry.",
        )],
        ..IMAGE
    },
    Row {
        signs: &["container has runAsNonRoot", "runAsUser breaks non-root policy"],
        title: "The Pod demands a non-root user, and the image doesn't give one",
        meaning: "With runAsNonRoot, the kubelet won't start an image whose user is root, or is a \
                  name that it can't check.",
        fixes: &[advise(
            "Set a numeric runAsUser in the securityContext, or use an image with a numeric USER \
             other than 0.",
        )],
        ..CONFIG
    },
    Row {
        name: "config-not-found",
        words: &["secret \"", "configmap \"", "find key"],
        signs: &["Error: secret \"", "Error: configmap \"", "Error: couldn't find key"],
        title: "A Secret or ConfigMap for its environment is missing",
        meaning: "The object or the key that the message names is not in the Pod's namespace.",
        fixes: &[advise(
            "Create it, or correct its name in the Pod's template. The container then starts by \
             itself.",
        )],
        ..CONFIG
    },
    Row {
        signs: &[
            "CreateContainerConfigError",
            "failed to prepare subPath",
            "failed to create subPath",
        ],
        general: true,
        follows: &[Stage::Start],
        title: "A container can't be configured",
        meaning: "The kubelet can't build its settings from the Pod's spec.",
        fixes: &[advise(
            "Check that each Secret, ConfigMap, key and subPath that it names exists, and its \
             runAsNonRoot.",
        )],
        ..CONFIG
    },
    Row {
        name: "container-start",
        reasons: &["RunContainerError", "CreateContainerError", "StartError", "ContainerCannotRun"],
        signs: &[
            "OCI runtime create failed",
            "failed to create containerd task",
            "exec format error",
        ],
        general: true,
        title: "The runtime can't start a container",
        meaning: "Its program never ran, so it has no log. The message ends in the cause.",
        fixes: &[advise(
            "Check that its command exists in the image, may be run and is built for this \
             processor, and that no file is mounted over a folder.",
        )],
        ..CONFIG
    },
    Row {
        name: "hook-failed",
        reasons: &["FailedPostStartHook", "PostStartHookError"],
        general: true,
        title: "A container's postStart hook fails",
        meaning: "The kubelet then kills the container, and starts it again.",
        fixes: &[advise("Mend the hook. It may run before the container's own program is up.")],
        ..CONFIG
    },
];

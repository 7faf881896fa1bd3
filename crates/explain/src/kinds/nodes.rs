//! Trouble with a Node (`pkg/kubelet/nodestatus/setters.go`, `pkg/controller/nodelifecycle/`).

use const_format::formatcp;

use super::{BLANK, Definition, ProblemKind, Stage};
use crate::advice::{OUT_OF_SERVICE, REVIVE, STOPPING_RISK, advise};
use crate::command::Command;
use crate::step::StoryStep;
use crate::waits::TOLERATION;

const NODE: Definition =
    Definition { stage: Stage::Node, confirm: Command::DESCRIBE_NODE, ..BLANK };

pub const DEFINITIONS: &[Definition] = &[
    Definition {
        kind: ProblemKind::NetworkPluginNotReady,
        refines: Some(ProblemKind::NodeNotReady),
        words: &["NetworkPluginNotReady", "NetworkReady=false", "cni plugin not initialized"],
        title: "The Node's network plugin is not ready",
        meaning: "The kubelet runs, but no network plugin (CNI) has set the Node up, so the Node \
                  takes no new Pods. On a new Node this passes within a minute or two.",
        fixes: &[advise(
            "Check that the network plugin is installed, and that its Pod on this Node runs.",
        )
        .by(Command::GET_PODS_EVERYWHERE)],
        ..NODE
    },
    Definition {
        kind: ProblemKind::KubeletUnwell,
        refines: Some(ProblemKind::NodeNotReady),
        words: &["KubeletNotReady"],
        title: "The Node's kubelet says that it is unwell",
        meaning: "The machine is on and reporting, so its disks must not be forced off it. The \
                  message names what is wrong, which is most often the container runtime.",
        fixes: &[
            advise("On the machine, read the logs of the kubelet and the container runtime."),
            advise("Keep new Pods off it while you look.").by(Command::CORDON),
        ],
        ..NODE
    },
    Definition {
        kind: ProblemKind::NodeNotReady,
        reasons: &["NodeNotReady", "NodeLost"],
        signs: &[
            "Node is not ready",
            "Kubelet stopped posting node status",
            "which was running pod",
        ],
        is_general: true,
        title: "A Node stopped being Ready",
        meaning: formatcp!(
            "If it stays so, its Pods are marked for deletion when their tolerations run out, \
             after {TOLERATION} by default. With the kubelet silent, they then stay Terminating \
             and keep their disks, and no timer ends that."
        ),
        fixes: &[
            advise("If the Node is Ready again, this is only history."),
            REVIVE,
            OUT_OF_SERVICE,
        ],
        story: Some(StoryStep::NO_TIMER),
        ..NODE
    },
    Definition {
        kind: ProblemKind::NodePressure,
        reasons: &[
            "NodeHasDiskPressure",
            "NodeHasInsufficientMemory",
            "NodeHasInsufficientPID",
            "EvictionThresholdMet",
            "FreeDiskSpaceFailed",
            "ImageGCFailed",
            "SystemOOM",
        ],
        is_general: true,
        title: "The Node is running out of disk, memory or processes",
        meaning: "Under pressure, the kubelet evicts Pods and the Node is tainted to keep new \
                  ones off. Both end by themselves, 5 minutes after there is enough again.",
        fixes: &[
            advise(
                "On the machine, find what uses it up. For disk, look at images, logs and \
                 emptyDir volumes.",
            ),
            advise("Give Pods requests and limits that match their use, or give the Node more."),
        ],
        ..NODE
    },
    Definition {
        kind: ProblemKind::NodeNetwork,
        title: "The Node's network is not set up",
        meaning: "Its network plugin or the cloud's route controller has not given it a route, so \
                  it is tainted to keep Pods off.",
        fixes: &[advise(
            "Check that the network plugin's Pod on this Node runs, and read its log.",
        )
        .by(Command::GET_PODS_EVERYWHERE)],
        ..NODE
    },
    Definition {
        kind: ProblemKind::NodeFull,
        stage: Stage::Schedule,
        title: "The Node has little left to request",
        meaning: "A Pod that requests more than is left will not be placed here, however idle the \
                  Node looks. The Pods that it has are not harmed.",
        fixes: &[
            advise("Compare what is left with the waiting Pod's requests.")
                .by(Command::DESCRIBE_POD),
            advise("Lower requests that are more than is used, or add a Node."),
            advise("Scale down what you don't need.").weighed("Those Pods stop.", STOPPING_RISK),
        ],
        story: Some(StoryStep::REQUESTS),
        ..NODE
    },
];

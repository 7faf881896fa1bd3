//! A Pod that was stopped, or that should have gone and has not.

use super::{ROW, Row, Stage};
use crate::advice::{Advice, FORCE_DELETE, TAKE_A_SNAPSHOT, advise};
use crate::command::Command;
use crate::step::Step;

const STOP: Row = Row { stage: Stage::Stop, ..ROW };
const EVICTED: Row = Row { name: "evicted", reasons: &["Evicted"], ..STOP };

const CLEAR_AWAY: Advice = advise(
    "The Failed Pod is only a record, and its controller makes another. Delete it when you have \
     read it.",
)
.by(Command::DELETE_POD)
.weighed("None.", "Its logs go with it, and a Pod with no controller is not made again.");

pub const ROWS: &[Row] = &[
    Row {
        signs: &[
            "exceeded its local ephemeral storage limit",
            "ephemeral local storage usage exceeds",
            "Usage of EmptyDir volume",
        ],
        title: "The Pod was evicted for passing its own storage limit",
        meaning: "It wrote more to its container's files, its logs or an emptyDir than its limit \
                  allows. The Node was not short of anything.",
        fixes: &[
            advise(
                "Raise its ephemeral-storage limit or the emptyDir's sizeLimit, or have it write \
                 less, or to a claim.",
            ),
            CLEAR_AWAY,
        ],
        ..EVICTED
    },
    Row {
        signs: &["The node had condition"],
        title: "The kubelet turned the Pod away, as its Node is under pressure",
        meaning: "The Pod never started. Its message names what the Node was short of.",
        confirm: Command::DESCRIBE_NODE,
        fixes: &[advise("Free that on the machine, or give it more."), CLEAR_AWAY],
        ..EVICTED
    },
    Row {
        signs: &["The node was low on resource"],
        general: true,
        title: "The kubelet evicted the Pod",
        meaning: "Most often its Node ran short of memory or disk, and Pods that use more than \
                  they request go first. The Pod's message names what was short.",
        fixes: &[
            advise("See whether the Node is still under pressure.").by(Command::DESCRIBE_NODE),
            advise(
                "Give this Pod and its neighbours requests that match their use, or give the Node \
                 more.",
            ),
            CLEAR_AWAY,
        ],
        ..EVICTED
    },
    Row {
        name: "pod-rejected",
        reasons: &[
            "UnexpectedAdmissionError",
            "OutOfcpu",
            "OutOfmemory",
            "OutOfpods",
            "OutOfephemeral-storage",
            "NodeAffinity",
            "NodePorts",
            "TopologyAffinityError",
        ],
        signs: &["Node didn't have enough resource"],
        general: true,
        title: "The kubelet turned the Pod away",
        meaning: "It checks again that a Pod fits, and this one didn't. That happens after a \
                  restart, or when nodeName or a second scheduler has placed a Pod.",
        fixes: &[
            advise(
                "If it recurs, remove nodeName from the template, and check the Node's device \
                 plugins.",
            ),
            CLEAR_AWAY,
        ],
        ..STOP
    },
    Row {
        name: "pod-ended",
        reasons: &[
            "Preempted",
            "Preempting",
            "Shutdown",
            "NodeShutdown",
            "Terminated",
            "DeadlineExceeded",
        ],
        general: true,
        title: "Kubernetes ended the Pod",
        meaning: "It made way for a Pod of higher priority, its Node shut down, or it ran past \
                  its activeDeadlineSeconds. The message says which.",
        fixes: &[advise("Check that its controller has made another, and that it runs.")
            .by(Command::GET_PODS)],
        ..STOP
    },
    Row {
        name: "kill-failed",
        reasons: &["FailedKillPod", "ExceededGracePeriod"],
        signs: &[
            "error killing pod",
            "failed to \"KillPodSandbox\"",
            "failed to \"KillContainer\"",
        ],
        general: true,
        title: "The kubelet can't stop the Pod",
        meaning: "The runtime can't kill a container, as when a process hangs on a dead mount, or \
                  the network plugin can't tear the sandbox down. The kubelet keeps trying.",
        fixes: &[
            advise(
                "If the message is about the network, mend the network plugin's Pod on that Node.",
            ),
            advise(
                "Otherwise look on the machine for processes in state D, and read the runtime's \
                 log.",
            ),
            FORCE_DELETE,
        ],
        ..STOP
    },
    Row {
        name: "unmount-failed",
        reasons: &["FailedUnmount"],
        signs: &[
            "UnmountVolume.TearDown failed",
            "UnmountVolume.UnmountDevice failed",
            "UnmountDevice failed",
        ],
        general: true,
        title: "The kubelet can't unmount a volume",
        meaning: "Until it can, the Pod stays Terminating and its disk is not detached.",
        fixes: &[advise(
            "Check that the driver's Pod on that Node runs, and on the machine, what still uses \
             the mount.",
        )
        .by(Command::GET_PODS_EVERYWHERE)],
        ..STOP
    },
    Row {
        name: "hook-failed",
        reasons: &["FailedPreStopHook"],
        general: true,
        title: "A container's preStop hook fails",
        meaning: "The container is stopped all the same, at the latest when its grace period ends.",
        fixes: &[advise("Mend the hook, if the container needs it to stop cleanly.")],
        ..STOP
    },
    Row {
        name: "finalizer",
        reasons: &["pod/Finalizers"],
        general: true,
        follows: &[Stage::Node, Stage::Stop],
        title: "A finalizer keeps the Pod from going",
        meaning: "A Pod that is being removed stays until the controller that owns each finalizer \
                  takes it off. batch.kubernetes.io/job-tracking is the Job controller's. No \
                  timer ends that wait, and a force delete doesn't either.",
        confirm: Command::GET_POD,
        fixes: &[
            advise(
                "Find the controller that owns each finalizer, and read its log. A webhook that \
                 refuses updates to Pods can block it.",
            ),
            advise(
                "If that controller will never act, and the Pod's containers have ended, remove \
                 the finalizers.",
            )
            .by(Command::FREE_POD)
            .weighed(
                "None: the Pod goes at once.",
                "The clean-up that they stand for is skipped, and a Job may miscount the Pod.",
            ),
        ],
        ..STOP
    },
    Row {
        name: "terminating",
        reasons: &["pod/Terminating"],
        general: true,
        follows: &[Stage::Node, Stage::Stop],
        title: "The Pod is being deleted, and has not gone",
        meaning: "It stays until its kubelet confirms that it has stopped, and its finalizers are \
                  removed. Past the grace period, no timer ends that wait.",
        confirm: Command::DESCRIBE_NODE,
        fixes: &[
            advise(
                "If its Node is not Ready, that is the cause. Bring the machine back if you can.",
            ),
            advise("Otherwise look for finalizers in its YAML, and then read the kubelet's log.")
                .by(Command::GET_POD),
            TAKE_A_SNAPSHOT,
        ],
        story: Some(Step::NO_TIMER),
        ..STOP
    },
];

//! A disk that is not attached or detached, in the words of the attach/detach controller and of
//! the drivers. A gRPC code proves nothing: GCE gives ResourceExhausted for quotas too.

use super::{BLANK, Definition, ProblemKind, Stage};
use crate::advice::{Advice, OUT_OF_SERVICE, advise};
use crate::command::Command;
use crate::step::StoryStep;

const ATTACH: Definition = Definition {
    stage: Stage::Attach,
    reasons: &["FailedAttachVolume"],
    confirm: Command::DESCRIBE_ATTACHMENT,
    ..BLANK
};

const GO_ELSEWHERE: Advice =
    advise("Cordon the Node, so that the Pod's replacement goes elsewhere.")
        .by(Command::CORDON)
        .weighed("The Node takes no new Pod until you uncordon it.", "None.")
        .then(
            &advise("Delete the Pod.").by(Command::DELETE_POD).weighed(
                "None, as it has not started.",
                "A Pod with no controller is not made again.",
            ),
        )
        .elsewhere();

const BY_HAND: Advice =
    advise("Once that machine is off or has unmounted it, detach it in the provider's console.")
        .weighed(
            "A minute or so.",
            "If the machine still has it mounted, data can be lost or corrupted.",
        );

pub const DEFINITIONS: &[Definition] = &[
    Definition {
        kind: ProblemKind::DetachFailed,
        reasons: &[],
        signs: &["DetachVolume.Detach failed"],
        title: "The driver fails to detach the disk",
        meaning: "It tries for ever, and until it succeeds a ReadWriteOnce disk can go to no \
                  other Node. Some drivers never succeed once the old machine has been removed.",
        fixes: &[
            advise("Mend what the error names, and read the log of the driver's csi-attacher."),
            advise(
                "If the machine is gone, check in the provider's console that the disk is \
                 attached to nothing. Only then remove the VolumeAttachment's finalizer.",
            )
            .by(Command::FREE_ATTACHMENT)
            .weighed(
                "None: the attach to the new Node starts at once.",
                "Kubernetes then takes the disk to be free. If a machine still writes to it, two \
                 writers can corrupt it.",
            ),
        ],
        story: Some(StoryStep::DISK_MOVES),
        ..ATTACH
    },
    Definition {
        kind: ProblemKind::MultiAttach,
        signs: &[
            "Multi-Attach error",
            "Waiting for detach",
            "already exclusively attached",
            "Volume is already used by",
        ],
        is_said_once: true,
        follows: &[Stage::Attach],
        title: "The disk is still attached to another Node",
        meaning: "A ReadWriteOnce disk is on one Node at a time, and the old Node has not let go. \
                  It does not mean that two Pods are writing. The event is posted once, so the \
                  Pod that it names may be gone by now.",
        fixes: &[
            advise("If the old Pod is stopping on a Ready Node, wait for the detach."),
            advise(
                "If a rollout keeps the old Pod running, each waits for the other. Use the \
                 Recreate strategy.",
            ),
            advise(
                "See whether the old Node is Ready, and bring it back if you can. If it is gone, \
                 its VolumeAttachment may show a detach that fails.",
            )
            .by(Command::GET_NODES),
            OUT_OF_SERVICE,
        ],
        story: Some(StoryStep::DOUBT),
        ..ATTACH
    },
    Definition {
        kind: ProblemKind::AttachLimitExceeded,
        reasons: &["FailedAttachVolume", "VolumeAttachmentLimitExceeded"],
        words: &["VolumeLimitExceeded", "too many volumes", "too many disks", "No device name"],
        signs: &[
            "attachment limit exceeded",
            "attach limit",
            "volume attachment limit",
            "maximum number of data disks",
            "maximum allowed number of disk",
            "maximum_persistent_disks",
            "disks count should be less than or equal to",
            "maximum number of volumes",
            "maximum number of attach",
            "max number of volumes",
            "max number of attachments",
            "too many volumes attached",
            "too many disks attached",
            "cannot attach more",
            "there are no names available",
            "all luns are used",
            "could not find enough disk luns",
            "limit of disk attachments",
        ],
        unless: &["Interface count", "attach ENI", "AttachNetworkInterface", "exceeded for quota"],
        title: "The machine has no slot for the disk",
        meaning: "The scheduler believed a higher limit than the machine has, often because \
                  network interfaces or the boot disk took slots. A Pod that is bound is never \
                  moved.",
        confirm: Command::GET_CSI_NODE,
        fixes: &[
            GO_ELSEWHERE,
            advise("Restart the driver's Pod on that Node, so that it reports its limit again."),
            advise(
                "Set a lower limit in the driver's flags, or have it refreshed with \
                 nodeAllocatableUpdatePeriodSeconds (behind a feature gate before 1.35).",
            ),
        ],
        story: Some(StoryStep::ATTACH_FAILS),
        ..ATTACH
    },
    Definition {
        kind: ProblemKind::VolumeInUse,
        reasons: &["FailedAttachVolume", "FailedMount", "FailedMapVolume"],
        words: &[
            "is already being used by",
            "is still being used",
            "already attached to",
            "attached to a different",
            "attached to another",
            "is attached to the wrong",
            "currently attached to",
            "volume is attached",
            "status must be available",
            "status must be 'available'",
            "ResourceInUse",
            "Failed to lock the file",
            "already published",
        ],
        signs: &[
            "RESOURCE_IN_USE_BY_ANOTHER_RESOURCE",
            "' is already being used by '",
            "The resource 'volume' is in use",
            "VolumeInUse: ",
            "AttachDiskWhileBeingDetached",
        ],
        title: "The storage says that another machine has the disk",
        meaning: "Kubernetes takes the disk to be free, but the provider still has it attached, \
                  or Ceph still sees a client. That is most often the Pod's old Node. The refusal \
                  protects the data from a second writer.",
        confirm: Command::GET_ATTACHMENTS,
        fixes: &[
            advise(
                "Find the machine that has it: among the VolumeAttachments, in the provider's \
                 console, or with `rbd status` for Ceph. The message may name only the machine \
                 that wants it. If a Pod there is stopping, wait.",
            ),
            advise(
                "Check that no second PersistentVolume or cluster names the same disk, and that \
                 it is not declared ReadWriteMany.",
            ),
            BY_HAND,
        ],
        story: Some(StoryStep::DOUBT),
        ..ATTACH
    },
    Definition {
        kind: ProblemKind::AttachWrongZone,
        words: &[
            "same availability zone",
            "same zone as",
            "different zone",
            "different availability",
            "must be in the same zone",
            "not in the same location",
            "same region as",
        ],
        signs: &["InvalidVolume.ZoneMismatch", "not in the same zone as the VM"],
        title: "The disk is in another zone than the Node",
        meaning: "A disk attaches only within its zone. The scheduler didn't know, most likely as \
                  the PersistentVolume lacks the nodeAffinity that says where it is.",
        confirm: Command::DESCRIBE_VOLUME,
        fixes: &[
            advise("Give the Pod a nodeSelector for the disk's zone, and create it again."),
            advise("For good, give the PersistentVolume a nodeAffinity for that zone."),
        ],
        ..ATTACH
    },
    Definition {
        kind: ProblemKind::DriverNotInCsiNode,
        signs: &["does not contain driver"],
        title: "The disk's driver is not registered on the Node",
        meaning: "The Node's CSINode doesn't list the driver, so nothing can be attached to it.",
        confirm: Command::GET_CSI_NODE,
        fixes: super::mounting::START_THE_DRIVER,
        ..ATTACH
    },
    Definition {
        kind: ProblemKind::VolumeUnhealthy,
        words: &["not scheduled", "replica scheduling failed", "faulted"],
        signs: &["is not ready for workloads"],
        title: "The storage says that the volume itself is not usable",
        meaning: "Longhorn says this of a volume that is faulted or restoring, or whose replicas \
                  it can't place, most often for lack of disk space or of Nodes.",
        fixes: &[advise(
            "Look at the volume's state and its replicas in the storage's own console, and give \
             it room or fewer replicas.",
        )],
        ..ATTACH
    },
    Definition {
        kind: ProblemKind::AttachBusy,
        words: &[
            "already has a pending event",
            "server is locked",
            "A disk at LUN",
            "another operation is in progress",
        ],
        follows: &[Stage::Attach],
        title: "The machine is busy with another disk",
        meaning: "The provider attaches one disk at a time to a machine, so this mostly passes by \
                  itself. If it lasts, the machine may be stuck in an update, or be out of slots.",
        fixes: &[advise(
            "Wait a few minutes. Then look at the machine and its disks in the provider's console.",
        )],
        ..ATTACH
    },
    Definition {
        kind: ProblemKind::AttachTimeout,
        words: &["timed out", "timeout", "deadline exceeded"],
        signs: &["waiting for external-attacher", "Attach timeout for"],
        follows: &[Stage::Attach],
        title: "The attach was not confirmed in time",
        meaning: "The driver has not reported the disk attached, and is asked again. A timeout \
                  hides its cause, which may be a full machine, a slow cloud or a driver that is \
                  down.",
        fixes: &[
            advise("Read the VolumeAttachment's error, and the log of the driver's csi-attacher."),
            advise("Check that the driver's controller runs, and has its permissions.")
                .by(Command::GET_PODS_EVERYWHERE),
        ],
        story: Some(StoryStep::ATTACH_FAILS),
        ..ATTACH
    },
    Definition {
        kind: ProblemKind::AttachFailed,
        signs: &[
            "AttachVolume.Attach failed",
            "Attach failed for volume",
            "Failed to attach volume",
            "failed to publish volume",
            "Error attaching PD",
        ],
        is_general: true,
        title: "The driver refuses to attach the disk",
        meaning: "The Pod has its Node, and is never moved from it. The message ends in the \
                  storage's own error, and the attach is tried again by itself.",
        fixes: &[
            advise(
                "Mend what the error names. Check the volume's health in the storage's own \
                 console.",
            ),
            advise(
                "Read the log of the driver's controller, and check that it has its permissions.",
            )
            .by(Command::GET_PODS_EVERYWHERE),
        ],
        story: Some(StoryStep::ATTACH_FAILS),
        ..ATTACH
    },
    Definition {
        kind: ProblemKind::DeviceNotFound,
        reasons: &["FailedMount", "FailedMapVolume"],
        words: &["not attached to node", "Failed to find device path", "is not attached to"],
        signs: &[
            "Volume not attached according to node status",
            "added to the list of VolumesInUse",
        ],
        follows: &[Stage::Attach],
        title: "The kubelet doesn't find the disk on its machine",
        meaning: "The attach has not been confirmed, or the disk is not really there. The \
                  VolumeAttachment has the driver's side.",
        fixes: &[advise(
            "Check in the provider's console where the disk is attached, and read the log of the \
             driver's csi-attacher.",
        )],
        ..ATTACH
    },
    Definition {
        kind: ProblemKind::AttachPending,
        reasons: &[],
        follows: &[Stage::Attach],
        title: "A disk is not attached yet",
        meaning: "Kubernetes has asked the driver, which has not confirmed it. That should take \
                  seconds. If the driver has given an error, the VolumeAttachment has it.",
        fixes: &[advise(
            "If it has no error, check that the driver's controller runs, and read the log of its \
             csi-attacher.",
        )
        .by(Command::GET_PODS_EVERYWHERE)],
        story: Some(StoryStep::ATTACH_FAILS),
        ..ATTACH
    },
    Definition {
        kind: ProblemKind::Detaching,
        reasons: &[],
        title: "A disk is being detached",
        meaning: "Kubernetes has asked the driver, which has given no answer. That should take \
                  seconds, and until then a ReadWriteOnce disk can go to no other Node.",
        fixes: &[
            advise(
                "If it lasts, check that the driver's controller runs, and read the log of its \
                 csi-attacher.",
            )
            .by(Command::GET_PODS_EVERYWHERE),
            BY_HAND,
        ],
        story: Some(StoryStep::DISK_MOVES),
        ..ATTACH
    },
];

//! A claim that has no volume (`pkg/controller/volume/persistentvolume/pv_controller.go`, and the
//! external provisioner's library). Its causes are on the claim, often as Normal events.

use super::{BLANK, Definition, ProblemKind, Stage};
use crate::advice::{Advice, advise};
use crate::command::Command;
use crate::step::StoryStep;

const CLAIM: Definition =
    Definition { stage: Stage::Claim, confirm: Command::DESCRIBE_CLAIM, ..BLANK };
const FAILED: Definition = Definition { reasons: &["ProvisioningFailed"], ..CLAIM };

const REMAKE: Advice = advise(
    "A claim's spec can hardly be edited. To change it, delete the claim and create it again.",
)
.weighed(
    "Its Pod waits meanwhile.",
    "None while the claim is Pending, as it has no data. Never do this to one that is Bound.",
);

pub const KEEP_THE_DATA: &[Advice] = &[
    advise(
        "If the data matters, first set the claim's volume to Retain, before any Pod is stopped.",
    )
    .by(Command::RETAIN_VOLUME)
    .weighed(
        "The disk is then kept, and billed, until you remove it yourself.",
        "None. Without this, a volume whose reclaimPolicy is Delete goes with its claim, and the \
         data is lost.",
    ),
    advise(
        "Then stop the Pods under \"Used By\", and the claim goes. To use the data again, clear \
         the volume's claimRef, and make a new claim with its volumeName.",
    )
    .by(Command::DESCRIBE_CLAIM)
    .weighed(
        "Those Pods stop.",
        "With reclaimPolicy: Delete, the disk and its data go as soon as the claim does. Removing \
         the claim's finalizer does the same.",
    ),
];

pub const FIND_THE_DISK: &[Advice] = &[
    advise(
        "Look for the disk at the provider. If it is there, create its PersistentVolume again, \
         under the same name and with Retain.",
    )
    .by(Command::GET_VOLUMES),
    advise("Otherwise restore a backup, or delete the claim and create it again.")
        .weighed("The Pod has to be made again too.", "A new claim starts empty."),
];

pub const DEFINITIONS: &[Definition] = &[
    Definition {
        kind: ProblemKind::PvcBeingDeleted,
        stage: Stage::Stop,
        title: "A claim is being deleted",
        meaning: "The pvc-protection finalizer keeps it for as long as any Pod uses it, even one \
                  that has ended. No new Pod can use it, and the deletion can't be taken back.",
        fixes: KEEP_THE_DATA,
        story: Some(StoryStep::WAY_BACK),
        ..CLAIM
    },
    Definition {
        kind: ProblemKind::PvcLost,
        reasons: &["ClaimLost", "ClaimMisbound"],
        signs: &["Bound claim has lost", "Two claims are bound to the same volume"],
        is_general: true,
        title: "A claim has lost its volume",
        meaning: "The PersistentVolume that it was bound to is gone, or belongs to another claim. \
                  The disk itself may still exist.",
        fixes: FIND_THE_DISK,
        ..CLAIM
    },
    Definition {
        kind: ProblemKind::NoStorageClass,
        reasons: &["FailedBinding"],
        signs: &["no storage class is set"],
        title: "The claim has no class, and no volume matches it",
        meaning: "With no StorageClass, nothing makes a volume for it. Either the cluster has no \
                  default class, or the claim asks for none with storageClassName: \"\".",
        confirm: Command::GET_CLASSES,
        fixes: &[
            advise(
                "Install a provisioner and mark its class as the default. From 1.28, a waiting \
                 claim that names no class then gets it.",
            ),
            advise(
                "Or create a PersistentVolume with no class, and the claim's size and access mode.",
            ),
            advise("Or name a class in the claim."),
            REMAKE,
        ],
        story: Some(StoryStep::NO_CLASS),
        ..CLAIM
    },
    Definition {
        kind: ProblemKind::StorageClassNotFound,
        signs: &["storageclass.storage.k8s.io \""],
        title: "The claim's StorageClass doesn't exist",
        meaning: "Nothing makes a volume for a class that is not there. The name is often another \
                  cloud's, or a chart's default.",
        confirm: Command::GET_CLASSES,
        fixes: &[
            advise("Create a class of that name. The claim is then tried again by itself."),
            advise("Or name a class that exists."),
            REMAKE,
        ],
        story: Some(StoryStep::NO_CLASS),
        ..FAILED
    },
    Definition {
        kind: ProblemKind::ProvisioningQuota,
        words: &["quota", "LimitExceeded", "limit exceeded", "exceeds the limit", "volume limit"],
        signs: &["VolumeLimitExceeded", "VolumeSizeExceedsAvailableQuota"],
        unless: &["RequestLimitExceeded", "rate limit"],
        title: "The account's storage quota is used up",
        meaning: "The provider refuses to make another disk. The limit is on the account's or \
                  project's volumes, and has nothing to do with a machine's attach slots.",
        fixes: &[
            advise("Ask the provider for a higher quota. The claim is tried again by itself."),
            advise("Or delete disks that nothing needs, such as those of Released volumes.")
                .by(Command::GET_VOLUMES)
                .weighed("None.", "Their data is lost for good."),
        ],
        ..FAILED
    },
    Definition {
        kind: ProblemKind::ProvisioningDenied,
        words: &[
            "Unauthorized",
            "not authorized",
            "AccessDenied",
            "AuthorizationFailed",
            "PermissionDenied",
            "Unauthenticated",
            "credentials",
            "Forbidden",
        ],
        title: "The provisioner is not allowed to make the volume",
        meaning: "It runs, but the provider refuses its credentials or their permissions.",
        fixes: &[advise(
            "Give the driver's controller the role or the secret that its docs ask for, and \
             restart it. The claim is tried again by itself.",
        )],
        ..FAILED
    },
    Definition {
        kind: ProblemKind::ProvisioningTopology,
        words: &["accessibility requirements", "topology"],
        title: "The provisioner can't tell where to make the volume",
        meaning: "The driver is not registered on the chosen Node, or the class's \
                  allowedTopologies leave that Node out.",
        confirm: Command::GET_CSI_NODES,
        fixes: &[
            advise("Check that the driver's Pod runs on every Node, tainted ones too.")
                .by(Command::GET_PODS_EVERYWHERE),
            advise("Compare the class's allowedTopologies with the Nodes' labels."),
        ],
        ..FAILED
    },
    Definition {
        kind: ProblemKind::ProvisioningUnsupported,
        words: &["capabilit", "AccessMode", "access mode", "multi writer", "multi-node"],
        title: "The driver can't make this kind of volume",
        meaning: "Most often the claim asks for ReadWriteMany, which a block disk doesn't offer.",
        fixes: &[
            advise("Ask for ReadWriteOnce, or use a class of shared file storage, such as NFS."),
            REMAKE,
        ],
        ..FAILED
    },
    Definition {
        kind: ProblemKind::NoRoomToProvision,
        words: &["not enough", "no space left", "insufficient", "out of space"],
        title: "The storage has no room for the volume",
        meaning: "The pool, the volume group or the zone has less free than the claim asks for.",
        fixes: &[advise("Add capacity there, or ask for a smaller volume."), REMAKE],
        ..FAILED
    },
    Definition {
        kind: ProblemKind::ProvisioningFailed,
        signs: &["failed to provision volume", "no volume plugin matched"],
        is_general: true,
        title: "The volume could not be made",
        meaning: "The provisioner tried, and the message ends in its own error. It keeps trying, \
                  with pauses of up to 5 minutes.",
        fixes: &[advise(
            "Mend what the error names. Check the class's parameters, and read the log of the \
             driver's controller.",
        )],
        ..FAILED
    },
    Definition {
        kind: ProblemKind::VolumeMismatch,
        reasons: &["VolumeMismatch", "FailedBinding"],
        signs: &["Cannot bind to requested volume", "already bound to a different claim"],
        is_general: true,
        title: "The claim can't have the volume that it names",
        meaning: "The volume's class, size or mode differs from the claim's, or the volume is \
                  still reserved for another claim. A Released volume is never bound again by \
                  itself.",
        confirm: Command::DESCRIBE_VOLUME,
        fixes: &[
            advise("Make the two agree in class, size, access mode and volume mode."),
            advise("If the volume is Released, clear its claimRef.").weighed(
                "None.",
                "The claim gets the earlier data. Set the volume to Retain first.",
            ),
        ],
        ..CLAIM
    },
    Definition {
        kind: ProblemKind::Provisioning,
        reasons: &["Provisioning"],
        signs: &["External provisioner is provisioning volume"],
        is_general: true,
        follows: &[Stage::Claim],
        title: "The provisioner is making the volume",
        meaning: "It has taken the claim up, and has not answered yet. That takes seconds, or \
                  some minutes for a restore or a file share.",
        fixes: &[advise("Wait. If it lasts, read the log of the driver's controller.")],
        story: Some(StoryStep::LINKS),
        ..CLAIM
    },
    Definition {
        kind: ProblemKind::NoProvisioner,
        reasons: &["ExternalProvisioning"],
        signs: &["waiting for a volume to be created"],
        is_general: true,
        follows: &[Stage::Claim],
        title: "No provisioner has answered for the claim",
        meaning: "Kubernetes has asked the provisioner that the message names. If that has lasted \
                  more than a minute, it is most likely not installed or not running. Some \
                  clusters come without their CSI driver, as EKS does from 1.23.",
        fixes: &[
            advise(
                "Look for the driver's controller among the Pods. If it is not there, install the \
                 driver.",
            )
            .by(Command::GET_PODS_EVERYWHERE),
            advise("If it runs, read its log, and check that the class spells its name rightly."),
        ],
        story: Some(StoryStep::NO_PROVISIONER),
        ..CLAIM
    },
    Definition {
        kind: ProblemKind::WaitsForScheduling,
        reasons: &["WaitForPodScheduled"],
        is_general: true,
        follows: &[Stage::Claim],
        title: "The claim waits for its Pod to get a Node",
        meaning: "Its class is WaitForFirstConsumer, so the claim is Pending on purpose. The \
                  cause lies with the Pod.",
        confirm: Command::DESCRIBE_POD,
        fixes: &[advise("Give Stuckpod the Pod's description, which says why it has no Node.")],
        story: Some(StoryStep::ON_PURPOSE),
        ..CLAIM
    },
    Definition {
        kind: ProblemKind::WaitsForConsumer,
        reasons: &["WaitForFirstConsumer"],
        signs: &["waiting for first consumer"],
        is_general: true,
        follows: &[Stage::Claim],
        title: "The claim waits for a Pod to be scheduled with it",
        meaning: "Its class is WaitForFirstConsumer, so it is Pending on purpose until the \
                  scheduler picks a Node for a Pod that uses it.",
        fixes: &[
            advise("If no Pod uses it yet, create one. Nothing is wrong."),
            advise(
                "If one does, see why it has no Node. It must not set nodeName, which bypasses \
                 the scheduler.",
            )
            .by(Command::DESCRIBE_POD),
        ],
        story: Some(StoryStep::ON_PURPOSE),
        ..CLAIM
    },
    Definition {
        kind: ProblemKind::ClaimPending,
        follows: &[Stage::Claim],
        title: "A claim has no volume yet",
        meaning: "That is normal until its first Pod is scheduled, if its class is \
                  WaitForFirstConsumer. Otherwise the claim's own events give the cause.",
        fixes: &[
            advise("Check that its class exists, or that there is a default one.")
                .by(Command::GET_CLASSES),
            advise("Check that the class's provisioner is running, and read its log."),
        ],
        story: Some(StoryStep::REQUEST),
        ..CLAIM
    },
    Definition {
        kind: ProblemKind::VolumeReleased,
        title: "A volume's claim is gone, and no other can have it",
        meaning: "A Released volume keeps its data and the name of its old claim, so it is never \
                  bound again by itself. That matters only if a claim waits for it.",
        confirm: Command::GET_CLAIMS,
        fixes: &[advise(
            "To use it again, check that its reclaim policy is Retain, and clear its claimRef.",
        )
        .weighed("None.", "The next claim that matches gets the earlier data.")],
        story: Some(StoryStep::WAY_BACK),
        ..CLAIM
    },
    Definition {
        kind: ProblemKind::VolumeBeingDeleted,
        stage: Stage::Stop,
        reasons: &["VolumeFailedDelete"],
        is_general: true,
        title: "A volume can't be removed yet",
        meaning: "It stays while a claim is bound to it, while it is attached, and until its \
                  driver has removed the disk.",
        confirm: Command::GET_ATTACHMENTS,
        fixes: &[
            advise("If the data matters, set the volume to Retain now.").by(Command::RETAIN_VOLUME),
            advise(
                "Otherwise let its Pod and claim go, and read the log of the driver's controller.",
            )
            .weighed("Its Pod stops.", "With reclaimPolicy: Delete, the disk and its data go."),
        ],
        ..CLAIM
    },
];

//! What keeps a Pod from a Node, other than a Node's failing a filter.

use const_format::formatcp;

use super::claims::{FIND_THE_DISK, KEEP_THE_DATA};
use super::{BLANK, Definition, ProblemKind, Stage};
use crate::advice::{TAKE_A_SNAPSHOT, advise};
use crate::command::Command;
use crate::step::StoryStep;
use crate::waits::GRACE_PERIOD;

const WAITS: Definition = Definition { stage: Stage::Schedule, ..BLANK };
const FOR_CLAIM: Definition = Definition { confirm: Command::DESCRIBE_CLAIM, ..WAITS };

pub const DEFINITIONS: &[Definition] = &[
    Definition {
        kind: ProblemKind::PvcNotFound,
        title: "A claim doesn't exist",
        meaning: "The Pod names a PersistentVolumeClaim that is not in its own namespace.",
        confirm: Command::GET_CLAIMS,
        fixes: &[
            advise("Correct claimName in the Pod's template."),
            advise("Create the claim in that namespace."),
        ],
        ..FOR_CLAIM
    },
    Definition {
        kind: ProblemKind::PodClaimBeingDeleted,
        title: "The Pod's claim is being deleted",
        meaning: "No new Pod can use it, and the deletion can't be taken back. The claim stays \
                  for as long as an earlier Pod uses it.",
        fixes: KEEP_THE_DATA,
        ..FOR_CLAIM
    },
    Definition {
        kind: ProblemKind::PodClaimLost,
        is_listed: true,
        words: &["bound to non-existent p"],
        title: "The Pod's claim has lost its volume",
        meaning: "The PersistentVolume that the claim was bound to is gone. The disk itself may \
                  still exist.",
        fixes: FIND_THE_DISK,
        ..FOR_CLAIM
    },
    Definition {
        kind: ProblemKind::EphemeralClaim,
        is_listed: true,
        words: &["waiting for ephemeral volume controller", "(pod is not owner)"],
        title: "The claim of its ephemeral volume has not been made",
        meaning: "A controller makes that claim, named after the Pod and the volume, within a \
                  second or so. If this lasts, a quota or a webhook refuses the claim, or a claim \
                  of that name belongs to something else.",
        confirm: Command::GET_EVENTS,
        fixes: &[
            advise(
                "Look for a FailedBinding event on the Pod, and at the namespace's quota of \
                 storage.",
            )
            .by(Command::DESCRIBE_QUOTAS),
            advise("If a claim of that name exists, rename the Pod's volume.")
                .by(Command::GET_CLAIMS),
        ],
        ..FOR_CLAIM
    },
    Definition {
        kind: ProblemKind::UnboundPvc,
        is_listed: true,
        words: &["pod has unbound", "unbound immediate Persistent", "claim is not bound"],
        follows: &[Stage::Claim],
        title: "The Pod's claim has no volume yet",
        meaning: "No Node is tried until the claim is bound. A few seconds of this are normal. \
                  The claim's own events say why it takes longer.",
        fixes: &[
            advise(
                "Check that the claim names a StorageClass that exists, or that there is a \
                 default one.",
            ),
            advise("Check that the class's provisioner is running, and read its log."),
            advise("With no provisioner, create a PersistentVolume that matches the claim."),
        ],
        story: Some(StoryStep::REQUEST),
        ..FOR_CLAIM
    },
    Definition {
        kind: ProblemKind::VolumeBindingTimeout,
        reasons: &["FailedScheduling", "SchedulerError"],
        signs: &["binding volumes:"],
        follows: &[Stage::Claim],
        title: "A Node was chosen, but the claim's volume was not made",
        meaning: "The scheduler waits up to 10 minutes for the provisioner, and then starts \
                  again. The Nodes are not at fault. Most often the CSI driver is not installed, \
                  or may not make disks; the claim's own events say which.",
        fixes: &[
            advise("Give Stuckpod the claim's description."),
            advise("Check that the provisioner of the claim's class is installed and running.")
                .by(Command::GET_PODS_EVERYWHERE),
        ],
        ..FOR_CLAIM
    },
    Definition {
        kind: ProblemKind::SchedulingGated,
        reasons: &["SchedulingGated"],
        signs: &["Scheduling is blocked due to non-empty scheduling gates"],
        is_general: true,
        title: "The Pod has scheduling gates",
        meaning: "No scheduler looks at it until they are removed.",
        confirm: Command::GET_POD,
        fixes: &[advise(
            "Find the controller that owns each gate, such as a job queue, and see what it waits \
             for.",
        )],
        ..WAITS
    },
    Definition {
        kind: ProblemKind::OtherScheduler,
        title: "Another scheduler has the Pod, and has not placed it",
        meaning: "The Pod's schedulerName hands it to that scheduler, so the default one ignores \
                  it. Its rules, such as queues, quotas and groups of Pods, are its own.",
        confirm: Command::GET_POD,
        fixes: &[
            advise("Read that scheduler's log, and the events of the Pod's queue or group.")
                .by(Command::GET_PODS_EVERYWHERE),
            advise(
                "If the Pod doesn't need that scheduler, remove schedulerName from its template, \
                 and create it again.",
            ),
        ],
        ..WAITS
    },
    Definition {
        kind: ProblemKind::UnknownRefusal,
        reasons: &["FailedScheduling", "Unschedulable", "SchedulerError"],
        is_general: true,
        title: "A scheduler's reason that Stuckpod doesn't know",
        meaning: "It is shown as it came. It may be cut off, or come from another scheduler or a \
                  plugin.",
        fixes: &[
            advise("Look these words up in the docs of the scheduler that sent them."),
            TAKE_A_SNAPSHOT,
        ],
        ..WAITS
    },
    Definition {
        kind: ProblemKind::PinnedToNode,
        is_listed: true,
        words: &["satisfy plugin(s) [NodeAffinity]"],
        follows: &[Stage::Schedule],
        title: "The Pod is pinned to one Node, so the others don't count",
        meaning: "A DaemonSet makes one Pod for each Node, and names that Node in the Pod's \
                  affinity. Nothing is wrong with that, and no other Node can help.",
        confirm: Command::GET_POD,
        fixes: &[
            advise("Mend the reason that its own Node gives."),
            advise(
                "Give the DaemonSet a high priorityClassName, so that its Pods make room for \
                 themselves.",
            ),
        ],
        ..WAITS
    },
    Definition {
        kind: ProblemKind::Preempting,
        title: "Room is being made for the Pod",
        meaning: "The scheduler has chosen a Node, and is evicting Pods of lower priority there. \
                  The Pod is placed once they have gone, so adding Nodes is not needed.",
        confirm: Command::GET_PODS_EVERYWHERE,
        fixes: &[
            advise(formatcp!("Wait for their grace period, which is {GRACE_PERIOD} by default.")),
            advise(
                "If one stays Terminating, it is what holds this Pod. Give Stuckpod its \
                 description, or a snapshot.",
            ),
        ],
        ..WAITS
    },
    Definition {
        kind: ProblemKind::EventsMissing,
        follows: &[Stage::Claim, Stage::Schedule],
        title: "The Pod has no Node, and the text doesn't say why",
        meaning: "Its events are missing: they are cut off, or have expired, as they do after an \
                  hour. The scheduler's last message is still in the Pod's PodScheduled condition.",
        confirm: Command::GET_POD,
        fixes: &[advise("Give Stuckpod the Pod's YAML, which has that message."), TAKE_A_SNAPSHOT],
        ..WAITS
    },
    Definition {
        kind: ProblemKind::Unclaimed,
        follows: &[Stage::Claim, Stage::Schedule],
        title: "No scheduler seems to have looked at this Pod",
        meaning: "It has no Node and no PodScheduled condition, which a scheduler sets when it \
                  refuses a Pod. Most likely its schedulerName names a scheduler that is not \
                  running. A default scheduler that is down looks the same.",
        confirm: Command::GET_POD,
        fixes: &[
            advise(
                "Correct or remove schedulerName in the Pod's template, and create the Pod again.",
            ),
            advise("Check that the scheduler that it names is running.")
                .by(Command::GET_PODS_EVERYWHERE),
        ],
        story: Some(StoryStep::OTHER_WAITS),
        ..WAITS
    },
    Definition {
        kind: ProblemKind::Autoscaler,
        stage: Stage::ScaleUp,
        reasons: &["NotTriggerScaleUp", "TriggeredScaleUp", "FailedScaleUp"],
        signs: &[
            "trigger scale-up",
            "triggered scale-up",
            "max node group size reached",
            "could not schedule pod",
            "failed to schedule pod,",
            "no instance type",
            "instance types exceed limits",
            "incompatible with nodepool",
            "incompatible with provisioner",
            "pod should schedule on",
            "FailedScaleUp",
        ],
        is_general: true,
        title: "The autoscaler's answer",
        meaning: "This says whether a new Node is coming, and not why the present ones refused \
                  the Pod. Its counts are of node groups, not of Nodes.",
        fixes: &[
            advise("If it is adding a Node, wait for that to join."),
            advise("Make the Pod's selectors, tolerations, zone and size fit one of the groups."),
            advise(
                "Raise the group's maximum size or the pool's limits, or add a group that fits.",
            )
            .elsewhere(),
        ],
        ..BLANK
    },
];

//! What `kubectl drain` prints when it can't go on (`pkg/drain/` in kubernetes/kubectl, and
//! `pkg/registry/core/pod/storage/eviction.go`).

use const_format::formatcp;

use super::{BLANK, Definition, ProblemKind, Stage};
use crate::advice::{Advice, advise};
use crate::command::Command;
use crate::step::StoryStep;
use crate::waits::EVICTION_RETRY;

const DRAIN: Definition = Definition { stage: Stage::Drain, ..BLANK };
const ERROR: Definition = Definition { refines: Some(ProblemKind::DrainFailed), ..DRAIN };
const REFUSED: Definition = Definition { confirm: Command::GET_PODS_EVERYWHERE, ..ERROR };

const GIVE_UP: Advice = advise("To give up instead, open the Node again.").by(Command::UNCORDON);

pub const DEFINITIONS: &[Definition] = &[
    Definition {
        kind: ProblemKind::SeveralBudgets,
        signs: &["more than one PodDisruptionBudget"],
        title: "Two budgets select the same Pod",
        meaning: "The eviction API refuses such a Pod, however much either budget allows.",
        confirm: Command::GET_BUDGETS,
        fixes: &[advise("Change the selectors so that each Pod has one budget, and drain again.")],
        ..ERROR
    },
    Definition {
        kind: ProblemKind::DisruptionBudget,
        signs: &["would violate the pod's disruption budget"],
        title: "A PodDisruptionBudget allows no eviction",
        meaning: formatcp!(
            "A drain tries again every {EVICTION_RETRY}, for ever. The budget opens only when \
             enough of its other Pods are ready. With a single replica and minAvailable: 1, or \
             with maxUnavailable: 0, it never does."
        ),
        confirm: Command::GET_BUDGETS,
        fixes: &[
            advise(
                "If another of its Pods is not ready, mend that one, and the drain goes on by \
                 itself.",
            )
            .by(Command::GET_PODS),
            advise("If all are ready, add a replica or loosen the budget."),
            advise("As a last resort, delete the Pod, which no budget stops.")
                .by(Command::DELETE_POD)
                .weighed(
                    "The outage that the budget is there to prevent.",
                    "A database can lose its quorum or its latest writes, and emptyDir data goes.",
                ),
        ],
        story: Some(StoryStep::BUDGET),
        ..ERROR
    },
    Definition {
        kind: ProblemKind::DrainRefusesDaemonSet,
        signs: &["DaemonSet-managed Pods (use --ignore-daemonsets"],
        title: "The drain won't start, as the Node has DaemonSet Pods",
        meaning: "Nearly every Node has some. They are never evicted, and kubectl only wants to \
                  be told that this is expected. The Node is cordoned already.",
        fixes: &[advise("Drain again with --ignore-daemonsets.").by(Command::DRAIN).weighed(
            "The Node's other Pods are evicted.",
            "None to the data: kubectl still refuses Pods with emptyDir volumes or no controller.",
        )],
        ..REFUSED
    },
    Definition {
        kind: ProblemKind::DrainRefusesEmptyDir,
        signs: &["Pods with local storage (use --delete-"],
        title: "The drain won't start, as Pods have emptyDir volumes",
        meaning: "What they hold can't move with them. The Node is cordoned already.",
        fixes: &[advise(
            "Check that those volumes hold only caches, or copy them. Then add \
             --delete-emptydir-data to the drain.",
        )
        .weighed(
            "Those Pods start again with empty volumes.",
            "Everything in their emptyDir volumes is lost.",
        )],
        ..REFUSED
    },
    Definition {
        kind: ProblemKind::DrainRefusesBarePod,
        signs: &["no controller (use --force", "or StatefulSet (use --force"],
        title: "The drain won't start, as some Pods have no controller",
        meaning: "Nothing would make them again. The Node is cordoned already.",
        fixes: &[advise(
            "Save their manifests, or move them yourself. Then add --force to the drain.",
        )
        .weighed(
            "Those Pods stop.",
            "They are gone for good, with whatever they hold outside a claim.",
        )],
        ..REFUSED
    },
    Definition {
        kind: ProblemKind::DrainBlocked,
        reasons: &["FailedDraining", "DisruptionBlocked"],
        words: &["do-not-evict", "do-not-disrupt"],
        title: "A Pod's annotation keeps the autoscaler from draining its Node",
        meaning: "The Pod that the message names has asked not to be evicted.",
        fixes: &[advise("Let it finish, or remove the annotation from it and from its template.")
            .weighed("It is then evicted.", "Its unfinished work and its emptyDir data are lost.")],
        ..DRAIN
    },
    Definition {
        kind: ProblemKind::DrainTimedOutWaiting,
        reasons: &["FailedDraining"],
        words: &[
            "to terminate: global timeout reached",
            "terminating: global timeout reached",
            "to terminate: context deadline exceeded",
        ],
        follows: &[Stage::Node, Stage::Stop],
        title: "The drain's timeout ran out before an evicted Pod had gone",
        meaning: "The eviction was accepted, so no budget is in the way, and the Pod goes on \
                  stopping. Its grace period may be longer than the timeout, or a finalizer or a \
                  Node that is not Ready may hold it. The Node stays cordoned.",
        fixes: &[
            advise("If the Pod has gone by now, drain again, with a longer --timeout."),
            advise("Otherwise give Stuckpod its description.").by(Command::DESCRIBE_POD),
            GIVE_UP,
        ],
        ..ERROR
    },
    Definition {
        kind: ProblemKind::DrainTimedOut,
        words: &["global timeout reached", "rate limiter Wait returned an error"],
        signs: &["drain did not complete within"],
        follows: &[Stage::Drain],
        title: "The drain's own timeout ran out",
        meaning: "The limit is the drain's --timeout, or that of the tool which runs it. The \
                  message doesn't say why the evictions took so long. The likeliest guess is a \
                  budget that lets Pods go one at a time, or not at all. The Node stays cordoned.",
        confirm: Command::GET_BUDGETS,
        fixes: &[
            advise("See whether a budget of these Pods allows no disruption.")
                .by(Command::GET_BUDGETS),
            advise("Drain again, with a timeout that lets each Pod's replacement get ready."),
            GIVE_UP,
        ],
        ..ERROR
    },
    Definition {
        kind: ProblemKind::DrainWaits,
        reasons: &["FailedDraining"],
        signs: &["error when waiting for pod"],
        is_general: true,
        follows: &[Stage::Node, Stage::Drain, Stage::Stop],
        title: "The drain waits for an evicted Pod to go",
        meaning: "That takes up to the Pod's grace period. It takes for ever if the Node is not \
                  Ready, or if the Pod has a finalizer that nothing removes.",
        fixes: &[advise("Give Stuckpod that Pod's description.")],
        ..DRAIN
    },
    Definition {
        kind: ProblemKind::DrainFailed,
        signs: &["error when evicting pod", "unable to drain node"],
        follows: &[Stage::Drain],
        title: "The drain gave up",
        meaning: "An eviction failed, or was still being refused at --timeout, most often by a \
                  budget. The Node stays cordoned.",
        confirm: Command::GET_BUDGETS,
        fixes: &[advise("Mend what the error names, and drain again."), GIVE_UP],
        ..DRAIN
    },
];

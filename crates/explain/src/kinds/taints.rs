//! Taints, by what they say of their Node. Only one that reserves a Node may be tolerated.

use model::cluster::OUT_OF_SERVICE;

use super::{BLANK, Definition, ProblemKind, Stage};
use crate::advice::advise;
use crate::command::Command;
use crate::step::StoryStep;

const TAINTED: Definition = Definition {
    refines: Some(ProblemKind::UntoleratedTaint),
    confirm: Command::DESCRIBE_NODES,
    story: Some(StoryStep::FILTER),
    stage: Stage::Schedule,
    ..BLANK
};

pub const DEFINITIONS: &[Definition] = &[
    Definition {
        kind: ProblemKind::LeavingTaint,
        words: &[
            "ToBeDeletedByClusterAutoscaler",
            "karpenter.sh/disrupt",
            "node.cloudprovider.kubernetes.io/shutdown",
            "cloud.google.com/impending-node-termination",
            "aws-node-termination-handler/",
        ],
        title: "The Node is on its way out",
        meaning: "An autoscaler or the cloud is removing it. Never tolerate this taint: the Pod \
                  would go down with the Node.",
        fixes: &[
            advise("Look at why the other Nodes refuse the Pod."),
            advise("Wait for a new Node, or add one.").elsewhere(),
        ],
        ..TAINTED
    },
    Definition {
        kind: ProblemKind::StartupTaint,
        words: &[
            "/agent-not-ready",
            "/csi-not-ready",
            "/uninitialized",
            "node.cloudprovider.kubernetes.io/",
            "karpenter.sh/unregistered",
            "startup-taint.cluster-autoscaler.kubernetes.io/",
            "ignore-taint.cluster-autoscaler.kubernetes.io/",
            "readiness.k8s.io/",
        ],
        title: "The Node is not set up yet",
        meaning: "The component that the taint names removes it once it runs there. Never \
                  tolerate it: the Pod would start without its network or its disks.",
        fixes: &[
            advise("On a new Node, wait a minute or two."),
            advise("If the taint stays, see why that component's Pod is not ready.")
                .by(Command::GET_PODS_EVERYWHERE),
        ],
        ..TAINTED
    },
    Definition {
        kind: ProblemKind::OutOfServiceTaint,
        words: &[OUT_OF_SERVICE],
        title: "The Node is marked out of service",
        meaning: "Someone put this taint on a Node that was shut down, so that its Pods and disks \
                  could move. Nothing takes it off again, not even the Node's return. Never \
                  tolerate it.",
        fixes: &[
            advise("Look at why the other Nodes refuse the Pod."),
            advise(
                "Once the Node is Ready again, and its old Pods and their disks have moved, remove \
                 the taint.",
            )
            .by(Command::UNTAINT)
            .weighed(
                "None.",
                "If it goes before the disks are detached, they wait for the force-detach clock.",
            ),
        ],
        ..TAINTED
    },
    Definition {
        kind: ProblemKind::ConditionTaint,
        words: &["node.kubernetes.io/"],
        title: "The Node is unwell or closed",
        meaning: "A taint under node.kubernetes.io/ is Kubernetes' own. It says that the Node is \
                  not Ready, under pressure or cordoned. Tolerating it would only hide that.",
        fixes: &[advise("Repair or reopen the Node, and the taint goes by itself.")],
        ..TAINTED
    },
    Definition {
        kind: ProblemKind::UntoleratedTaint,
        refines: None,
        is_listed: true,
        words: &["untolerated taint", "had taint", "PodToleratesNodeTaints"],
        title: "A taint that the Pod doesn't tolerate",
        meaning: "The Node keeps Pods off, often on purpose, as on a control plane or in a pool \
                  of GPUs. Newer releases don't name the taint, so read it on the Node.",
        fixes: &[
            advise("If the Pod was never meant for these Nodes, look at the other reasons."),
            advise(
                "If it was, add a toleration to its template. But never for a taint which says \
                 that the Node is unwell, leaving or not yet ready.",
            ),
        ],
        ..TAINTED
    },
];

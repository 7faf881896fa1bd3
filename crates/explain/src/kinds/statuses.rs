//! Statuses that show a wait and not its cause.

use super::running::END_THE_SIDECAR;
use super::{BLANK, Definition, ProblemKind, Stage};
use crate::advice::{TAKE_A_SNAPSHOT, advise};
use crate::command::Command;

const BEFORE_RUNNING: &[Stage] = &[
    Stage::Node,
    Stage::Claim,
    Stage::Schedule,
    Stage::Attach,
    Stage::Mount,
    Stage::Sandbox,
    Stage::Image,
    Stage::Start,
    Stage::Run,
];

pub const DEFINITIONS: &[Definition] = &[
    Definition {
        kind: ProblemKind::Pending,
        stage: Stage::Schedule,
        follows: BEFORE_RUNNING,
        title: "The Pod is Pending",
        meaning: "Most often it has no Node yet. A table doesn't say why, but the Pod's events do.",
        fixes: &[advise("Give Stuckpod the Pod's description.")],
        ..BLANK
    },
    Definition {
        kind: ProblemKind::ContainerCreating,
        signs: &["is waiting to start: ContainerCreating"],
        stage: Stage::Image,
        follows: BEFORE_RUNNING,
        title: "The Pod has its Node, and has not started",
        meaning: "It waits for a disk, a mount, its network or an image, and only its events say \
                  which. A Multi-Attach warning is posted once, and expires after an hour.",
        fixes: &[TAKE_A_SNAPSHOT],
        ..BLANK
    },
    Definition {
        kind: ProblemKind::InitRunning,
        stage: Stage::Run,
        follows: BEFORE_RUNNING,
        title: "An init container has not finished",
        meaning: "The Pod's own containers start only when it has. If it runs, it most often \
                  waits for another service. If it has not started, the Pod's events say why.",
        fixes: &[advise("Read its log yourself, for what it waits for.").by(Command::LOG)],
        ..BLANK
    },
    Definition {
        kind: ProblemKind::Initializing,
        stage: Stage::Run,
        signs: &["is waiting to start: PodInitializing"],
        follows: BEFORE_RUNNING,
        title: "The Pod has not got past its init containers",
        meaning: "Its own containers start, and have a log, only after those. This text doesn't \
                  show whether one has started: a Pod that waits for a volume, its network or an \
                  image looks the same. An init container that runs most often waits for another \
                  service, or for a download.",
        fixes: &[
            advise("Give Stuckpod the Pod's description, which tells these apart.")
                .by(Command::DESCRIBE_POD),
            advise("If an init container runs, read its log yourself, for what it waits for.")
                .by(Command::LOG),
        ],
        ..BLANK
    },
    Definition {
        kind: ProblemKind::LikelyJobSidecar,
        stage: Stage::Run,
        follows: BEFORE_RUNNING,
        title: "A sidecar may keep a finished Pod running",
        meaning: "This is a guess. One container seems to have done its work while another runs \
                  on, and a Job completes only when all have ended. The Pod's description shows \
                  whether it is so.",
        fixes: END_THE_SIDECAR,
        ..BLANK
    },
    Definition {
        kind: ProblemKind::NotReady,
        stage: Stage::Run,
        follows: BEFORE_RUNNING,
        title: "A container runs, and is not ready",
        meaning: "Its readiness or startup probe has not passed, so the Pod gets no traffic.",
        fixes: &[
            advise("Check the probe's port, path and timeout against what the container serves."),
            advise("Read its log yourself, for what it waits for.").by(Command::LOG),
        ],
        ..BLANK
    },
    Definition {
        kind: ProblemKind::ReadinessUnreported,
        stage: Stage::Run,
        follows: &[Stage::Node],
        title: "The containers are ready, and yet the Pod is not",
        meaning: "Most likely its Node has stopped reporting, and the containers' state is only \
                  the kubelet's last word. A readiness gate that has not passed looks the same.",
        confirm: Command::DESCRIBE_NODE,
        fixes: &[TAKE_A_SNAPSHOT],
        ..BLANK
    },
];

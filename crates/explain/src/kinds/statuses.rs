//! Statuses that show a wait and not its cause, and what is said where no reason is found.

use super::{ROW, Row, Stage};
use crate::advice::{TAKE_A_SNAPSHOT, advise};
use crate::command::Command;

const STATUS: Row = Row { general: true, ..ROW };
const NOTHING: Row = Row { confirm: Command::SAVE_SNAPSHOT, ..STATUS };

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

pub const ROWS: &[Row] = &[
    Row {
        name: "pending",
        stage: Stage::Schedule,
        reasons: &["pod/Pending"],
        follows: BEFORE_RUNNING,
        title: "The Pod is Pending",
        meaning: "Most often it has no Node yet. A table doesn't say why, but the Pod's events do.",
        fixes: &[advise("Give Stuckpod the Pod's description.")],
        ..STATUS
    },
    Row {
        name: "container-creating",
        stage: Stage::Image,
        reasons: &["pod/Creating"],
        follows: BEFORE_RUNNING,
        title: "The Pod has its Node, and has not started",
        meaning: "It waits for a disk, a mount, its network or an image, and only its events say \
                  which. A Multi-Attach warning is posted once, and expires after an hour.",
        fixes: &[TAKE_A_SNAPSHOT],
        ..STATUS
    },
    Row {
        name: "init-running",
        stage: Stage::Run,
        reasons: &["pod/Init"],
        follows: BEFORE_RUNNING,
        title: "An init container has not finished",
        meaning: "The Pod's own containers start only when it has. If it runs, it most often \
                  waits for another service. If it has not started, the Pod's events say why.",
        fixes: &[advise("Read its log yourself, for what it waits for.").by(Command::LOG)],
        ..STATUS
    },
    Row {
        name: "not-ready",
        stage: Stage::Run,
        reasons: &["pod/NotReady"],
        follows: BEFORE_RUNNING,
        title: "A container runs, and is not ready",
        meaning: "Its readiness or startup probe has not passed, so the Pod gets no traffic.",
        fixes: &[
            advise("Check the probe's port, path and timeout against what the container serves."),
            advise("Read its log yourself, for what it waits for.").by(Command::LOG),
        ],
        ..STATUS
    },
    Row {
        name: "not-ready",
        stage: Stage::Run,
        reasons: &["pod/Unreported"],
        follows: &[Stage::Node],
        title: "The containers are ready, and yet the Pod is not",
        meaning: "Most likely its Node has stopped reporting, and the containers' state is only \
                  the kubelet's last word. A readiness gate that has not passed looks the same.",
        confirm: Command::DESCRIBE_NODE,
        fixes: &[TAKE_A_SNAPSHOT],
        ..STATUS
    },
    Row {
        reasons: &["paste/Sound"],
        title: "Nothing in this text is stuck",
        meaning: "What it shows is in order, and it may not show everything. The cause of a wait \
                  may lie in another object, or in how two of them fit together.",
        fixes: &[TAKE_A_SNAPSHOT],
        ..NOTHING
    },
    Row {
        reasons: &["paste/NoObjects"],
        title: "kubectl found nothing",
        meaning: "Either there is no such object, or it is in another namespace or another \
                  cluster. If a class, a claim or a driver should be there, its absence may be \
                  the cause.",
        fixes: &[advise("Check the namespace and the context."), TAKE_A_SNAPSHOT],
        ..NOTHING
    },
    Row {
        reasons: &["paste/Unknown"],
        title: "No reason that Stuckpod knows is in this text",
        meaning: "Stuckpod reads Kubernetes' own messages, and not an application's log. The \
                  reasons are in a Pod's events and status, which this text may lack.",
        confirm: Command::DESCRIBE_POD,
        fixes: &[
            advise("If this is a container's log, read its last lines yourself."),
            advise("Give Stuckpod the Pod's whole description."),
            TAKE_A_SNAPSHOT,
        ],
        ..NOTHING
    },
    // It comes last, where `Kind::general` finds it.
    Row {
        reasons: &["event/Unknown"],
        title: "A warning that Stuckpod doesn't know",
        meaning: "It is shown as it came, and may or may not be what holds the Pod.",
        confirm: Command::DESCRIBE_POD,
        fixes: &[advise("Look these words up in the docs of the component that sent them.")],
        ..NOTHING
    },
];

//! A container that started, and ends or is not ready (`pkg/kubelet/prober/`).

use super::{ROW, Row, Stage};
use crate::advice::advise;
use crate::command::Command;

const RUN: Row = Row { stage: Stage::Run, ..ROW };

pub const ROWS: &[Row] = &[
    Row {
        name: "oom-killed",
        reasons: &["OOMKilled"],
        signs: &["OOMKilled"],
        general: true,
        title: "A container is killed for its memory",
        meaning: "The kernel killed it at its memory limit, or, if it has none, when the Node ran \
                  out. Its own log will not show that.",
        fixes: &[
            advise("Raise its memory limit and request in the Pod's template."),
            advise(
                "Or make it use less: check a runtime's heap setting against the limit, and look \
                 for a leak.",
            ),
        ],
        ..RUN
    },
    Row {
        name: "liveness-probe",
        reasons: &["Unhealthy", "Killing"],
        signs: &[
            "Liveness probe failed",
            "Startup probe failed",
            "Liveness probe errored",
            "failed liveness probe",
            "failed startup probe",
        ],
        title: "A liveness or startup probe fails",
        meaning: "After failureThreshold failures in a row, the kubelet kills the container and \
                  starts it again. A slow start looks the same as a hang.",
        fixes: &[
            advise("Check the probe's port, path and timeout against what the container serves."),
            advise(
                "If it is only slow to start, add a startupProbe or raise its failureThreshold.",
            ),
            advise("Read its log yourself, for why it doesn't answer.").by(Command::LOG),
        ],
        ..RUN
    },
    Row {
        name: "crash-loop",
        reasons: &["CrashLoopBackOff", "Error"],
        signs: &["Back-off restarting failed container", "CrashLoopBackOff"],
        general: true,
        follows: &[Stage::Start, Stage::Run],
        title: "A container keeps ending",
        meaning: "The Pod has its Node and its volumes, and the cause lies in the program. The \
                  kubelet starts it again, with pauses of up to 5 minutes by default. Exit code 0 \
                  means that it ran to its end, and 137 that it was killed.",
        fixes: &[advise(
            "Read the log of its last run yourself. The cause is most often in the last lines.",
        )
        .by(Command::LAST_LOG)],
        ..RUN
    },
    Row {
        name: "container-failed",
        reasons: &["pod/Error"],
        general: true,
        follows: &[Stage::Start, Stage::Run],
        title: "A container ended with an error",
        meaning: "The Pod had its Node and its volumes, so the cause most likely lies in the \
                  program. But exit code 137 means that it was killed, by a probe or for memory.",
        fixes: &[advise("Read its log yourself. The cause is most often in the last lines.")
            .by(Command::LOG)],
        ..RUN
    },
    Row {
        name: "readiness-probe",
        reasons: &["Unhealthy"],
        signs: &["Readiness probe failed", "Readiness probe errored"],
        general: true,
        follows: &[Stage::Run],
        title: "A readiness probe fails",
        meaning: "The container runs and is not restarted, but the Pod gets no traffic, and a \
                  rollout or a drain waits for it. A few failures at the start are normal.",
        fixes: &[
            advise("Check the probe's port, path and timeout against what the container serves."),
            advise("Read its log yourself, for what it waits for.").by(Command::LOG),
        ],
        ..RUN
    },
];

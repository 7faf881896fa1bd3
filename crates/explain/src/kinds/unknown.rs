//! What is said where no known reason is found.

use super::{BLANK, Definition, ProblemKind};
use crate::advice::{TAKE_A_SNAPSHOT, advise};
use crate::command::Command;

const NOTHING: Definition = Definition { confirm: Command::SAVE_SNAPSHOT, ..BLANK };

pub const DEFINITIONS: &[Definition] = &[
    Definition {
        kind: ProblemKind::NothingStuck,
        title: "Nothing in this text is stuck",
        meaning: "What it shows is in order, and it may not show everything. The cause of a wait \
                  may lie in another object, or in how two of them fit together.",
        fixes: &[TAKE_A_SNAPSHOT],
        ..NOTHING
    },
    Definition {
        kind: ProblemKind::NoObjects,
        title: "kubectl found nothing",
        meaning: "Either there is no such object, or it is in another namespace or another \
                  cluster. If a class, a claim or a driver should be there, its absence may be \
                  the cause.",
        fixes: &[advise("Check the namespace and the context."), TAKE_A_SNAPSHOT],
        ..NOTHING
    },
    Definition {
        kind: ProblemKind::UnknownText,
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
    Definition {
        kind: ProblemKind::UnknownWarning,
        title: "A warning that Stuckpod doesn't know",
        meaning: "It is shown as it came, and may or may not be what holds the Pod.",
        confirm: Command::DESCRIBE_POD,
        fixes: &[advise("Look these words up in the docs of the component that sent them.")],
        ..NOTHING
    },
];

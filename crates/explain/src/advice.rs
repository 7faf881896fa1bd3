//! What every answer is made of: things to do, with their commands and their price.

use const_format::formatcp;
use model::cluster::Name;
use serde::{Deserialize, Serialize};

use super::command::{Command, Names};
use super::waits::POD_GC;

/// This is something to do, before it has been fitted with the names of objects.
#[derive(Clone, Copy)]
pub struct Advice {
    action: &'static str,
    pub command: Option<Command>,
    /// This carries it out in a rehearsal, where `command` does not.
    trial: Option<Command>,
    cost: Option<&'static str>,
    risk: Option<&'static str>,
    then: Option<&'static Advice>,
    /// This says whether it helps only a Pod that may go to another Node, as a DaemonSet's may not.
    pub needs_another_node: bool,
}

pub const fn advise(action: &'static str) -> Advice {
    Advice {
        action,
        command: None,
        trial: None,
        cost: None,
        risk: None,
        then: None,
        needs_another_node: false,
    }
}

impl Advice {
    pub const fn by(self, command: Command) -> Self {
        Self { command: Some(command), ..self }
    }

    pub const fn without_command(self) -> Self {
        Self { command: None, ..self }
    }

    pub const fn tried_by(self, command: Command) -> Self {
        Self { trial: Some(command), ..self }
    }

    pub const fn weighed(self, cost: &'static str, risk: &'static str) -> Self {
        Self { cost: Some(cost), risk: Some(risk), ..self }
    }

    pub const fn then(self, next: &'static Advice) -> Self {
        Self { then: Some(next), ..self }
    }

    /// Marks it as helping only a Pod that may go to another Node.
    pub const fn elsewhere(self) -> Self {
        Self { needs_another_node: true, ..self }
    }

    /// Returns whether its command, or that of the step after it, has a word in capitals for a
    /// name.
    pub fn has_placeholder(&self, names: &Names) -> bool {
        self.command.is_some_and(|command| command.has_placeholder(names))
            || self.then.is_some_and(|next| next.has_placeholder(names))
    }

    pub fn about(&self, names: &Names) -> Fix {
        let trial = self.trial.filter(|command| !command.lacks_a_name(names));
        Fix {
            action: self.action.into(),
            command: self.command.map(|command| command.line(names)),
            cost: self.cost.map(String::from),
            risk: self.risk.map(String::from),
            trial: trial.map(|command| vec![command.line(names)]),
            then: self.then.map(|next| Box::new(next.about(names))),
            uncordons: None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub action: String,
    pub command: Option<String>,
    pub cost: Option<String>,
    pub risk: Option<String>,
    /// This step has to follow it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub then: Option<Box<Fix>>,
    /// These lines carry it out in a rehearsal, where `command` does not. They are not for a real
    /// cluster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trial: Option<Vec<String>>,
    /// It uncordons this Node.
    #[serde(skip)]
    pub uncordons: Option<Name>,
}

impl Fix {
    pub fn new(action: impl Into<String>) -> Self {
        Self { action: action.into(), ..Self::default() }
    }

    pub fn by(self, command: Command, names: &Names) -> Self {
        Self { command: Some(command.line(names)), ..self }
    }

    /// With no line, the trial is to wait.
    pub fn tried_by(self, lines: Vec<String>) -> Self {
        Self { trial: Some(lines), ..self }
    }

    pub fn weighed(self, cost: &str, risk: &str) -> Self {
        Self { cost: Some(cost.into()), risk: Some(risk.into()), ..self }
    }
}

/// This is the risk of any advice to stop a Pod.
pub const STOPPING_RISK: &str = "A Pod's emptyDir data goes with it, and a Pod with no controller \
                                 is not made again. Scaling down or deleting a StatefulSet also \
                                 deletes its claims, and so the data, if it owns them: look for \
                                 Delete in its persistentVolumeClaimRetentionPolicy.";

pub const TAKE_A_SNAPSHOT: Advice =
    advise("Give Stuckpod a snapshot, which shows what each Pod waits for without any event.")
        .by(Command::SAVE_SNAPSHOT);

pub const REVIVE: Advice =
    advise("Find out whether the machine is off or only cut off, and bring it back if you can.")
        .by(Command::DESCRIBE_LOST_NODE)
        .tried_by(Command::BRING_BACK)
        .weighed("As long as the repair takes. Its kubelet then lets go within seconds.", "None.");

/// Only this advice offers the taint, so that it never comes without its first and last steps
/// (`node-shutdown.md` in kubernetes/website).
pub const OUT_OF_SERVICE: Advice = advise(
    "First make sure that the machine is off, in the cloud console or at its power switch. Only \
     then mark its Node out of service.",
)
.by(Command::TAINT)
.weighed(
    formatcp!(
        "About {POD_GC} for PodGC, then the detach and the attach. Every Pod on the Node that \
         doesn't tolerate the taint goes."
    ),
    "None to the data on its disks if the machine is off. If it still runs, it can corrupt them.",
)
.then(
    &advise("Once its Pods have moved and the Node has recovered, remove the taint.")
        .by(Command::UNTAINT),
);

pub const FORCE_DELETE: Advice =
    advise("Once its processes are gone from the machine, force-delete the Pod.")
        .by(Command::FORCE_DELETE_POD)
        .weighed(
            "The object goes at once. A disk stays until the kubelet has unmounted it.",
            "If it still runs, it and its replacement run together, and can corrupt data that \
             they share.",
        );

/// Returns a few of the names, and how many more there are.
pub fn some_of<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const MOST_SHOWN: usize = 5;
    let mut names = names.into_iter();
    let shown: Vec<_> =
        names.by_ref().take(MOST_SHOWN).map(|name| name.as_ref().to_string()).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

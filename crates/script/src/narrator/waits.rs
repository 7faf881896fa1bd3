//! What waits for what at a moment, and which clock will end each wait.

use model::cluster::{AttachFault, Kind, Name, Phase, Pod, Reference};
use report::{Cause, ClaimFault, Diagnosis, DiskHold, DiskWait, Protection, Situation, Subject};

use super::commands;
use super::names::Names;
use super::objects::has_consumer;
use super::pending::{why_claim, why_no_node};
use super::prose::{capital, clip, code, name, some, text};
use super::sentence::{Mention, Sentence, Statement, Statements};
use crate::Assertion;

/// Returns a sentence for each kind of wait. The reason of a wait that was just `heard` is left out.
pub fn waits(names: &Names, situation: &Situation, heard: &[&Diagnosis]) -> Vec<Sentence> {
    let mut all = situation.diagnose_pods();
    all.sort_by_key(|diagnosis| match &diagnosis.subject {
        Subject::Pod(pod) => (pod.node_name.is_some(), pod.name),
        _ => (true, Name::default()),
    });
    all.extend(situation.diagnose_objects());
    let waits = Waits { names, situation, all: &all };
    let mut statements = Statements::default();
    for diagnosis in all.iter().filter(|diagnosis| waits.is_worth_saying(diagnosis)) {
        let is_heard = |other: &&Diagnosis| match (&other.subject, &diagnosis.subject) {
            (Subject::Pod(a), Subject::Pod(b)) => {
                a.uid == b.uid && b.node_name.is_none() && other.cause == diagnosis.cause
            }
            _ => false,
        };
        let has_reason = matches!(diagnosis.cause, Cause::NoNode(_) | Cause::Claim { .. });
        let template = if has_reason && heard.iter().any(is_heard) {
            "@ <stays|stay> Pending.".into()
        } else {
            waits.template(diagnosis) + &waits.clock(diagnosis)
        };
        let statement = Statement::new(template, waits.who(diagnosis));
        let at = situation.moment;
        statements.add(at, statement.asserting(at, Assertion::Waits(diagnosis.clone())));
    }
    statements.into_sentences()
}

struct Waits<'a, 'trace> {
    names: &'a Names,
    situation: &'a Situation<'trace>,
    all: &'a [Diagnosis],
}

impl Waits<'_, '_> {
    fn is_worth_saying(&self, diagnosis: &Diagnosis) -> bool {
        match (&diagnosis.subject, &diagnosis.cause) {
            // A static Pod is part of its Node, and goes nowhere.
            (Subject::Pod(pod), _) => {
                pod.phase != Phase::Running || pod.owner.is_none_or(|it| it.kind != Kind::Node)
            }
            (_, Cause::Unbound(ClaimFault::NoConsumer)) => false,
            // Its Pod has said it.
            (Subject::Object(claim), Cause::Unbound(_)) => {
                !has_consumer(self.situation.cluster(), *claim)
            }
            (Subject::Command(index), _) => !self.all.iter().any(
                |other| matches!(other.cause, Cause::Eviction { command, .. } if command == *index),
            ),
            _ => true,
        }
    }

    fn who(&self, diagnosis: &Diagnosis) -> Mention {
        match (&diagnosis.subject, &diagnosis.cause) {
            (_, Cause::Eviction { pod, .. }) | (Subject::Pod(pod), _) => self.names.pod(pod).into(),
            (_, Cause::Disk(wait)) => self.disk(wait.volume).into(),
            (Subject::Object(object), _) => self.names.object(*object),
            (Subject::Command(index), _) => {
                commands::mention(&self.situation.trace.commands[*index]).into()
            }
        }
    }

    fn disk(&self, volume: Name) -> String {
        format!("the disk {}", self.names.disk(self.situation.cluster(), volume))
    }

    /// Names a Pod of the subject's namespace.
    fn pod(&self, diagnosis: &Diagnosis, pod: Name) -> String {
        self.names.drawn(Reference::new(Kind::Pod, diagnosis.subject.namespace(), pod))
    }

    fn clock(&self, diagnosis: &Diagnosis) -> String {
        let Some(deadline) = diagnosis.deadline else { return String::new() };
        if matches!(diagnosis.cause, Cause::Toleration { .. }) {
            return String::new();
        }
        format!(" {}", capital(&deadline.sentence(self.situation.moment.time, |pod| name(&pod))))
    }

    fn template(&self, diagnosis: &Diagnosis) -> String {
        let pod: Option<&Pod> = match &diagnosis.subject {
            Subject::Pod(pod) => Some(pod),
            Subject::Object(_) | Subject::Command(_) => None,
        };
        match (&diagnosis.cause, pod) {
            (Cause::SchedulingGates, _) => {
                "@ <is|are> held back by <its|their> scheduling gates.".into()
            }
            (Cause::OtherScheduler { name }, _) => {
                format!("@ <waits|wait> for the scheduler named {}.", code(name))
            }
            (Cause::NoNode(no_node), Some(pod)) => {
                format!("@ <is|are> Pending: {}.", why_no_node(pod, no_node))
            }
            (Cause::Claim { claim, fault }, Some(pod)) => {
                let state =
                    if pod.node_name.is_some() { "can't start" } else { "<is|are> Pending" };
                format!("@ {state}: {}.", why_claim(self.names, pod, *claim, *fault))
            }
            (Cause::Queued | Cause::NotTried | Cause::NoNode(_) | Cause::Claim { .. }, _) => {
                "@ <is|are> Pending: the scheduler has yet to try again.".into()
            }
            (Cause::Preempting { node }, _) => {
                format!(
                    "@ <waits|wait> for the Pods that <it|they> preempted to leave {}.",
                    name(node)
                )
            }
            (Cause::Assumed { node }, _) => format!(
                "@ <has|have> a place on {}, and <waits for its|wait for their> claims to be bound.",
                name(node)
            ),
            (Cause::SilentNode { node }, _) => {
                format!("@ <is|are> bound to {}, which is silent.", name(node))
            }
            (Cause::DeletedNode { node }, _) => {
                format!("@ <is|are> bound to {}, whose Node object is gone.", name(node))
            }
            (Cause::Disk(wait), Some(_)) => self.waits_for_disk(wait),
            (Cause::Disk(DiskWait { node, hold: DiskHold::Mounted, .. }), None) => {
                format!("@ <is|are> unwanted, but {} has not confirmed the unmount.", name(node))
            }
            (Cause::Disk(wait), None) => format!("@ <is|are> coming off {}.", name(&wait.node)),
            (Cause::PluginDown { node }, _) => {
                format!("@ can't mount a volume, as the driver's plugin on {} is down.", name(node))
            }
            (Cause::Starting, _) => "@ <is|are> about to start.".into(),
            (Cause::NotReady, _) => "@ <is|are> running, but not ready.".into(),
            (Cause::Stalled, _) => "@ <is|are> not ready, as in the snapshot.".into(),
            (Cause::Toleration { node }, _) => {
                let now = self.situation.moment.time;
                let left = (diagnosis.deadline.map_or(now, |it| it.at) - now).spoken();
                format!("@ <tolerates|tolerate> the taint on {} for {left} more.", name(node))
            }
            (Cause::Stopping, Some(pod)) if pod.owner.is_none() => {
                "@ <is|are> Terminating, and nothing replaces a bare Pod.".into()
            }
            (Cause::Stopping, _) => "@ <is|are> Terminating.".into(),
            (Cause::Unconfirmed { node }, _) => format!(
                "@ <is|are> Terminating, and the silent kubelet of {} can't confirm that <it|they> stopped.",
                name(node)
            ),
            (Cause::Finalizers(finalizers), _) => {
                let noun = if finalizers.len() == 1 { "finalizer" } else { "finalizers" };
                let listed = some(&Vec::from_iter(finalizers.iter().map(|it| text(it))));
                format!("@ <is|are> Terminating, and <is|are> kept by the {noun} {listed}.")
            }
            (Cause::MissedHeartbeats, _) => "@ <has|have> fallen silent.".into(),
            (Cause::Unbound(fault), _) => self.of_one(diagnosis, &fault.predicate(|it| code(&it))),
            (Cause::Protected(Protection::Users(pods)), _) => {
                let users = some(&Vec::from_iter(pods.iter().map(|pod| self.pod(diagnosis, *pod))));
                format!("@ <is|are> Terminating, and <is|are> still used by {users}.")
            }
            (Cause::Protected(Protection::Claim(claim)), _) => {
                format!(
                    "@ is Terminating, and is kept while it is attached or bound to {}.",
                    text(claim)
                )
            }
            (Cause::Protected(Protection::Content), _) => {
                "@ <is|are> Terminating, until everything in <it|them> has gone.".into()
            }
            (Cause::Workload(wait), _) => {
                let predicate =
                    wait.predicate(|pod| self.pod(diagnosis, pod), |words| text(&clip(words)));
                self.of_one(diagnosis, &predicate)
            }
            (Cause::Eviction { .. }, _) => {
                format!("[the drain](command) waits for {} to let @ go.", self.subject(diagnosis))
            }
            (Cause::Departures, _) => "@ <goes|go> on waiting.".into(),
        }
    }

    fn subject(&self, diagnosis: &Diagnosis) -> String {
        match &diagnosis.subject {
            Subject::Object(object) => self.names.object(*object).words,
            Subject::Pod(_) | Subject::Command(_) => self.who(diagnosis).words,
        }
    }

    /// Writes the subject into the template, so that the sentence is shared with no other.
    fn of_one(&self, diagnosis: &Diagnosis, predicate: &str) -> String {
        format!("{} {predicate}.", self.subject(diagnosis))
    }

    fn waits_for_disk(&self, wait: &DiskWait) -> String {
        let node = name(&wait.node);
        let rest = match &wait.hold {
            DiskHold::InUse(user) => {
                format!(", which {} still holds on {node}", self.names.pod(user))
            }
            DiskHold::Mounted => format!(", whose unmount {node} has not confirmed"),
            DiskHold::DetachDue | DiskHold::Detaching => format!(" to come off {node}"),
            DiskHold::AttachRefused(AttachFault::NoSlot) => {
                format!(", for which {node} has no slot")
            }
            DiskHold::AttachRefused(AttachFault::OtherZone) => {
                format!(", which is not in the real zone of {node}")
            }
            DiskHold::Attaching => format!(" to attach to {node}"),
        };
        format!("@ <waits|wait> for {}{rest}.", self.disk(wait.volume))
    }
}

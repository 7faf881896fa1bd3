//! Commands as kubectl v1.34 runs them, with its output (`k8s.io/kubectl/pkg/cmd/`), and accidents.

mod arguments;
mod delete;
mod drain;
mod edit;
mod error;
mod grammar;
mod inquiry;
mod parse;
mod refusals;
mod selection;
pub mod shell;
mod spec_edit;

use std::fmt;
use std::rc::Rc;

pub use drain::{DrainRefusal, EVICTION_RETRY};
pub use error::CommandError;
pub use grammar::{ACCIDENTS, KUBECTL, Takes, Usage, is_kubectl_verb};
pub use inquiry::{Inquiry, Resource, Style};
pub use parse::{DEFAULT_CLASS, Dialect, NodeSize};
use selection::Selection;
pub use spec_edit::SpecEdit;

use super::node::machine;
use super::{About, CommandKind, Condition, Invocation, What, World};
use crate::cluster::{AnyObject, Kind, Name, Node, Reference};
use crate::sim::api_server::Cascade;

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    /// As it is shown. That of a scenario file lacks what the model does not read.
    pub text: String,
    written: String,
    verb: Verb,
}

#[derive(Clone, Debug, PartialEq)]
enum Verb {
    Apply(Vec<Applied>),
    Edit(Selection, edit::Edit),
    Delete(Selection, delete::Options),
    Drain(Selection, drain::Options),
    /// kubectl refuses it by itself, for this reason.
    Refused(String),
    /// These two are not kubectl's, and print nothing.
    Accident(Accident),
    AddNode(Node, u32),
}

#[derive(Clone, Debug, PartialEq)]
struct Accident {
    machines: Vec<Name>,
    condition: Condition,
    /// It comes just after a heartbeat, so that its clocks don't depend on when it comes.
    follows_heartbeat: bool,
}

impl Accident {
    fn new(machines: Vec<Name>, condition: Condition) -> Self {
        Self { machines, condition, follows_heartbeat: true }
    }

    fn befall(&self, world: &mut World) {
        let now = world.now;
        for name in &self.machines {
            if self.follows_heartbeat
                && let Some(machine) = world.machine_mut(name)
                && machine.condition == Condition::Up
            {
                machine.last_heartbeat = now;
            }
            machine::set_condition(world, name, self.condition);
        }
    }
}

/// One object of `kubectl apply`.
#[derive(Clone, Debug, PartialEq)]
pub struct Applied {
    /// What to create, if there is none.
    pub object: AnyObject,
    /// What to do to it, if there is.
    pub patch: Patch,
}

/// Makes an edited copy of an object, or gives the API server's refusal. It is opaque here, since it
/// takes the API's types to read a patch, and the player's bundle has none of those.
#[derive(Clone)]
pub struct Patch(pub Rc<Patcher>);

type Patcher = dyn Fn(&AnyObject) -> Result<Patched, CommandError>;

pub struct Patched {
    pub object: AnyObject,
    /// The paths of the fields that the API lacks, which it drops with a warning.
    pub unknown_fields: Vec<String>,
    /// Whether it changed any field, even one that the model does not keep.
    pub changes_manifest: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PatchType {
    Strategic,
    Merge,
    Json,
}

impl fmt::Debug for Patch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Patch")
    }
}

impl PartialEq for Patch {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Command {
    fn new(text: &str, verb: Verb) -> Self {
        Self { text: text.trim().into(), written: text.trim().into(), verb }
    }

    pub fn apply(objects: Vec<Applied>) -> Self {
        Self::new("kubectl apply -f -", Verb::Apply(objects))
    }

    pub fn power_off(node: Name) -> Self {
        Self::new(
            &format!("power-off {}", shell::quoted(&node)),
            Verb::Accident(Accident::new(vec![node], Condition::PoweredOff)),
        )
    }

    /// Has an accident come wherever the time falls between two heartbeats.
    pub fn between_heartbeats(mut self) -> Self {
        if let Verb::Accident(accident) = &mut self.verb {
            accident.follows_heartbeat = false;
        }
        self
    }

    /// Deletes Pods of any namespaces, with no grace period.
    pub fn force_delete(pods: Vec<Reference>) -> Self {
        let options = delete::Options {
            force: true,
            grace_period: None,
            cascade: Cascade::Background,
            waits: false,
            timeout: None,
            ignores_missing: true,
        };
        Self::new("kubectl delete --force -f -", Verb::Delete(Selection::Named(pods), options))
    }

    /// One that only fails, for this reason.
    pub fn refused(text: &str, why: &str) -> Self {
        Self::new(text, Verb::Refused(why.into()))
    }

    /// The kinds that it patches, if it is `kubectl patch`.
    pub fn patched_kinds(&self) -> Vec<Kind> {
        match &self.verb {
            Verb::Edit(selection, edit::Edit::Patch(_)) => selection.kinds(),
            _ => Vec::new(),
        }
    }

    /// The machines that it befalls and the condition that it leaves them in, if it is an accident.
    pub fn accident(&self) -> Option<(&[Name], Condition)> {
        match &self.verb {
            Verb::Accident(accident) => Some((&accident.machines, accident.condition)),
            _ => None,
        }
    }

    pub fn victims(&self) -> &[Name] {
        self.accident().map_or(&[], |(names, _)| names)
    }

    /// The Node and its slots, if it is `add-node`.
    pub fn added_node(&self) -> Option<(&Node, u32)> {
        match &self.verb {
            Verb::AddNode(node, slots) => Some((node, *slots)),
            _ => None,
        }
    }
}

/// One command's output and exit status.
#[derive(Clone, Copy)]
struct Terminal {
    /// In the trace's commands.
    index: usize,
    /// The change that started it.
    cause: Option<usize>,
    failed: bool,
}

impl Terminal {
    fn print(self, world: &mut World, line: impl Into<String>) {
        let at = world.moment();
        world.trace.commands[self.index].output.push((at, line.into()));
        world.acted = true;
    }

    /// The command goes on to its other objects, and fails in the end.
    fn fail(&mut self, world: &mut World, error: impl Into<CommandError>) {
        let error = error.into();
        for line in error.to_string().lines() {
            self.print(world, line);
        }
        self.record_failure(world, error);
    }

    fn record_failure(&mut self, world: &mut World, error: CommandError) {
        world.trace.commands[self.index].errors.push(error);
        self.failed = true;
    }

    /// kubectl ends well when a selector picks out nothing, though that is seldom what was meant.
    fn matched_nothing(self, world: &mut World) {
        world.trace.commands[self.index].matched_nothing = true;
    }

    fn exit(self, world: &mut World) {
        world.trace.commands[self.index].ended = Some((world.moment(), self.failed.into()));
        world.record(What::CommandEnded, About::command(self.index), self.cause);
    }
}

/// Several errors as one (`k8s.io/apimachinery/pkg/util/errors`).
fn aggregate(errors: &[String]) -> String {
    if let [only] = errors { only.clone() } else { format!("[{}]", errors.join(", ")) }
}

/// A command that goes on beside later ones.
pub(super) struct Waiting(Terminal, Task);

enum Task {
    Drain(drain::Drain),
    Delete(delete::Deletion),
}

pub(super) fn start(world: &mut World, command: &Command) {
    match &command.verb {
        Verb::AddNode(node, slots) => return machine::join(world, node.clone(), *slots),
        Verb::Accident(accident) => return accident.befall(world),
        _ => {}
    }
    let index = world.trace.commands.len();
    world.trace.commands.push(Invocation {
        text: command.text.clone(),
        written: command.written.clone(),
        kind: match command.verb {
            Verb::Delete(..) => CommandKind::Delete,
            Verb::Drain(..) => CommandKind::Drain,
            _ => CommandKind::Immediate,
        },
        started: world.moment(),
        ..Invocation::default()
    });
    let cause = world.record(What::CommandStarted, About::command(index), None);
    let mut terminal = Terminal { index, cause, failed: false };
    let mut task = None;
    match &command.verb {
        Verb::Apply(objects) => objects.iter().for_each(|it| edit::apply(world, &mut terminal, it)),
        Verb::Edit(selection, edit) => edit::run(world, &mut terminal, selection, edit),
        Verb::Delete(selection, options) => {
            task = delete::start(world, &mut terminal, selection, options).map(Task::Delete);
        }
        Verb::Drain(selection, options) => {
            task = drain::start(world, &mut terminal, selection, options).map(Task::Drain);
        }
        Verb::Refused(why) => terminal.fail(world, CommandError::client(why)),
        Verb::Accident(..) | Verb::AddNode(..) => {}
    }
    match task {
        Some(task) => world.commands.push(Waiting(terminal, task)),
        None => terminal.exit(world),
    }
}

pub(super) fn sync(world: &mut World) {
    let mut commands = std::mem::take(&mut world.commands);
    commands.retain_mut(|Waiting(terminal, task)| {
        let is_done = match task {
            Task::Drain(drain) => drain.advance(world, terminal),
            Task::Delete(deletion) => deletion.advance(world, terminal),
        };
        if is_done {
            terminal.exit(world);
        }
        !is_done
    });
    world.commands = commands;
}

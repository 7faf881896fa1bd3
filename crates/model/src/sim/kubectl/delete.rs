//! `kubectl delete` (`cmd/delete/delete.go`).

use super::selection::{BUILT_IN_NAMESPACES, Selection};
use super::{CommandError, Terminal};
use crate::cluster::{Kind, Reference, Time};
use crate::sim::api_server::Cascade;
use crate::sim::api_server::admission::is_system_priority_class;
use crate::sim::{About, ApiError, Denial, Key, Wait, What, World};

const FORCE_WARNING: &str = "Warning: Immediate deletion does not wait for confirmation that the \
    running resource has been terminated. The resource may continue to run on the cluster indefinitely.";

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Options {
    /// With no grace period.
    pub force: bool,
    /// In place of the Pod's own.
    pub grace_period: Option<Time>,
    pub cascade: Cascade,
    pub waits: bool,
    pub timeout: Option<Time>,
    pub ignores_missing: bool,
}

/// The wait for the objects to go.
pub(super) struct Deletion {
    objects: Vec<Reference>,
    deadline: Option<Time>,
}

pub(super) fn start(
    world: &mut World,
    terminal: &mut Terminal,
    selection: &Selection,
    options: &Options,
) -> Option<Deletion> {
    if options.force {
        terminal.print(world, FORCE_WARNING);
    }
    let mut found = selection.resolve(&world.cluster);
    // Every cluster has the protected objects, whether or not the model was told of them.
    if let Selection::Named(named) = selection {
        for (result, reference) in found.iter_mut().zip(named) {
            if protection_of(*reference).is_some() {
                *result = Ok(*reference);
            }
        }
    }
    if found.is_empty() {
        terminal.print(world, "No resources found");
    }
    if found.iter().all(Result::is_err) && (found.is_empty() || options.ignores_missing) {
        terminal.matched_nothing(world);
    }
    let mut objects = Vec::new();
    let mut errors = Vec::new();
    for reference in found {
        match reference {
            Ok(reference) => match protection_of(reference) {
                Some(error) => errors.push(error),
                None => {
                    delete_one(world, *terminal, reference, options);
                    objects.push(reference);
                }
            },
            Err(_) if options.ignores_missing => {}
            Err(error) => errors.push(error),
        }
    }
    for error in errors {
        terminal.fail(world, error);
    }
    let deadline = options.timeout.map(|timeout| world.now + timeout);
    (options.waits && !terminal.failed).then_some(Deletion { objects, deadline })
}

/// The API server's refusal to delete an object that a cluster can't do without.
fn protection_of(object: Reference) -> Option<ApiError> {
    let denial = match object.kind {
        Kind::Namespace if BUILT_IN_NAMESPACES.contains(&&*object.name) => Denial::BuiltInNamespace,
        Kind::PriorityClass if is_system_priority_class(&object.name) => {
            Denial::SystemPriorityClass
        }
        _ => return None,
    };
    Some(ApiError::forbidden(object, denial))
}

fn delete_one(world: &mut World, terminal: Terminal, reference: Reference, options: &Options) {
    let Reference { kind, namespace, name } = reference;
    match world.cluster.pods.get_in(&namespace, &name).cloned() {
        Some(pod) if kind == Kind::Pod && options.force => world.remove_pod(&pod, terminal.cause),
        Some(pod) if kind == Kind::Pod && options.cascade != Cascade::Orphan => {
            world.delete_pod_within(&pod, options.grace_period, terminal.cause);
        }
        _ => world.delete(reference, options.cascade, terminal.cause),
    }
    let (resource, force) =
        (kind.with_group(&kind.singular()), if options.force { "force " } else { "" });
    let place =
        if namespace.is_empty() { String::new() } else { format!(" from {namespace} namespace") };
    terminal.print(world, format!("{resource} \"{name}\" {force}deleted{place}"));
}

impl Deletion {
    /// True when it has ended.
    pub fn advance(&mut self, world: &mut World, terminal: &mut Terminal) -> bool {
        // Another object may have taken the name since, so the record counts as well as the store.
        self.objects.retain(|object| {
            let removal = if object.kind == Kind::Pod { What::PodGone } else { What::Gone };
            world.latest(&[removal], Key::Object(*object)) < terminal.cause
                && world.cluster.find(*object).is_some()
        });
        let Some(Reference { kind, name, .. }) = self.objects.first() else { return true };
        let about = About::command(terminal.index);
        let is_late = self.deadline.is_some_and(|at| world.wait_until(Wait::Timeout, &about, at));
        if is_late {
            terminal.fail(
                world,
                CommandError::client(format!(
                    "timed out waiting for the condition on {}/{name}",
                    kind.plural()
                )),
            );
        }
        is_late
    }
}

//! The commands that change objects and end at once.

use std::rc::Rc;

use super::selection::Selection;
use super::spec_edit::{SpecEdit, edit_spec};
use super::{Applied, CommandError, Patch, Patched, Terminal, aggregate};
use crate::cluster::{AnyObject, Effect, Kind, Labels, Name, Node, Taint, Time, Workload};
use crate::sim::World;
use crate::sim::api_server::admission;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Edit {
    /// False is `uncordon`.
    Cordon(bool),
    Taint {
        add: Vec<Taint>,
        remove: Vec<(Name, Option<Effect>)>,
        overwrite: bool,
    },
    /// A key with no value is removed.
    Label {
        changes: Vec<(Name, Option<Name>)>,
        overwrite: bool,
    },
    Scale {
        replicas: u32,
        expected: Option<u32>,
    },
    /// By container, where `*` is every one.
    SetImage(Vec<(Name, Name)>),
    /// The annotation that makes a StorageClass the default.
    DefaultClass(bool),
    Restart,
    /// To a revision, or else to the one before.
    Undo(Option<u32>),
    Patch(Patch),
    Spec(Vec<SpecEdit>),
}

/// The words after the object's name, if any are printed.
type Outcome = Result<Option<String>, CommandError>;

fn done(words: &str) -> Outcome {
    Ok(Some(words.into()))
}

pub(super) fn run(world: &mut World, terminal: &mut Terminal, selection: &Selection, edit: &Edit) {
    let found = selection.resolve(&world.cluster);
    if found.is_empty() {
        terminal.matched_nothing(world);
    }
    match (edit, selection) {
        // kubectl finds all of its Nodes before it touches any.
        (Edit::Cordon(_), _) if found.iter().any(Result::is_err) => {
            for error in found.into_iter().filter_map(Result::err) {
                terminal.fail(world, error);
            }
            return;
        }
        (Edit::Scale { .. }, _) if found.iter().all(Result::is_err) => {
            let missing = found.iter().filter_map(|it| it.as_ref().err());
            let missing: Vec<_> = missing.map(ToString::to_string).collect();
            let why =
                if missing.is_empty() { "".into() } else { format!(" {}", aggregate(&missing)) };
            return terminal
                .fail(world, CommandError::client(format!("no objects passed to scale{why}")));
        }
        (Edit::Restart, Selection::Matching { namespace: Some(name), .. }) if found.is_empty() => {
            terminal.print(world, format!("No resources found in {name} namespace."));
        }
        _ => {}
    }
    for reference in found {
        match reference.map(|reference| world.cluster.find(reference)) {
            Ok(Some(object)) => edit_one(world, terminal, object, edit),
            Ok(None) => {}
            Err(error) => terminal.fail(world, error),
        }
    }
}

/// A label or a container that is not there is reported, and the rest of the change is made.
fn edit_one(world: &mut World, terminal: &mut Terminal, mut object: AnyObject, edit: &Edit) {
    let (reference, mut unknown) = (object.reference(), Vec::<&(Name, Name)>::new());
    match (edit, &object) {
        (Edit::Label { changes, .. }, _) => {
            let removed = changes.iter().filter(|(_, value)| value.is_none());
            for (key, _) in removed.filter(|(key, _)| object.labels.get(key).is_none()) {
                terminal.print(world, format!("label \"{key}\" not found."));
            }
        }
        (Edit::SetImage(images), AnyObject::Workload(workload)) => {
            let own = &workload.template.spec.container_names;
            unknown.extend(images.iter().filter(|(name, _)| **name != *"*" && !own.contains(name)));
        }
        _ => {}
    }
    let outcome = match edit {
        Edit::Patch(patch) => match send_patch(world, *terminal, &object, patch) {
            Ok(true) => done("patched"),
            Ok(false) => done("patched (no change)"),
            Err(error) => Err(error),
        },
        _ => {
            let outcome = edit.apply(&mut object, world.now);
            if outcome.is_ok() {
                world.update(object);
            }
            outcome
        }
    };
    match outcome {
        Ok(words) => {
            if let Some(words) = words {
                terminal.print(world, format!("{reference} {words}"));
            }
        }
        Err(error) => terminal.fail(world, error),
    }
    for (name, _) in unknown {
        terminal.fail(
            world,
            CommandError::client(format!("unable to find container named \"{name}\"")),
        );
    }
}

/// Whether it changed anything.
fn send_patch(
    world: &mut World,
    terminal: Terminal,
    live: &AnyObject,
    patch: &Patch,
) -> Result<bool, CommandError> {
    let Patched { object, unknown_fields, changes_manifest } = (patch.0)(live)?;
    for field in &unknown_fields {
        terminal.print(world, format!("Warning: unknown field \"{field}\""));
    }
    world.trace.commands[terminal.index].unknown_fields.extend(unknown_fields);
    admission::admit_update(&world.cluster, live, &object)?;
    Ok(world.update(object) || changes_manifest)
}

pub(super) fn apply(
    world: &mut World,
    terminal: &mut Terminal,
    Applied { object, patch }: &Applied,
) {
    let reference = object.reference();
    let outcome = match world.cluster.find(reference) {
        Some(live) => send_patch(world, *terminal, &live, patch)
            .map(|is_changed| if is_changed { "configured" } else { "unchanged" }),
        None => world.create(object.clone()).map(|()| "created").map_err(CommandError::Create),
    };
    match outcome {
        Ok(word) => terminal.print(world, format!("{reference} {word}")),
        Err(error) => terminal.fail(world, error),
    }
}

impl Edit {
    fn apply(&self, object: &mut AnyObject, now: Time) -> Outcome {
        match (self, object) {
            (Self::Label { changes, overwrite }, object) => {
                label(&mut object.labels, changes, *overwrite)
            }
            (Self::Spec(edits), object) => edit_spec(object, edits).and(done("edited")),
            (Self::Cordon(wanted), AnyObject::Node(node)) => {
                let already = if node.unschedulable == *wanted { "already " } else { "" };
                node.unschedulable = *wanted;
                done(&format!("{already}{}", if *wanted { "cordoned" } else { "uncordoned" }))
            }
            (Self::Taint { add, remove, overwrite }, AnyObject::Node(node)) => {
                taint(node, add, remove, *overwrite, now)
            }
            (Self::Scale { replicas, expected }, AnyObject::Workload(workload)) => {
                let was = std::mem::replace(&mut workload.replicas, *replicas);
                match expected.filter(|expected| *expected != was) {
                    Some(expected) => Err(CommandError::client(format!(
                        "Expected replicas to be {expected}, was {was}"
                    ))),
                    None => done("scaled"),
                }
            }
            (Self::DefaultClass(wanted), AnyObject::StorageClass(class)) => {
                class.is_default = *wanted;
                done("annotated")
            }
            (Self::SetImage(images), AnyObject::Workload(workload)) => set_image(workload, images),
            (Self::Restart, AnyObject::Workload(workload)) if workload.paused => {
                Err(CommandError::client(format!(
                    "deployments.apps \"{}\" can't restart paused deployment (run rollout resume first)",
                    workload.name
                )))
            }
            (Self::Restart, AnyObject::Workload(workload)) => {
                restart(workload, now);
                done("restarted")
            }
            (Self::Undo(revision), AnyObject::Workload(workload)) => undo(workload, *revision),
            // The parser lets no other kind through.
            _ => Ok(None),
        }
    }
}

fn label(labels: &mut Labels, changes: &[(Name, Option<Name>)], overwrite: bool) -> Outcome {
    let old = labels.clone();
    for (key, value) in changes {
        match (old.get(key), value) {
            (Some(was), Some(value)) if was == &**value => {}
            (Some(was), Some(_)) if !overwrite => {
                return Err(CommandError::client(format!(
                    "'{key}' already has a value ({was}), and --overwrite is false"
                )));
            }
            (_, Some(value)) => labels.set(key, value),
            (_, None) => labels.remove(key),
        }
    }
    // kubectl tells which it was by the length of the object's JSON.
    let length = |labels: &Labels| -> usize {
        labels.0.iter().map(|(key, value)| key.len() + value.len() + r#""":"","#.len()).sum()
    };
    done(match !overwrite && length(labels) < length(&old) {
        _ if *labels == old => "not labeled",
        true => "unlabeled",
        false => "labeled",
    })
}

/// `ReorganizeTaints` in `taint/utils.go`.
fn taint(
    node: &mut Node,
    add: &[Taint],
    remove: &[(Name, Option<Effect>)],
    overwrite: bool,
    now: Time,
) -> Outcome {
    let clashes =
        |old: &Taint| add.iter().any(|new| (new.key, new.effect) == (old.key, old.effect));
    if let Some(old) = node.taints.iter().find(|old| clashes(old)).filter(|_| !overwrite) {
        return Err(CommandError::client(format!(
            "node {} already has {} taint(s) with same effect(s) and --overwrite is false",
            node.name, old.key
        )));
    }
    node.taints.retain(|old| !clashes(old));
    node.taints.splice(0..0, add.iter().map(|new| Taint { added_at: Some(now), ..new.clone() }));
    for (key, effect) in remove {
        let count = node.taints.len();
        node.taints.retain(|old| old.key != *key || effect.is_some_and(|it| it != old.effect));
        if node.taints.len() == count {
            let effect = effect.map(|effect| format!(":{effect:?}")).unwrap_or_default();
            return Err(CommandError::client(format!("taint \"{key}{effect}\" not found")));
        }
    }
    done(match (add.is_empty(), remove.is_empty()) {
        (false, true) if !overwrite => "tainted",
        (true, false) if !overwrite => "untainted",
        _ => "modified",
    })
}

fn set_image(workload: &mut Workload, images: &[(Name, Name)]) -> Outcome {
    let names = workload.template.spec.container_names.clone();
    let template = workload.template.edited(|spec| {
        for (own, image) in names.iter().zip(&mut spec.images) {
            let wanted = images.iter().rfind(|(name, _)| name == own || **name == *"*");
            *image = wanted.map_or(*image, |(_, image)| *image);
        }
    });
    let is_changed = template.hash != workload.template.hash;
    workload.template = Rc::new(template);
    Ok(is_changed.then(|| "image updated".into()))
}

/// Two restarts can share an instant of a run, as no two can in a real cluster. Each is still new.
fn restart(workload: &mut Workload, now: Time) {
    let earlier = workload.status.history.iter().map(|(_, it)| it).chain([&workload.template]);
    let earlier: Vec<_> = earlier.filter_map(|template| template.spec.restarted_at).collect();
    let mut at = now.to_string();
    while earlier.contains(&at.as_str().into()) {
        at.push('+');
    }
    let template = workload.template.edited(|spec| spec.restarted_at = Some(at.into()));
    workload.template = Rc::new(template);
}

/// `polymorphichelpers/rollback.go`.
fn undo(workload: &mut Workload, revision: Option<u32>) -> Outcome {
    let history = &workload.status.history;
    let (number, template) = match revision {
        Some(wanted) => (history.iter().find(|(number, _)| *number == wanted)).ok_or(
            CommandError::client(format!("unable to find specified revision {wanted} in history")),
        )?,
        None => history.iter().nth_back(1).ok_or_else(|| match workload.kind {
            Kind::Deployment => CommandError::client(format!(
                "no rollout history found for deployment \"{}\"",
                workload.name
            )),
            _ => CommandError::client("no last revision to roll back to"),
        })?,
    };
    if workload.paused {
        return Err(CommandError::client(
            "you cannot rollback a paused deployment; resume it first with \
                    'kubectl rollout resume' and try again",
        ));
    }
    if template.hash == workload.template.hash {
        return done(&format!(
            "skipped rollback (current template already matches revision {number})"
        ));
    }
    workload.template = template.clone();
    done("rolled back")
}

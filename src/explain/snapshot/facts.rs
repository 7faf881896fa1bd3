//! What a snapshot says that the scheduler has no use for: times, statuses and Events.

use std::collections::HashMap;

use k8s_openapi::api::{core::v1 as core, storage::v1 as storage};

use super::field::Field;
use super::*;
use crate::explain::time::Instant;

#[derive(Default)]
pub struct Facts {
    pub nodes: HashMap<Name, NodeFacts>,
    /// By namespace and name.
    pub pods: HashMap<(Name, Name), Box<PodFacts>>,
    /// By volume and Node.
    pub attachments: HashMap<(Name, Name), AttachmentFacts>,
    /// Those that can explain a wait, by their Pod's namespace and name, the oldest first.
    pub events: HashMap<(Name, Name), Vec<Event>>,
    pub has_events: bool,
    /// The snapshot was taken no earlier than this.
    pub newest: Option<Instant>,
    /// Whether a List lacks the `kind` that kubectl prints after its items.
    pub cut_off: bool,
}

pub struct NodeFacts {
    pub kubelet: Option<Name>,
    /// Whether it has a Ready condition that is not True. A hand-written Node has none.
    pub lost: bool,
    pub ready_changed: Option<Instant>,
    pub heartbeat: Option<Instant>,
    /// In the order of the Node's taints.
    pub tainted: Vec<Option<Instant>>,
    pub volumes_in_use: Vec<Name>,
    pub volumes_attached: Vec<Name>,
}

pub struct PodFacts {
    pub uid: Option<Name>,
    pub created: Option<Instant>,
    pub deleted: Option<Instant>,
    /// Its deletion timestamp, which is the end of the grace period.
    pub grace_ends: Option<Instant>,
    pub finalizers: Vec<Name>,
    pub owner_kind: Option<Name>,
    /// Whether its status says Pending. A manifest says nothing.
    pub pending: bool,
    /// The reason and message of a container that waits, or of the Pod's failure.
    pub trouble: Option<(Name, Name)>,
    /// The message of a PodScheduled condition that is False.
    pub refusal: Option<Name>,
    pub nominated: Option<Name>,
    pub cpu_limit: i64,
    pub memory_limit: i64,
}

pub struct AttachmentFacts {
    pub name: Name,
    pub created: Option<Instant>,
    pub deleted: Option<Instant>,
    pub error: Option<Name>,
}

pub struct Event {
    pub uid: Option<Name>,
    pub warning: bool,
    pub reason: Name,
    pub message: Name,
    pub at: Option<Instant>,
}

impl PodFacts {
    /// DaemonSet and static Pods belong to their Node, and are not made again elsewhere.
    pub fn is_tied_to_node(&self) -> bool {
        matches!(self.owner_kind.as_deref(), Some("DaemonSet" | "Node"))
    }
}

pub fn node(node: &core::Node) -> NodeFacts {
    let no_status = Default::default();
    let status = node.status.as_ref().unwrap_or(&no_status);
    let ready = each(&status.conditions).find(|condition| condition.type_ == "Ready");
    let taints = node.spec.iter().flat_map(|spec| each(&spec.taints));
    NodeFacts {
        kubelet: status.node_info.as_ref().map(|info| info.kubelet_version.as_str().into()),
        lost: ready.is_some_and(|ready| !is_true(&ready.status)),
        ready_changed: ready.and_then(|ready| Instant::of(&ready.last_transition_time)),
        heartbeat: ready.and_then(|ready| Instant::of(&ready.last_heartbeat_time)),
        tainted: taints.map(|taint| Instant::of(&taint.time_added)).collect(),
        volumes_in_use: names(&status.volumes_in_use),
        volumes_attached: each(&status.volumes_attached).map(|v| v.name.as_str().into()).collect(),
    }
}

pub fn pod(
    metadata: &ObjectMeta,
    spec: &core::PodSpec,
    status: &core::PodStatus,
) -> Result<PodFacts, String> {
    let containers = each(&status.init_container_statuses).chain(each(&status.container_statuses));
    let waiting = containers.filter_map(|container| container.state.as_ref()?.waiting.as_ref());
    let mut troubles = (waiting.map(|state| (&state.reason, &state.message)))
        .chain([(&status.reason, &status.message)])
        .filter_map(|(reason, message)| {
            Some((present(reason)?, present(message).unwrap_or_default()))
        });
    let refusal =
        each(&status.conditions).find(|c| c.type_ == "PodScheduled" && !is_true(&c.status));
    let controller = each(&metadata.owner_references).find(|owner| owner.controller == Some(true));
    let grace_ends = Instant::of(&metadata.deletion_timestamp);
    let grace = metadata.deletion_grace_period_seconds.unwrap_or(0);
    let limits = requests::limits(spec)?;
    Ok(PodFacts {
        uid: present(&metadata.uid),
        created: Instant::of(&metadata.creation_timestamp),
        deleted: grace_ends.map(|end| end.plus(grace.saturating_neg())),
        grace_ends,
        finalizers: names(&metadata.finalizers),
        owner_kind: controller.map(|owner| owner.kind.as_str().into()),
        pending: is(&status.phase, "Pending"),
        trouble: troubles
            .find(|(why, _)| !matches!(&**why, "ContainerCreating" | "PodInitializing")),
        refusal: refusal.and_then(|condition| present(&condition.message)),
        nominated: present(&status.nominated_node_name),
        cpu_limit: limits.get(CPU),
        memory_limit: limits.get(MEMORY),
    })
}

pub fn attachment(attachment: &storage::VolumeAttachment) -> AttachmentFacts {
    let (metadata, status) = (&attachment.metadata, attachment.status.as_ref());
    let error = status.and_then(|s| s.detach_error.as_ref().or(s.attach_error.as_ref()));
    AttachmentFacts {
        name: name(metadata),
        created: Instant::of(&metadata.creation_timestamp),
        deleted: Instant::of(&metadata.deletion_timestamp),
        error: error.and_then(|error| present(&error.message)),
    }
}

/// Untyped, since two API groups serve Events, with different names for the same fields.
pub fn event(event: &Field) -> Item {
    let first = |paths: &[&[&str]]| paths.iter().find_map(|path| event.get(path));
    let object = |key| first(&[&["involvedObject", key], &["regarding", key]]).map(Name::from);
    let at = first(&[
        &["series", "lastObservedTime"],
        &["lastTimestamp"],
        &["deprecatedLastTimestamp"],
        &["eventTime"],
    ]);
    let at = at.and_then(|time| Instant::parse(time).ok());
    let warning = event.get(&["type"]) == Some("Warning");
    let reason = event.get(&["reason"]).unwrap_or_default();
    let telling = warning || matches!(reason, "TaintManagerEviction" | "Killing");
    let kept = (telling && object("kind").as_deref() == Some("Pod")).then(|| {
        let pod = (object("namespace").unwrap_or_default(), object("name").unwrap_or_default());
        let message = first(&[&["message"], &["note"]]).unwrap_or_default().into();
        (pod, Event { uid: object("uid"), warning, reason: reason.into(), message, at })
    });
    Item::Event { at, kept }
}

//! What a Pod's own state says, whether it was pasted as a description or as YAML.

use import::snapshot::status::{relapse, troubles};
use k8s_openapi::api::core::v1 as core;
use model::cluster::Name;

use super::message::Message;
use super::paste::{Origin, Paste};
use super::reason::Reason;
use crate::command::Names;
use crate::kinds::{Kind, Stage};

#[derive(Default)]
pub struct PodState {
    pub status: core::PodStatus,
    /// The inner `None` is for a Pod that is shown to have no Node.
    pub node: Option<Option<Name>>,
    /// The line which says that it is being deleted.
    pub terminating: Option<String>,
    pub finalizers: Vec<String>,
    pub owner_kind: Option<String>,
    pub claims: Vec<Name>,
    /// Whether the text goes on to where its conditions would be.
    pub shows_conditions: bool,
}

impl PodState {
    fn condition(&self, name: &str) -> Option<&core::PodCondition> {
        self.status.conditions.iter().flatten().find(|condition| condition.type_ == name)
    }

    fn holds(&self, name: &str) -> Option<bool> {
        self.condition(name).map(|condition| condition.status.eq_ignore_ascii_case("True"))
    }

    fn containers(&self) -> impl Iterator<Item = &core::ContainerStatus> {
        let lists = [&self.status.init_container_statuses, &self.status.container_statuses];
        lists.into_iter().flatten().flatten()
    }

    pub fn read(&self, paste: &mut Paste, subject: usize) {
        let claim = self.claims.first().filter(|_| self.claims.len() == 1).copied();
        let mut containers = self.status.container_statuses.iter().flatten();
        let only = containers.next().filter(|_| containers.next().is_none());
        let container = only.and_then(|only| super::mentions::name(&only.name));
        paste.name(
            subject,
            Names { node: self.node.flatten(), claim, container, ..Names::default() },
        );
        let reached = self.tell(paste, subject);
        let own = &mut paste.subjects[subject];
        own.reached = reached;
        own.relapses = relapse(&self.status).is_some();
        own.knows_its_node = self.holds("Ready") == Some(true);
        own.about.pinned |= self.owner_kind.as_deref() == Some("DaemonSet");
        own.about.stateful = self.owner_kind.as_deref() == Some("StatefulSet");
    }

    /// Adds its reasons, and returns how far it has got.
    fn tell(&self, paste: &mut Paste, subject: usize) -> Option<Stage> {
        if let Some(line) = &self.terminating {
            let runs =
                |it: &core::ContainerStatus| it.state.as_ref().is_some_and(|s| s.running.is_some());
            if !self.finalizers.is_empty() && !self.containers().any(runs) {
                let text = format!("{line}, finalizers: {}", self.finalizers.join(", "));
                paste.state(subject, "pod/Finalizers", &text);
            }
            self.unreported(paste, subject);
            paste.state(subject, "pod/Terminating", line);
            return Some(Stage::Stop);
        }
        let has_ended = matches!(self.status.phase.as_deref(), Some("Failed" | "Succeeded"));
        if !has_ended && (self.node == Some(None) || self.holds("PodScheduled") == Some(false)) {
            self.unscheduled(paste, subject);
            return None;
        }
        let troubles = troubles(&self.status);
        for trouble in &troubles {
            let gap = if trouble.message.is_empty() { "" } else { ": " };
            let text = format!("{}{gap}{}", trouble.summary, trouble.message);
            let entry =
                paste.add(subject, Origin::Status, Reason::new(Kind::of_trouble(trouble), &text));
            entry.reason.about.names.container = trouble.container;
        }
        let first = troubles.iter().min_by_key(|trouble| Kind::of_trouble(trouble).stage);
        paste.name(
            subject,
            Names { container: first.and_then(|it| it.container), ..Names::default() },
        );
        if let Some(first) = first {
            return Some(if has_ended {
                Stage::Drain
            } else {
                Kind::of_trouble(first).stage.clamp(Stage::Attach, Stage::Run)
            });
        }
        self.recovered(paste, subject);
        let is_waiting =
            |it: &core::ContainerStatus| it.state.as_ref().is_some_and(|s| s.waiting.is_some());
        let has_node = self.node.is_some() || self.holds("PodScheduled") == Some(true);
        if self.containers().any(is_waiting)
            || has_node && self.status.phase.as_deref() == Some("Pending")
        {
            paste.state(subject, "pod/Creating", "Status: Pending, and no container has started");
            let has_sandbox = self.holds("PodReadyToStartContainers") == Some(true);
            return Some(if has_sandbox { Stage::Image } else { Stage::Attach });
        }
        self.unreported(paste, subject);
        let all_ready = self.containers().next().is_some();
        (has_ended || all_ready || self.holds("Ready") == Some(true))
            .then_some(Stage::Drain)
            .or(has_node.then_some(Stage::Attach))
    }

    fn unscheduled(&self, paste: &mut Paste, subject: usize) {
        let condition = self.condition("PodScheduled");
        if let Some(condition) = condition
            && let Some(text) = &condition.message
        {
            let reason = Some(condition.reason.as_deref().unwrap_or("Unschedulable"));
            return Message { subject, origin: Origin::Status, reason, text, warns: true }
                .read(paste);
        }
        match condition {
            Some(_) => paste.state(subject, "pod/Unscheduled", "PodScheduled: False"),
            None if self.shows_conditions => paste.state(subject, "pod/Unclaimed", "Node: <none>"),
            None => paste.state(subject, "pod/Unscheduled", "Node: <none>"),
        };
    }

    /// The node lifecycle controller turns Ready to False, and leaves the rest as the kubelet had it.
    fn unreported(&self, paste: &mut Paste, subject: usize) {
        if (self.holds("Ready"), self.holds("ContainersReady")) == (Some(false), Some(true)) {
            paste.state(subject, "pod/Unreported", "Ready: False, ContainersReady: True");
        }
    }

    /// A container that runs again may be killed again.
    fn recovered(&self, paste: &mut Paste, subject: usize) {
        for container in self.containers() {
            let last = container.last_state.as_ref().and_then(|last| last.terminated.as_ref());
            if last.is_some_and(|last| last.reason.as_deref() == Some("OOMKilled")) {
                let text = format!("container {}, Running after OOMKilled", container.name);
                let reason = Reason::new(Kind::general("OOMKilled"), &text);
                paste.add(subject, Origin::Status, reason).weak = false;
            }
        }
    }
}

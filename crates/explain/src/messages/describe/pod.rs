//! `kubectl describe pod`, turned back into the status that it was printed from.

use std::mem;

use k8s_openapi::api::core::v1::{ContainerState, ContainerStatus, PodCondition, PodStatus};

use super::Description;
use crate::messages::mentions::name;
use crate::messages::object::WorkloadKind;
use crate::messages::paste::Paste;
use crate::messages::pod_state::{Placement, PodState};

const CONDITIONS: [&str; 5] =
    ["PodScheduled", "PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady"];

pub fn read(description: &Description, paste: &mut Paste, subject: usize) {
    let phase = description.get("Status").unwrap_or_default();
    let mut containers = Containers::default();
    for (key, value) in description.fields() {
        containers.read_field(key, value);
    }
    let status = PodStatus {
        phase: Some(phase.into()),
        reason: field_of_pod(description, "Reason"),
        message: field_of_pod(description, "Message"),
        conditions: Some(description.rows().filter_map(|row| condition(&row)).collect()),
        init_container_statuses: Some(containers.init),
        container_statuses: Some(containers.app),
        ..PodStatus::default()
    };
    let is_terminating = phase.starts_with("Terminating");
    let claims = description.fields().filter(|(key, _)| *key == "ClaimName");
    let state = PodState {
        status,
        placement: placement(description),
        deletion: if is_terminating { Some(format!("Status: {phase}")) } else { None },
        finalizers: Vec::new(),
        owner: before_slash(description, "Controlled By").and_then(WorkloadKind::named),
        claims: claims.filter_map(|(_, claim)| name(claim)).collect(),
        shows_conditions: description.is_followed_by_events || description.has_key(&["Volumes"]),
    };
    state.read(paste, subject);
}

/// Containers have fields with the same keys, so this looks only above them.
fn field_of_pod(description: &Description, wanted: &str) -> Option<String> {
    for (key, value) in description.fields() {
        if key.ends_with("Containers") || key.ends_with("State") {
            break;
        }
        if key == wanted {
            return Some(value.into());
        }
    }
    None
}

/// Reads the first part of a value such as `node-1/10.0.0.1` or `Job/report`.
fn before_slash<'a>(description: &'a Description, key: &str) -> Option<&'a str> {
    description.get(key)?.split('/').next()
}

fn placement(description: &Description) -> Placement {
    match before_slash(description, "Node") {
        Some("<none>" | "") => Placement::NoNode,
        node => node.and_then(name).map_or(Placement::NotShown, Placement::On),
    }
}

fn condition(row: &[&str]) -> Option<PodCondition> {
    match *row {
        [kind, status] if CONDITIONS.contains(&kind) => Some(PodCondition {
            type_: kind.into(),
            status: status.into(),
            ..PodCondition::default()
        }),
        _ => None,
    }
}

/// This says which of a container's states the fields that are being read belong to.
#[derive(Clone, Copy, Default, PartialEq)]
enum Within {
    #[default]
    NoState,
    State,
    LastState,
}

/// This gathers the containers' statuses field by field. One that shows no state is left out.
#[derive(Default)]
struct Containers<'a> {
    init: Vec<ContainerStatus>,
    app: Vec<ContainerStatus>,
    is_among_init: bool,
    /// This is the previous key, if it had no value and could be a container's name.
    heading: Option<&'a str>,
    /// The container whose state comes next has this name.
    next_name: &'a str,
    within: Within,
}

impl<'a> Containers<'a> {
    fn list(&mut self) -> &mut Vec<ContainerStatus> {
        if self.is_among_init { &mut self.init } else { &mut self.app }
    }

    fn read_field(&mut self, key: &'a str, value: &str) {
        match (key, state_named(value)) {
            ("Init Containers", _) => self.is_among_init = true,
            ("Containers", _) => self.is_among_init = false,
            ("Container ID" | "Image", _) => {
                self.next_name = self.heading.unwrap_or(self.next_name);
            }
            ("State", Some(state)) => {
                let name = mem::take(&mut self.next_name);
                self.add(name, state);
            }
            ("Last State", Some(state)) => self.add_last_state(state),
            _ => self.read_detail(key, value),
        }
        let is_heading = value.is_empty() && name(key).is_some();
        self.heading = if is_heading { Some(key) } else { None };
    }

    fn add(&mut self, name: &str, state: ContainerState) {
        let container =
            ContainerStatus { name: name.into(), state: Some(state), ..ContainerStatus::default() };
        self.list().push(container);
        self.within = Within::State;
    }

    fn add_last_state(&mut self, state: ContainerState) {
        if let Some(container) = self.list().last_mut() {
            container.last_state = Some(state);
            self.within = Within::LastState;
        } else {
            // The piece starts here, so all that is known is how the container ended.
            self.add("", state);
        }
    }

    fn read_detail(&mut self, key: &str, value: &str) {
        let within = self.within;
        if matches!(key, "Restart Count" | "Environment" | "Conditions") {
            self.within = Within::NoState;
        }
        let Some(container) = self.list().last_mut() else { return };
        let state = match within {
            Within::NoState => return,
            Within::State => &mut container.state,
            Within::LastState => &mut container.last_state,
        };
        let Some(state) = state else { return };
        match (key, &mut state.waiting, &mut state.terminated) {
            ("Reason", Some(waiting), _) => waiting.reason = Some(value.into()),
            ("Message", Some(waiting), _) => waiting.message = Some(value.into()),
            ("Reason", _, Some(ended)) => ended.reason = Some(value.into()),
            ("Message", _, Some(ended)) => ended.message = Some(value.into()),
            ("Exit Code", _, Some(ended)) => ended.exit_code = value.parse().unwrap_or_default(),
            ("Ready", ..) => container.ready = value == "True",
            ("Restart Count", ..) => container.restart_count = value.parse().unwrap_or_default(),
            _ => {}
        }
    }
}

fn state_named(name: &str) -> Option<ContainerState> {
    let mut state = ContainerState::default();
    match name {
        "Waiting" => state.waiting = Some(Default::default()),
        "Running" => state.running = Some(Default::default()),
        "Terminated" => state.terminated = Some(Default::default()),
        _ => return None,
    }
    Some(state)
}

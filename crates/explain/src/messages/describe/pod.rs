//! `kubectl describe pod`, turned back into the status that it was printed from.

use k8s_openapi::api::core::v1 as core;

use super::Description;
use crate::command::Command;
use crate::messages::mentions::name;
use crate::messages::paste::Paste;
use crate::messages::pod_state::PodState;

const CONDITIONS: [&str; 4] =
    ["PodScheduled", "PodReadyToStartContainers", "Ready", "ContainersReady"];

pub fn read(description: &Description, paste: &mut Paste, subject: usize) -> Command {
    let status = description.get("Status").unwrap_or_default();
    let own: Vec<_> = description
        .fields()
        .take_while(|(key, _)| !key.ends_with("Containers") && !key.ends_with("State"))
        .collect();
    let own =
        |wanted| own.iter().find(|(key, _)| *key == wanted).map(|(_, value)| value.to_string());
    let condition = |row: Vec<&str>| match row[..] {
        [kind, status] if CONDITIONS.contains(&kind) => Some(core::PodCondition {
            type_: kind.into(),
            status: status.into(),
            ..Default::default()
        }),
        _ => None,
    };
    let [init, containers] = containers(description);
    let claims = description.fields().filter(|(key, _)| *key == "ClaimName");
    let state = PodState {
        status: core::PodStatus {
            phase: Some(status.into()),
            reason: own("Reason"),
            message: own("Message"),
            conditions: Some(description.rows().filter_map(condition).collect()),
            init_container_statuses: Some(init),
            container_statuses: Some(containers),
            ..Default::default()
        },
        node: description.get("Node").and_then(|node| match node.split('/').next()? {
            "<none>" | "" => Some(None),
            node => name(node).map(Some),
        }),
        terminating: status.starts_with("Terminating").then(|| format!("Status: {status}")),
        finalizers: Vec::new(),
        owner_kind: description
            .get("Controlled By")
            .and_then(|it| it.split('/').next())
            .map(String::from),
        claims: claims.filter_map(|(_, claim)| name(claim)).collect(),
        shows_conditions: description.is_followed_by_events || description.get("Volumes").is_some(),
    };
    state.read(paste, subject);
    Command::DESCRIBE_POD
}

/// The init containers, and the others. One that shows no state is left out.
fn containers(description: &Description) -> [Vec<core::ContainerStatus>; 2] {
    let mut lists: [Vec<core::ContainerStatus>; 2] = Default::default();
    let (mut list, mut heading, mut own_name) = (1, "", "");
    // Whether the fields are those of the last state. `None` outside any state.
    let mut in_last = None;
    for (key, value) in description.fields() {
        let is_state = matches!(value, "Waiting" | "Running" | "Terminated");
        match key {
            "Init Containers" | "Containers" => list = usize::from(key == "Containers"),
            "Container ID" | "Image" if !heading.is_empty() => own_name = heading,
            "State" if is_state => {
                let name = std::mem::take(&mut own_name).into();
                lists[list].push(core::ContainerStatus {
                    name,
                    state: Some(state(value)),
                    ..Default::default()
                });
                in_last = Some(false);
            }
            "Last State" if is_state => {
                if lists[list].is_empty() {
                    // The piece starts here, so all that is known is how it ended.
                    lists[list].push(core::ContainerStatus {
                        state: Some(state(value)),
                        ..Default::default()
                    });
                    in_last = Some(false);
                } else if let Some(container) = lists[list].last_mut() {
                    (container.last_state, in_last) = (Some(state(value)), Some(true));
                }
            }
            _ => {
                if let Some((container, last)) = lists[list].last_mut().zip(in_last) {
                    fill(container, last, key, value);
                }
                in_last.take_if(|_| matches!(key, "Restart Count" | "Environment" | "Conditions"));
            }
        }
        heading = if value.is_empty() && name(key).is_some() { key } else { "" };
    }
    lists
}

fn state(name: &str) -> core::ContainerState {
    core::ContainerState {
        waiting: (name == "Waiting").then(Default::default),
        running: (name == "Running").then(Default::default),
        terminated: (name == "Terminated").then(Default::default),
    }
}

fn fill(container: &mut core::ContainerStatus, last: bool, key: &str, value: &str) {
    let Some(state) = (if last { &mut container.last_state } else { &mut container.state }) else {
        return;
    };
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

//! Reads objects in JSON or YAML that are no snapshot, such as one Pod or a list of Events.

use import::parse;
use import::snapshot::pod_status;
use import::time::Instant;
use serde_json::Value;

use super::mentions::name;
use super::message::Message;
use super::paste::{Object, Origin, Paste};
use super::pod_state::PodState;
use super::storage_state::{self, AttachmentState};
use crate::command::{Command, Names};

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// False, with nothing read, unless the text is whole objects.
pub fn read(paste: &mut Paste, whole: &str) -> bool {
    if !whole.contains("kind") && !whole.contains("\"message\"") {
        return false;
    }
    let documents: Vec<Value> = parse::documents(whole).unwrap_or_default();
    let mut objects = Vec::new();
    for document in &documents {
        let items = document.get("items").unwrap_or(document);
        let items = items.as_array().map_or(std::slice::from_ref(items), Vec::as_slice);
        let of_the_list = text(&document["kind"]).trim_end_matches("List");
        objects
            .extend(items.iter().map(|item| (item["kind"].as_str().unwrap_or(of_the_list), item)));
    }
    let is_event = |object: &Value| {
        object.get("type").is_some() && object.get("message").or(object.get("note")).is_some()
    };
    let is_whole = |(kind, object): &(&str, &Value)| {
        is_event(object) || !kind.is_empty() && object.get("metadata").is_some()
    };
    if objects.is_empty() || !objects.iter().all(is_whole) {
        return false;
    }
    paste.is_recognised = true;
    for (kind, object) in objects {
        if is_event(object) { event(paste, object) } else { other(paste, kind, object) }
    }
    true
}

fn event(paste: &mut Paste, event: &Value) {
    let first = |keys: &[&str]| keys.iter().find_map(|key| event.pointer(key)?.as_str());
    let about = event.get("regarding").unwrap_or(&event["involvedObject"]);
    let own = name(text(&about["name"]));
    let subject = paste.subject(
        own.map(|own| Object::new(text(&about["kind"]), name(text(&about["namespace"])), own)),
    );
    let time = first(&[
        "/series/lastObservedTime",
        "/lastTimestamp",
        "/deprecatedLastTimestamp",
        "/eventTime",
    ]);
    let origin = Origin::Event(time.and_then(|time| Instant::parse(time).ok()).map(|time| time.0));
    let (reason, warns) = (event["reason"].as_str(), event["type"] == "Warning");
    let before = paste.entries.len();
    Message {
        subject,
        origin,
        reason,
        text: first(&["/message", "/note"]).unwrap_or_default(),
        warns,
    }
    .read(paste);
    // As in `spec.containers{app}`.
    let container = text(&about["fieldPath"]).split(['{', '}']).nth(1).and_then(name);
    for entry in &mut paste.entries[before..] {
        entry.reason.about.names =
            entry.reason.about.names.or(Names { container, ..Names::default() });
    }
}

fn other(paste: &mut Paste, kind: &str, object: &Value) {
    let (metadata, spec, status) = (&object["metadata"], &object["spec"], &object["status"]);
    let own = name(text(&metadata["name"]));
    let subject =
        paste.subject(own.map(|own| Object::new(kind, name(text(&metadata["namespace"])), own)));
    let deleted = metadata["deletionTimestamp"].as_str();
    let phase = if deleted.is_some() { "Terminating" } else { text(&status["phase"]) };
    match kind {
        "Pod" if status.is_object() || deleted.is_some() => pod(paste, subject, object),
        "PersistentVolumeClaim" => {
            paste.name(
                subject,
                Names { volume: name(text(&spec["volumeName"])), ..Names::default() },
            );
            storage_state::claim(paste, subject, phase);
        }
        "PersistentVolume" => {
            let rule = |rule: &Value| {
                let values: Vec<_> = list(&rule["values"]).iter().map(text).collect();
                format!(
                    "{} {} [{}]",
                    text(&rule["key"]),
                    text(&rule["operator"]).to_lowercase(),
                    values.join(", ")
                )
            };
            let term = |term: &Value| {
                list(&term["matchExpressions"]).iter().map(rule).collect::<Vec<_>>().join(" and ")
            };
            let terms: Vec<_> = list(&spec["nodeAffinity"]["required"]["nodeSelectorTerms"])
                .iter()
                .map(term)
                .collect();
            storage_state::volume(
                paste,
                subject,
                phase,
                text(&spec["persistentVolumeReclaimPolicy"]),
                &terms,
            );
        }
        "VolumeAttachment" => AttachmentState {
            volume: name(text(&spec["source"]["persistentVolumeName"])),
            node: name(text(&spec["nodeName"])),
            attached: status["attached"] == true,
            terminating: deleted.is_some(),
            attach_error: status["attachError"]["message"].as_str(),
            detach_error: status["detachError"]["message"].as_str(),
        }
        .read(paste, subject),
        "CSINode" => {
            let driver = |driver: &Value| match driver["allocatable"]["count"].as_u64() {
                Some(count) => {
                    format!("{}, with a limit of {count} volumes", text(&driver["name"]))
                }
                None => format!("{}, with no limit", text(&driver["name"])),
            };
            let drivers: Vec<_> = list(&spec["drivers"]).iter().map(driver).collect();
            let drivers = if drivers.is_empty() { "no driver".into() } else { drivers.join("; ") };
            paste.facts.push(format!("{} has registered {drivers}.", text(&metadata["name"])));
        }
        "PodDisruptionBudget" if status["disruptionsAllowed"] == 0 => {
            let words = format!("{} allows no disruption", text(&metadata["name"]));
            paste.state(subject, "budget/Exhausted", &words);
        }
        _ if !status.is_object() => {
            let own = text(&metadata["name"]);
            paste.facts.push(format!(
                "The {kind} {own} has no status, so it doesn't show what happens to it."
            ));
        }
        _ => {
            for text in list(&status["conditions"]).iter().filter_map(|it| it["message"].as_str()) {
                Message { subject, origin: Origin::Loose, reason: None, text, warns: false }
                    .read(paste);
            }
        }
    }
}

fn pod(paste: &mut Paste, subject: usize, pod: &Value) {
    let (metadata, spec) = (&pod["metadata"], &pod["spec"]);
    let claims =
        list(&spec["volumes"]).iter().map(|volume| &volume["persistentVolumeClaim"]["claimName"]);
    let state = PodState {
        status: pod_status(&pod["status"]),
        node: spec.is_object().then(|| name(text(&spec["nodeName"]))),
        terminating: metadata["deletionTimestamp"]
            .as_str()
            .map(|time| format!("deletionTimestamp: {time}")),
        finalizers: list(&metadata["finalizers"]).iter().map(|it| text(it).into()).collect(),
        owner_kind: metadata["ownerReferences"][0]["kind"].as_str().map(String::from),
        claims: claims.filter_map(|claim| name(text(claim))).collect(),
        shows_conditions: true,
    };
    state.read(paste, subject);
    paste.subjects[subject].about.shown = Some(Command::GET_POD);
    let own = text(&metadata["name"]);
    if let Some(scheduler) = spec["schedulerName"].as_str().filter(|it| *it != "default-scheduler")
    {
        paste.facts.push(format!("The schedulerName of {own} is {scheduler}."));
    }
    for gate in list(&spec["schedulingGates"]) {
        paste.facts.push(format!("{own} has the scheduling gate {}.", text(&gate["name"])));
    }
}

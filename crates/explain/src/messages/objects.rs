//! Reads objects in JSON or YAML that are no snapshot, such as one Pod or a list of Events.

use import::parse;
use import::snapshot::pod_status;
use import::time::Instant;
use model::cluster::Name;
use serde_json::Value;

use super::mentions::{component, name};
use super::message::Message;
use super::object::{Object, ObjectKind, WorkloadKind};
use super::old_dump;
use super::paste::{Origin, Paste};
use super::pod_state::{Placement, PodState};
use super::storage_state::{self, AttachmentState, VolumeState};
use super::workload_state::{self, PodCounts};
use crate::command::{Command, Names};
use crate::kinds::ProblemKind;

/// An Event has each of these things in one of several fields, by its API and its age.
const EVENT_TIME: &[&str] =
    &["/series/lastObservedTime", "/lastTimestamp", "/deprecatedLastTimestamp", "/eventTime"];
const EVENT_MESSAGE: &[&str] = &["/message", "/note"];
const EVENT_SOURCE: &[&str] = &["/source/component", "/reportingComponent", "/reportingController"];

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn name_in(value: &Value) -> Option<Name> {
    name(text(value))
}

fn count_in(value: &Value) -> Option<u32> {
    value.as_u64()?.try_into().ok()
}

/// This is one object of the text.
struct Item<'a> {
    /// The items of a typed list have only the list's kind.
    kind: &'a str,
    value: &'a Value,
}

/// Returns false, with nothing read, unless the text is whole objects.
pub fn read(paste: &mut Paste, whole: &str) -> bool {
    if !["kind", "\"message\"", "\"Items\""].iter().any(|key| whole.contains(key)) {
        return false;
    }
    let mut documents: Vec<Value> = parse::documents(whole).unwrap_or_default();
    let is_old_dump = old_dump::is_one(&documents);
    if is_old_dump {
        documents = old_dump::events_and_pods(&documents);
        if !paste.facts.iter().any(|fact| fact == old_dump::NOTE) {
            paste.facts.push(old_dump::NOTE.into());
        }
    }
    let items: Vec<_> = documents.iter().flat_map(items_of).collect();
    let is_objects = !items.is_empty() && items.iter().all(Item::is_whole);
    if !is_objects && !is_old_dump {
        return false;
    }
    paste.is_recognised = true;
    for item in items {
        if item.is_event() {
            read_event(paste, item.value);
        } else {
            item.read(paste);
        }
    }
    true
}

fn items_of(document: &Value) -> Vec<Item<'_>> {
    let kind_of_list = text(&document["kind"]).trim_end_matches("List");
    let values = match document.get("items").unwrap_or(document) {
        Value::Array(values) => values.as_slice(),
        single => std::slice::from_ref(single),
    };
    let mut items = Vec::new();
    for value in values {
        items.push(Item { kind: value["kind"].as_str().unwrap_or(kind_of_list), value });
    }
    items
}

/// `fields` has the name and the namespace, as an object's metadata and a reference both do.
fn object_in(kind: &str, fields: &Value) -> Option<Object> {
    let namespace = name_in(&fields["namespace"]);
    Some(Object { kind: ObjectKind::named(kind), namespace, name: name_in(&fields["name"])? })
}

fn first_text<'a>(object: &'a Value, pointers: &[&str]) -> Option<&'a str> {
    let mut texts = pointers.iter().filter_map(|pointer| object.pointer(pointer)?.as_str());
    texts.find(|text| !text.is_empty())
}

fn read_event(paste: &mut Paste, event: &Value) {
    let reference = event.get("regarding").unwrap_or(&event["involvedObject"]);
    let time = first_text(event, EVENT_TIME).and_then(|time| Instant::parse(time).ok());
    let message = Message {
        subject: paste.subject(object_in(text(&reference["kind"]), reference)),
        origin: Origin::Event(time.map(|time| time.0)),
        reason: event["reason"].as_str(),
        source: first_text(event, EVENT_SOURCE).and_then(component),
        text: first_text(event, EVENT_MESSAGE).unwrap_or_default(),
        is_warning: event["type"] == "Warning",
    };
    let first_entry = paste.entries.len();
    message.read(paste);
    // The path is as in `spec.containers{app}`.
    let container = text(&reference["fieldPath"]).split(['{', '}']).nth(1).and_then(name);
    for entry in &mut paste.entries[first_entry..] {
        let names = &mut entry.reason.about.names;
        names.container = names.container.or(container);
    }
}

impl Item<'_> {
    fn is_event(&self) -> bool {
        let has = |key| self.value.get(key).is_some();
        has("type") && (has("message") || has("note"))
    }

    fn is_whole(&self) -> bool {
        self.is_event() || !self.kind.is_empty() && self.value.get("metadata").is_some()
    }

    fn name(&self) -> &str {
        text(&self.value["metadata"]["name"])
    }

    fn deletion_time(&self) -> Option<&str> {
        self.value["metadata"]["deletionTimestamp"].as_str()
    }

    /// Returns the phase as kubectl shows it.
    fn phase(&self) -> &str {
        if self.deletion_time().is_some() {
            return "Terminating";
        }
        text(&self.value["status"]["phase"])
    }

    fn read(&self, paste: &mut Paste) {
        let subject = paste.subject(object_in(self.kind, &self.value["metadata"]));
        let status = &self.value["status"];
        match ObjectKind::named(self.kind) {
            ObjectKind::Pod if status.is_object() || self.deletion_time().is_some() => {
                self.read_pod(paste, subject);
            }
            ObjectKind::Claim => {
                let volume = name_in(&self.value["spec"]["volumeName"]);
                paste.add_names(subject, Names { volume, ..Names::default() });
                storage_state::read_claim(paste, subject, self.phase());
            }
            ObjectKind::Volume => self.volume_state().read(paste, subject),
            ObjectKind::Attachment => self.attachment_state().read(paste, subject),
            ObjectKind::Budget if status["disruptionsAllowed"] == 0 => {
                let text = format!("{} allows no disruption", self.name());
                paste.add_status(subject, ProblemKind::DisruptionBudget, &text);
            }
            ObjectKind::Workload(workload) if self.is_from_a_cluster() => {
                self.read_workload(paste, subject, workload);
            }
            _ if self.kind == "CSINode" => paste.facts.push(self.registered_drivers()),
            _ if !status.is_object() => paste.facts.push(format!(
                "The {} {} has no status, so it doesn't show what happens to it.",
                self.kind,
                self.name()
            )),
            _ => {
                for condition in list(&status["conditions"]) {
                    Message::loose(subject, text(&condition["message"])).read(paste);
                }
            }
        }
    }

    /// A manifest that `--dry-run` wrote has a status too, but has never been created.
    fn is_from_a_cluster(&self) -> bool {
        let status = &self.value["status"];
        let was_created = self.value["metadata"]["creationTimestamp"].is_string();
        let was_observed =
            status.get("observedGeneration").is_some() || status.get("conditions").is_some();
        status.is_object() && (was_created || was_observed)
    }

    fn read_workload(&self, paste: &mut Paste, subject: usize, workload: WorkloadKind) {
        for condition in list(&self.value["status"]["conditions"]) {
            if workload_state::is_failing(text(&condition["type"]), text(&condition["status"])) {
                let reason = text(&condition["reason"]);
                Message::of_condition(subject, reason, text(&condition["message"])).read(paste);
            }
        }
        if self.value["spec"]["suspend"] == true {
            paste.facts.push(format!("{} is suspended, so it makes no Pods.", self.name()));
            return;
        }
        let counts = self.pod_counts(workload);
        let made = counts.made.unwrap_or_default();
        let mut quote = format!("{}: {} wanted, {made} made", self.name(), counts.wanted);
        if let Some(ready) = counts.ready {
            quote += &format!(", {ready} ready");
        }
        counts.read(paste, subject, workload, &quote);
    }

    fn pod_counts(&self, workload: WorkloadKind) -> PodCounts {
        // The API leaves out a count of zero.
        let count = |key: &str| count_in(&self.value["status"][key]).unwrap_or_default();
        match workload {
            WorkloadKind::Job => PodCounts::of_job(
                count("active").saturating_add(count("succeeded")).saturating_add(count("failed")),
            ),
            WorkloadKind::DaemonSet => PodCounts {
                wanted: count("desiredNumberScheduled"),
                made: Some(count("currentNumberScheduled")),
                ready: Some(count("numberReady")),
            },
            WorkloadKind::Deployment | WorkloadKind::ReplicaSet | WorkloadKind::StatefulSet => {
                PodCounts {
                    wanted: count_in(&self.value["spec"]["replicas"]).unwrap_or(1),
                    made: Some(count("replicas")),
                    ready: Some(count("readyReplicas")),
                }
            }
        }
    }

    fn read_pod(&self, paste: &mut Paste, subject: usize) {
        let metadata = &self.value["metadata"];
        let spec = &self.value["spec"];
        let placement = match name_in(&spec["nodeName"]) {
            Some(node) => Placement::On(node),
            None if spec.is_object() => Placement::NoNode,
            None => Placement::NotShown,
        };
        let claim_of = |volume: &Value| name_in(&volume["persistentVolumeClaim"]["claimName"]);
        let state = PodState {
            status: pod_status(&self.value["status"]),
            placement,
            deletion: self.deletion_time().map(|time| format!("deletionTimestamp: {time}")),
            finalizers: list(&metadata["finalizers"]).iter().map(text).map(String::from).collect(),
            owner: WorkloadKind::named(text(&metadata["ownerReferences"][0]["kind"])),
            claims: list(&spec["volumes"]).iter().filter_map(claim_of).collect(),
            shows_conditions: true,
        };
        state.read(paste, subject);
        paste.subjects[subject].about.shown = Some(Command::GET_POD);
        let pod = self.name();
        if let Some(scheduler) = spec["schedulerName"].as_str()
            && scheduler != "default-scheduler"
        {
            paste.facts.push(format!("The schedulerName of {pod} is {scheduler}."));
        }
        for gate in list(&spec["schedulingGates"]) {
            paste.facts.push(format!("{pod} has the scheduling gate {}.", text(&gate["name"])));
        }
    }

    fn volume_state(&self) -> VolumeState<'_> {
        let spec = &self.value["spec"];
        let terms = list(&spec["nodeAffinity"]["required"]["nodeSelectorTerms"]);
        VolumeState {
            phase: self.phase(),
            reclaim_policy: text(&spec["persistentVolumeReclaimPolicy"]),
            terms: terms.iter().map(term_in_words).collect(),
        }
    }

    fn attachment_state(&self) -> AttachmentState<'_> {
        let spec = &self.value["spec"];
        let status = &self.value["status"];
        AttachmentState {
            volume: name_in(&spec["source"]["persistentVolumeName"]),
            node: name_in(&spec["nodeName"]),
            is_attached: status["attached"] == true,
            is_terminating: self.deletion_time().is_some(),
            attach_error: status["attachError"]["message"].as_str(),
            detach_error: status["detachError"]["message"].as_str(),
        }
    }

    fn registered_drivers(&self) -> String {
        let mut drivers = Vec::new();
        for driver in list(&self.value["spec"]["drivers"]) {
            let driver_name = text(&driver["name"]);
            drivers.push(match driver["allocatable"]["count"].as_u64() {
                Some(count) => format!("{driver_name}, with a limit of {count} volumes"),
                None => format!("{driver_name}, with no limit"),
            });
        }
        let drivers = if drivers.is_empty() { "no driver".into() } else { drivers.join("; ") };
        format!("{} has registered {drivers}.", self.name())
    }
}

/// Words a term of a node affinity as `kubectl describe` does.
fn term_in_words(term: &Value) -> String {
    let mut rules = Vec::new();
    for rule in list(&term["matchExpressions"]) {
        let operator = text(&rule["operator"]).to_lowercase();
        let values: Vec<_> = list(&rule["values"]).iter().map(text).collect();
        rules.push(format!("{} {operator} [{}]", text(&rule["key"]), values.join(", ")));
    }
    rules.join(" and ")
}

//! Takes out of a scenario all that the model does not read, so that it can be passed on.
//!
//! A Pod template that loses something gets an annotation in its place, and so a change to what was
//! taken out is still a rollout. That digest only numbers the distinct remainders: from a hash, a
//! short password could be guessed.

use serde_json::{Map, Value, json};

use super::caveats::is_assumed;
use super::limits::Gathered;
use super::manifests::{Manifest, collect};
use super::place::{Error, Place};
use crate::cluster::Kind;
use crate::import::parse;
use crate::import::snapshot::modelled_kind;
use crate::import::wanted::{is_read, is_read_annotation};

const DIGEST: &str = "stuckpod/digest";
const TEMPLATE: &str = "/spec/template";

#[derive(Default)]
pub struct Stripper {
    /// What has been taken out of each template, each once.
    remainders: Vec<Vec<String>>,
}

/// The API's type of a field, where that is one that holds anything unread.
fn type_of(parent: &str, key: &str) -> String {
    let name = match (parent, key) {
        (_, "metadata") => "ObjectMeta",
        ("PodTemplate", "spec") => "PodSpec",
        (kind, "spec") => return format!("{kind}Spec"),
        (kind, "status") => return format!("{kind}Status"),
        ("PodStatus", "conditions") => "PodCondition",
        ("PodStatus", _) => "ContainerStatus",
        ("ContainerStatus", "state" | "lastState") => "ContainerState",
        ("ContainerState", "terminated") => "ContainerStateTerminated",
        ("ContainerState", "waiting") => "ContainerStateWaiting",
        ("DeploymentStatus", "conditions") => "DeploymentCondition",
        ("VolumeAttachmentStatus", _) => "VolumeError",
        ("VolumeAttachmentSpec", "source") => "VolumeAttachmentSource",
        ("CSINodeSpec", "drivers") => "CSINodeDriver",
        ("NodeStatus", "conditions") => "NodeCondition",
        ("NodeStatus", "nodeInfo") => "NodeSystemInfo",
        ("ObjectMeta", "annotations") => "Annotations",
        ("ObjectMeta", "ownerReferences") => "OwnerReference",
        (_, "template") => "PodTemplate",
        (_, "volumeClaimTemplates" | "volumeClaimTemplate") => "PersistentVolumeClaim",
        (_, "containers" | "initContainers") => "Container",
        ("Container", "readinessProbe") => "Probe",
        ("PodSpec", "volumes") => "Volume",
        ("Volume", "emptyDir") => "EmptyDirVolumeSource",
        ("Volume", "iscsi") => "ISCSIVolumeSource",
        ("Volume", "rbd") => "RBDVolumeSource",
        ("PersistentVolumeSpec", "csi") => "CSIPersistentVolumeSource",
        _ => "",
    };
    name.into()
}

fn is_kept(parent: &str, key: &str, value: &Value) -> bool {
    let is_whole = parent == "PodTemplate" || Kind::named(parent) != Kind::Other;
    match (parent, key) {
        (_, "$patch" | "$retainKeys") | ("PodSpec", "restartPolicy") | ("Node", "status") => true,
        ("Annotations", _) => is_read_annotation(key) || is_assumed(key),
        ("PriorityClass", "value" | "globalDefault" | "preemptionPolicy") => true,
        (_, "apiVersion" | "kind") if is_whole => true,
        ("StorageClass", _) => is_read(parent)(key),
        _ if is_whole => ["metadata", "spec"].contains(&key),
        // Wherever a slip of indentation has put them. A label of such a name has a plain value.
        (_, "env" | "envFrom" | "args" | "command" | "secretRef") => {
            !value.is_array() && !value.is_object() && is_read(parent)(key)
        }
        _ => is_read(parent)(key),
    }
}

/// Only the keys on the way to those that earn a caveat, so that the copy earns it too.
fn skeleton(key: &str, value: &Value) -> Option<Value> {
    if is_assumed(key) {
        return (!value.is_null() && *value != json!([])).then(|| json!({}));
    }
    let entries = value.as_object()?.iter().filter(|(key, _)| *key == "preStop");
    let map: Map<_, _> =
        entries.filter_map(|(key, it)| Some((key.clone(), skeleton(key, it)?))).collect();
    (!map.is_empty()).then(|| map.into())
}

/// Adds what it takes out to `taken`, each with its path.
fn prune(value: &mut Value, own_type: &str, path: &str, taken: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                prune(item, own_type, &format!("{path}/{index}"), taken);
            }
        }
        Value::Object(map) => map.retain(|key, value| {
            let path = format!("{path}/{key}");
            if is_kept(own_type, key, value) {
                prune(value, &type_of(own_type, key), &path, taken);
                return key != "annotations" || *value != json!({});
            }
            taken.push(format!("{path} {value}"));
            skeleton(key, value).map(|skeleton| *value = skeleton).is_some()
        }),
        _ => {}
    }
}

/// A container can write anything into a message, and a run only asks whether there is one.
fn blank_messages(status: &mut Value) {
    if let Some(message) = status.get_mut("message") {
        *message = "".into();
    }
    match status {
        Value::Array(items) => items.iter_mut().for_each(blank_messages),
        Value::Object(map) => map.values_mut().for_each(blank_messages),
        _ => {}
    }
}

impl Stripper {
    /// `None` for an object that must not travel at all.
    pub fn object(&mut self, manifest: Manifest) -> Option<Value> {
        let kind = manifest.kind().to_string();
        let mut value = manifest.value;
        match (manifest.object, &*kind) {
            (_, "Secret" | "ConfigMap") => return None,
            // Its name stays, for the line that says that it was skipped.
            (None, _) => {
                let metadata = json!({"name": value["metadata"]["name"]});
                value =
                    json!({"apiVersion": value["apiVersion"], "kind": kind, "metadata": metadata});
            }
            (Some(_), _) => self.partial(&mut value, &kind),
        }
        Some(value)
    }

    /// An object of a running cluster, with what is read of its status. `None` if its kind is not.
    pub fn running(&mut self, mut value: Value) -> Option<Value> {
        let kind = modelled_kind(value["kind"].as_str()?)?.name();
        let status = value.as_object_mut()?.remove("status");
        value["kind"] = kind.into();
        self.partial(&mut value, kind);
        if let Some(mut status) = status {
            prune(&mut status, &type_of(kind, "status"), "", &mut Vec::new());
            blank_messages(&mut status);
            value["status"] = status;
        }
        Some(value)
    }

    /// An object, or a patch to one.
    fn partial(&mut self, value: &mut Value, kind: &str) {
        let mut taken = Vec::new();
        prune(value, kind, "", &mut taken);
        let digest = self.digest(taken);
        if let Some((digest, Value::Object(template))) = digest.zip(value.pointer_mut(TEMPLATE)) {
            let mut place = template;
            for key in ["metadata", "annotations"] {
                let entry = place.entry(key).or_insert(Value::Null);
                *entry = entry.as_object().cloned().unwrap_or_default().into();
                place = entry.as_object_mut().expect("it was just made a map");
            }
            place.insert(DIGEST.into(), digest.into());
        }
    }

    fn digest(&mut self, mut taken: Vec<String>) -> Option<String> {
        taken.retain(|entry| entry.starts_with(TEMPLATE));
        if taken.is_empty() {
            return None;
        }
        let known = self.remainders.iter().position(|it| *it == taken);
        let index = known.unwrap_or(self.remainders.len());
        self.remainders.extend(known.is_none().then_some(taken));
        Some(format!("n{}", index + 1))
    }

    /// The `Scenario` document, whose steps can hold objects and patches.
    pub fn document(&mut self, mut value: Value, place: &Place) -> Result<Value, Error> {
        value.as_object_mut().map(|map| map.remove("metadata"));
        if let Some(Value::Array(objects)) = value.get_mut("snapshot") {
            *objects = objects.drain(..).filter_map(|it| self.running(it)).collect();
        }
        let steps = value.get_mut("steps").and_then(Value::as_array_mut);
        for step in steps.into_iter().flatten() {
            if let Some(apply) = step.get_mut("apply").filter(|apply| !apply.is_null()) {
                let mut gathered = Gathered::default();
                collect(apply.take(), place, &mut gathered)?;
                *apply = gathered.manifests.into_iter().filter_map(|it| self.object(it)).collect();
            }
            if let Some(Value::String(run)) = step.get_mut("run") {
                let failure =
                    || place.error("a command can't be written out again without what is private");
                *run = self.command(run).ok_or_else(failure)?;
            }
        }
        Ok(value)
    }

    fn command(&mut self, text: &str) -> Option<String> {
        let typed = shlex::split(text)?;
        let mut words = typed.clone();
        let kind = typed.iter().skip_while(|word| *word != "patch");
        let kind = kind.filter_map(|word| Kind::spelled(word.split(['/', ',']).next()?)).next();
        for (index, word) in words.iter_mut().enumerate().skip(1) {
            let follows = ["-p", "--patch"].contains(&&*typed[index - 1]);
            let mut flags = ["--patch=", "-p=", "-p"].into_iter();
            let flag = flags.find(|flag| word.starts_with(flag) && word.len() > flag.len());
            if let Some(flag) = follows.then_some("").or(flag) {
                let body = parse::patch(&word[flag.len()..]).ok()?;
                let stripped = self.patch(body.clone(), kind?.name());
                if stripped != body {
                    *word = format!("{flag}{stripped}");
                }
            }
        }
        // A comment after the command goes too.
        match words == typed && !text.contains('#') {
            true => Some(text.into()),
            false => shlex::try_join(words.iter().map(String::as_str)).ok(),
        }
    }

    fn patch(&mut self, mut body: Value, kind: &str) -> Value {
        let Value::Array(operations) = &mut body else {
            self.partial(&mut body, kind);
            return body;
        };
        let mut taken = Vec::new();
        operations.retain_mut(|operation| {
            // The value is put where its path leads in an object, and then looked for there.
            let path = operation["path"].as_str().unwrap_or_default().to_string();
            let is_index = |key: &str| key == "-" || key.parse::<usize>().is_ok();
            let keys: Vec<_> = path.split('/').skip(1).take(64).collect();
            let mut nested = keys.iter().rfold(operation["value"].clone(), |inner, key| {
                let name = key.replace("~1", "/").replace("~0", "~");
                if is_index(key) { json!([inner]) } else { json!({name: inner}) }
            });
            prune(&mut nested, kind, "", &mut taken);
            let pointer: String = keys
                .iter()
                .map(|key| format!("/{}", if is_index(key) { "0" } else { key }))
                .collect();
            let Some(kept) = nested.pointer(&pointer) else { return false };
            if let Some(value) = operation.get_mut("value") {
                *value = kept.clone();
            }
            true
        });
        let path = format!("{TEMPLATE}/metadata/annotations/{}", DIGEST.replace('/', "~1"));
        operations
            .extend(self.digest(taken).map(|it| json!({"op": "add", "path": path, "value": it})));
        body
    }
}

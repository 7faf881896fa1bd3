//! Early releases of `kubectl cluster-info dump` printed Go's own structs. Their keys start with a
//! capital, and their objects have neither `kind` nor `metadata`. This gives them the API's form.

use serde_json::{Map, Value, json};

pub const NOTE: &str = "This dump is in the form of early releases of kubectl, so it is not read \
                        as a snapshot. Only its Events and its Pods' statuses are read.";

pub fn is_one(documents: &[Value]) -> bool {
    !documents.is_empty() && documents.iter().all(|document| document.get("Items").is_some())
}

pub fn events_and_pods(lists: &[Value]) -> Vec<Value> {
    let mut objects = Vec::new();
    for item in lists.iter().filter_map(|list| list["Items"].as_array()).flatten() {
        let mut object = with_api_keys(item);
        let name = object["name"].as_str().unwrap_or_default().to_string();
        let namespace = object["namespace"].clone();
        if object["type"].is_string() && object["message"].is_string() {
            // An Event's name is its object's, with a suffix after a dot.
            if let Some((involved, _)) = name.rsplit_once('.')
                && object["involvedObject"].is_null()
            {
                object["involvedObject"] = json!({"name": involved, "namespace": namespace});
            }
            objects.push(object);
        } else if namespace.is_string() && object["status"]["phase"].is_string() {
            // Of the kinds in a dump, only a Pod has both of these.
            let deleted = object["deletionTimestamp"].clone();
            object["kind"] = json!("Pod");
            object["metadata"] =
                json!({"name": name, "namespace": namespace, "deletionTimestamp": deleted});
            objects.push(object);
        }
    }
    objects
}

fn with_api_keys(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(with_api_keys).collect(),
        Value::Object(fields) => {
            let mut renamed = Map::new();
            for (key, value) in fields {
                let mut key = key.clone();
                if let Some(first_letter) = key.get_mut(..1) {
                    first_letter.make_ascii_lowercase();
                }
                renamed.insert(key, with_api_keys(value));
            }
            Value::Object(renamed)
        }
        scalar => scalar.clone(),
    }
}

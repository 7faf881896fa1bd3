//! The three kinds of patch, and the one that `kubectl apply` works out.

use std::rc::Rc;

use serde_json::{Map, Value};

use super::parse;
use super::update::update;
use crate::sim::{Patch, PatchType};

/// Of `kubectl patch`.
pub fn read(text: &str, kind: PatchType) -> Result<Patch, String> {
    match (kind, parse::patch(text)?) {
        (PatchType::Json, Value::Array(operations)) => {
            let paths = operations.iter().filter_map(|operation| operation["path"].as_str());
            let keys = |path: &str| {
                let keys = path
                    .split('/')
                    .skip(1)
                    .filter(|key| *key != "-" && key.parse::<u32>().is_err());
                keys.collect::<Vec<_>>().join(".")
            };
            let changed: Vec<_> = paths.map(keys).collect();
            let edit =
                move |object: &mut Value| operations.iter().try_for_each(|it| operate(object, it));
            Ok(Patch(Rc::new(move |live| update(live, &changed, &edit))))
        }
        (PatchType::Json, _) => Err("a patch of type json is a list of operations".into()),
        (_, body @ Value::Object(_)) => {
            let changed = differences(&Value::Null, &body);
            Ok(merging(body, changed, kind == PatchType::Strategic))
        }
        _ => Err("the patch is not a map, such as {\"spec\":{\"replicas\":2}}".into()),
    }
}

/// Sets what the manifest has, clears what it had when it was last applied, and leaves the rest.
pub fn of_apply(last: Option<&Value>, manifest: &Value) -> Patch {
    let (mut body, last) = (manifest.clone(), last.unwrap_or(manifest));
    clear_removed(&mut body, last);
    if let Some(Value::Object(strategy)) = body.pointer_mut("/spec/strategy")
        && strategy.get("type").is_some_and(|it| it == "Recreate")
    {
        strategy.entry("rollingUpdate").or_insert(Value::Null);
    }
    merging(body, differences(last, manifest), false)
}

fn merging(body: Value, changed: Vec<String>, is_strategic: bool) -> Patch {
    let edit = move |object: &mut Value| {
        merge(object, &body, "", is_strategic);
        Ok(())
    };
    Patch(Rc::new(move |live| update(live, &changed, &edit)))
}

fn clear_removed(body: &mut Value, last: &Value) {
    let (Value::Object(body), Value::Object(last)) = (body, last) else { return };
    for (key, old) in last {
        clear_removed(body.entry(key).or_insert(Value::Null), old);
    }
}

/// The paths of the fields that differ, such as `spec.containers.image`.
fn differences(old: &Value, new: &Value) -> Vec<String> {
    match new {
        _ if old == new && !new.is_null() => Vec::new(),
        Value::Object(map) => {
            let removed = old
                .as_object()
                .into_iter()
                .flat_map(Map::keys)
                .filter(|key| !map.contains_key(*key));
            let within = |key: &String| {
                let paths = differences(&old[key], &new[key]).into_iter();
                let paths = paths.filter(|_| old.get(key) != new.get(key));
                paths
                    .map(|path| format!("{key}.{path}").trim_end_matches('.').into())
                    .collect::<Vec<_>>()
            };
            map.keys().chain(removed).flat_map(within).collect()
        }
        Value::Array(items)
            if old.as_array().is_none_or(|old| old.len() == items.len()) && !items.is_empty() =>
        {
            items
                .iter()
                .enumerate()
                .flat_map(|(index, item)| differences(&old[index], item))
                .collect()
        }
        _ => vec![String::new()],
    }
}

/// What tells apart the items of a list that a strategic patch merges. Other lists are replaced.
fn merge_key(list: &str) -> Option<&'static str> {
    match list {
        "containers" | "initContainers" | "volumes" | "env" | "imagePullSecrets"
        | "schedulingGates" => Some("name"),
        "ports" => Some("containerPort"),
        "volumeMounts" => Some("mountPath"),
        "topologySpreadConstraints" => Some("topologyKey"),
        _ => None,
    }
}

/// RFC 7386, and with `is_strategic` the lists and directives of `apimachinery/pkg/util/strategicpatch`.
fn merge(target: &mut Value, patch: &Value, field: &str, is_strategic: bool) {
    match (patch, &mut *target, merge_key(field)) {
        (Value::Object(entries), ..) => {
            let mut map = target.as_object_mut().map(std::mem::take).unwrap_or_default();
            if let Some(kept) = patch["$retainKeys"].as_array() {
                map.retain(|key, _| kept.iter().any(|it| it == key));
            } else if patch["$patch"] == "replace" {
                map.clear();
            }
            for (key, value) in entries.iter().filter(|(key, _)| !key.starts_with('$')) {
                match value {
                    Value::Null => drop(map.remove(key)),
                    _ => merge(map.entry(key).or_insert(Value::Null), value, key, is_strategic),
                }
            }
            *target = map.into();
        }
        (Value::Array(items), Value::Array(own), Some(key)) if is_strategic => {
            for item in items {
                match own.iter().position(|it| it[key] == item[key]) {
                    Some(index) if item["$patch"] == "delete" => drop(own.remove(index)),
                    Some(index) => merge(&mut own[index], item, "", true),
                    None if item["$patch"] == "delete" => {}
                    None => own.push(item.clone()),
                }
            }
        }
        // This is why an empty list takes no finalizer off, unless the type is merge.
        (Value::Array(items), Value::Array(own), _) if is_strategic && field == "finalizers" => {
            let added: Vec<_> = items.iter().filter(|item| !own.contains(item)).cloned().collect();
            own.extend(added);
        }
        _ => *target = patch.clone(),
    }
}

/// `add`, `replace` and `remove` of RFC 6902. A missing map on the way is made, since the API
/// server would have filled it in with defaults.
fn operate(object: &mut Value, operation: &Value) -> Result<(), String> {
    let path = operation["path"].as_str().unwrap_or_default();
    let failure = || format!("the operation {} at {path} can't be done", operation["op"]);
    let keys: Vec<_> =
        path.split('/').skip(1).map(|key| key.replace("~1", "/").replace("~0", "~")).collect();
    let (last, parents) = keys.split_last().filter(|_| keys.len() < 64).ok_or_else(failure)?;
    let mut parent = object;
    for key in parents {
        parent = match parent {
            Value::Array(items) => key.parse().ok().and_then(|index: usize| items.get_mut(index)),
            Value::Object(map) => Some(map.entry(key).or_insert(Map::new().into())),
            _ => None,
        }
        .ok_or_else(failure)?;
    }
    let (value, index) = (operation["value"].clone(), last.parse::<usize>().ok());
    match (operation["op"].as_str().unwrap_or_default(), parent, index) {
        ("add" | "replace", Value::Object(map), _) => drop(map.insert(last.clone(), value)),
        ("remove", Value::Object(map), _) => drop(map.remove(last).ok_or_else(failure)?),
        ("add", Value::Array(items), None) if last == "-" => items.push(value),
        ("add", Value::Array(items), Some(at)) if at <= items.len() => items.insert(at, value),
        ("replace", Value::Array(items), Some(at)) if at < items.len() => items[at] = value,
        ("remove", Value::Array(items), Some(at)) if at < items.len() => drop(items.remove(at)),
        _ => return Err(failure()),
    }
    Ok(())
}

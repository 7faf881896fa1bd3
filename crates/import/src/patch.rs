//! The three kinds of patch, and the one that `kubectl apply` works out.

use std::error::Error;
use std::rc::Rc;

use model::sim::{ClientError, CommandError, Patch, PatchType, Patched};
use serde_json::{Map, Value, json};

use super::api::Path;
use super::kinds::export;
use super::parse::{self, Broken};
use super::update::{Applied, update};

/// This is the annotation that a shared copy has in place of what was taken out of a template.
pub const DIGEST: &str = "stuckpod/digest";
pub const DELETED_FINALIZERS: &str = "$deleteFromPrimitiveList/finalizers";
/// No path of the API is as long as this.
pub const MOST_KEYS: usize = 64;

#[derive(Debug, thiserror::Error)]
pub enum PatchError {
    #[error("the patch can't be read: {0}")]
    Broken(Broken),
    #[error("a patch of type json is a list of operations")]
    NotAList,
    #[error(r#"the patch is not a map, such as {{"spec":{{"replicas":2}}}}"#)]
    NotAMap,
}

/// Reads the patch of `kubectl patch`.
pub fn read(text: &str, kind: PatchType) -> Result<Patch, Box<dyn Error>> {
    match (kind, parse::patch(text).map_err(PatchError::Broken)?) {
        (PatchType::Json, Value::Array(operations)) => Ok(Patch(Rc::new(move |live| {
            let mut manifest = export(live);
            for operation in &operations {
                operate(&mut manifest, operation)?;
            }
            Ok(update(live, manifest, None)?)
        }))),
        (PatchType::Json, _) => Err(PatchError::NotAList.into()),
        (_, body @ Value::Object(_)) => Ok(merging(body, kind == PatchType::Strategic, None)),
        _ => Err(PatchError::NotAMap.into()),
    }
}

/// Sets what the manifest has, clears what it had when it was last applied, and leaves the rest.
pub fn of_apply(last: Option<&Value>, manifest: &Value) -> Patch {
    let applied = Applied { last: last.unwrap_or(manifest).clone(), manifest: manifest.clone() };
    let mut body = manifest.clone();
    clear_removed(&mut body, &applied.last, "");
    if let Some(Value::Object(strategy)) = body.pointer_mut("/spec/strategy")
        && strategy.get("type").is_some_and(|it| it == "Recreate")
    {
        strategy.entry("rollingUpdate").or_insert(Value::Null);
    }
    merging(body, true, Some(applied))
}

fn merging(body: Value, is_strategic: bool, applied: Option<Applied>) -> Patch {
    Patch(Rc::new(move |live| {
        let mut manifest = export(live);
        let reorders = applied.is_some() && has_other_items(&manifest, &body, "");
        merge(&mut manifest, &body, "", is_strategic);
        let patched = update(live, manifest, applied.as_ref())?;
        Ok(Patched { changes_manifest: patched.changes_manifest || reorders, ..patched })
    }))
}

/// Returns the key that tells apart the items of a list that is merged. Other lists are replaced.
fn merge_key(list: &str) -> Option<&'static str> {
    match list {
        "containers" | "initContainers" | "volumes" | "env" | "imagePullSecrets"
        | "schedulingGates" | "resourceClaims" => Some("name"),
        "ports" => Some("containerPort"),
        "volumeMounts" => Some("mountPath"),
        "volumeDevices" => Some("devicePath"),
        "hostAliases" => Some("ip"),
        "topologySpreadConstraints" => Some("topologyKey"),
        _ => None,
    }
}

/// Returns whether a list that is merged has more items than the manifest gives it. `kubectl apply`
/// then sends the list's order, and so calls the object configured.
fn has_other_items(live: &Value, manifest: &Value, field: &str) -> bool {
    match (live, manifest) {
        (Value::Array(existing), Value::Array(items)) if merge_key(field).is_some() => {
            existing.len() > items.len()
                || existing.iter().zip(items).any(|(a, b)| has_other_items(a, b, ""))
        }
        (_, Value::Object(map)) => map.iter().any(|(key, it)| has_other_items(&live[key], it, key)),
        _ => false,
    }
}

/// Takes out the first item with the same key. A key can repeat, as a port does for TCP and UDP.
fn take_match<T>(items: &mut Vec<(T, Value)>, like: &Value, key: &str) -> Option<(T, Value)> {
    let index = items.iter().position(|(_, item)| item[key] == like[key])?;
    Some(items.remove(index))
}

fn numbered(items: &[Value]) -> Vec<(usize, Value)> {
    items.iter().cloned().enumerate().collect()
}

/// Adds to the patch whatever deletes what `last` has and it has not.
fn clear_removed(body: &mut Value, last: &Value, field: &str) {
    match (body, last, merge_key(field)) {
        (Value::Object(body), Value::Object(last), _) => {
            for (key, old) in last {
                clear_removed(body.entry(key).or_insert(Value::Null), old, key);
            }
            if let Some(Value::Array(new)) = body.get("finalizers")
                && let Some(Value::Array(old)) = last.get("finalizers")
            {
                let removed = old.iter().filter(|name| !new.contains(name)).cloned().collect();
                body.insert(DELETED_FINALIZERS.into(), removed);
            }
        }
        (Value::Array(items), Value::Array(last), Some(key)) => {
            let mut removed = numbered(last);
            for item in items.iter_mut() {
                if let Some((_, old)) = take_match(&mut removed, item, key) {
                    clear_removed(item, &old, "");
                }
            }
            items.extend(removed.iter().map(|(_, old)| json!({key: old[key], "$patch": "delete"})));
        }
        _ => {}
    }
}

/// Applies a merge patch (RFC 7386). With `is_strategic`, it also follows the lists and directives
/// of `apimachinery/pkg/util/strategicpatch`.
fn merge(target: &mut Value, patch: &Value, field: &str, is_strategic: bool) {
    match (patch, &mut *target, merge_key(field)) {
        (Value::Object(entries), ..) => {
            let mut map = target.as_object_mut().map(std::mem::take).unwrap_or_default();
            if let Some(kept) = patch["$retainKeys"].as_array() {
                map.retain(|key, _| kept.iter().any(|it| it == key));
            } else if patch["$patch"] == "replace" {
                map.clear();
            }
            if let Some(Value::Array(existing)) = map.get_mut("finalizers")
                && let Some(Value::Array(deleted)) = patch.get(DELETED_FINALIZERS)
            {
                existing.retain(|name| !deleted.contains(name));
            }
            for (key, value) in entries.iter().filter(|(key, _)| !key.starts_with('$')) {
                if value.is_null() {
                    map.remove(key);
                } else {
                    merge(map.entry(key).or_insert(Value::Null), value, key, is_strategic);
                }
            }
            *target = map.into();
        }
        (Value::Array(items), _, Some(key)) if is_strategic => {
            *target = merge_list(target.as_array().map_or(&[], Vec::as_slice), items, key).into();
        }
        // This is why an empty list takes no finalizer off, unless the type is merge.
        (Value::Array(items), Value::Array(existing), _)
            if is_strategic && field == "finalizers" =>
        {
            let added: Vec<_> =
                items.iter().filter(|item| !existing.contains(item)).cloned().collect();
            existing.extend(added);
        }
        _ => *target = patch.clone(),
    }
}

/// The patch's items come in its order, and each of the others before those that it was before
/// (`normalizeElementOrder`). So a new item comes first.
fn merge_list(existing: &[Value], patch: &[Value], key: &str) -> Vec<Value> {
    let is_replacement = |item: &Value| *item == json!({"$patch": "replace"});
    let mut others = if patch.iter().any(is_replacement) { Vec::new() } else { numbered(existing) };
    let mut patched = Vec::new();
    for item in patch.iter().filter(|item| !is_replacement(item)) {
        let (index, mut merged) = take_match(&mut others, item, key).unwrap_or_default();
        if item["$patch"] != "delete" {
            merge(&mut merged, item, "", true);
            patched.push((index, merged));
        }
    }
    let mut others = others.into_iter().peekable();
    let mut all = Vec::new();
    for (index, item) in patched {
        while let Some((_, earlier)) = others.next_if(|(other, _)| *other < index) {
            all.push(earlier);
        }
        all.push(item);
    }
    all.extend(others.map(|(_, item)| item));
    all
}

/// Does the `add`, `replace` and `remove` of RFC 6902.
fn operate(object: &mut Value, operation: &Value) -> Result<(), CommandError> {
    let verb = operation["op"].as_str().unwrap_or_default();
    if ["copy", "move", "test"].contains(&verb) {
        return Err(ClientError::PatchOperationNotModelled(verb.into()).into());
    }
    let pointer = operation["path"].as_str().unwrap_or_default();
    let Path(keys) = Path::of_pointer(pointer);
    let (last, parents) = keys.split_last().ok_or(CommandError::BadRequest)?;
    if keys.len() > MOST_KEYS {
        return Err(CommandError::BadRequest);
    }
    // A template is kept whole. Elsewhere a missing map may only be one that the model leaves out.
    let is_known_whole = pointer.starts_with("/spec/template/") && last != DIGEST;
    let mut parent = object;
    for key in parents {
        parent = match parent {
            Value::Array(items) => key.parse().ok().and_then(|index: usize| items.get_mut(index)),
            Value::Object(map) => {
                if !is_known_whole {
                    map.entry(key).or_insert(Map::new().into());
                }
                map.get_mut(key)
            }
            _ => None,
        }
        .ok_or(CommandError::BadRequest)?;
    }
    let value = operation["value"].clone();
    let index = last.parse::<usize>().ok();
    match (verb, parent, index) {
        ("add" | "replace", Value::Object(map), _) => {
            map.insert(last.clone(), value);
        }
        ("remove", Value::Object(map), _) => {
            map.remove(last).ok_or(CommandError::BadRequest)?;
        }
        ("add", Value::Array(items), None) if last == "-" => items.push(value),
        ("add", Value::Array(items), Some(at)) if at <= items.len() => items.insert(at, value),
        ("replace", Value::Array(items), Some(at)) if at < items.len() => items[at] = value,
        ("remove", Value::Array(items), Some(at)) if at < items.len() => {
            items.remove(at);
        }
        _ => return Err(CommandError::BadRequest),
    }
    Ok(())
}

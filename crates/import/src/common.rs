//! Small conversions that every kind needs.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, OwnerReference};
use model::cluster::{Kind, Labels, Name, Reference, Time};
use serde_json::Value;

/// The entries of a list that may be absent.
pub fn each<T>(list: &Option<Vec<T>>) -> std::slice::Iter<'_, T> {
    list.as_deref().unwrap_or_default().iter()
}

pub fn names(list: &Option<Vec<String>>) -> Vec<Name> {
    each(list).map(|name| name.as_str().into()).collect()
}

/// The API makes no difference between an empty string and an absent one.
pub fn present(text: &Option<String>) -> Option<Name> {
    text.as_deref().filter(|text| !text.is_empty()).map(Name::from)
}

pub fn is(text: &Option<String>, wanted: &str) -> bool {
    text.as_deref() == Some(wanted)
}

/// Of a condition's status. YAML takes an unquoted `True` for a boolean, which loses its capital.
pub fn is_true(status: &str) -> bool {
    status.eq_ignore_ascii_case("True")
}

/// A number of seconds that the API has as 64 bits, within what the model's times hold.
pub fn seconds(number: i64) -> Time {
    Time::seconds(number.clamp(0, i32::MAX.into()) as i32)
}

pub fn name(metadata: &ObjectMeta) -> Name {
    present(&metadata.name).unwrap_or_default()
}

pub fn namespace(metadata: &ObjectMeta) -> Name {
    present(&metadata.namespace).unwrap_or_else(|| "default".into())
}

pub fn labels(map: &Option<std::collections::BTreeMap<String, String>>) -> Labels {
    Labels(map.iter().flatten().map(|(key, value)| ((**key).into(), (**value).into())).collect())
}

pub fn annotation(metadata: &ObjectMeta, key: &str) -> Option<Name> {
    metadata.annotations.as_ref()?.get(key).map(|value| value.as_str().into())
}

pub fn controller(metadata: &ObjectMeta) -> Option<&OwnerReference> {
    each(&metadata.owner_references).find(|owner| owner.controller == Some(true))
}

pub fn owner(metadata: &ObjectMeta) -> Option<Reference> {
    let OwnerReference { kind, name, .. } = controller(metadata)?;
    Some(Reference {
        kind: Kind::named(kind),
        namespace: namespace(metadata),
        name: name.as_str().into(),
    })
}

/// YAML's `cpu: 2` is a number, where text is meant.
pub fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// kubectl reads YAML 1.1, which has more words for these than `true` and `false`.
pub fn boolean_word(text: &str) -> Option<bool> {
    match text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

/// The one that a slip of the hand could have made into this word.
pub fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let distance = |own: &&str| strsim::osa_distance(&word.to_lowercase(), &own.to_lowercase());
    let slips = |own: &str| 1 + own.len() / 5;
    let is_near =
        |own: &&str| own.len().abs_diff(word.len()) <= slips(own) && distance(own) <= slips(own);
    let exact = known.iter().copied().find(|own| *own == word);
    exact.or_else(|| known.iter().copied().filter(is_near).min_by_key(distance))
}

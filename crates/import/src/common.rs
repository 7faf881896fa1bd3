//! Small conversions that every kind needs.

use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use model::cluster::{Amount, Name, Time};
use serde_json::Value;

use crate::error::{Invalid, Problem};

/// Returns the entries of a list that may be absent.
pub fn each<T>(list: &Option<Vec<T>>) -> std::slice::Iter<'_, T> {
    list.as_deref().unwrap_or_default().iter()
}

pub fn names(list: &Option<Vec<String>>) -> Vec<Name> {
    each(list).map(|name| name.as_str().into()).collect()
}

pub fn texts(names: &[Name]) -> Vec<&str> {
    names.iter().map(|name| name.as_str()).collect()
}

/// The API makes no difference between an empty string and an absent one.
pub fn present(text: &Option<String>) -> Option<Name> {
    text.as_deref().filter(|text| !text.is_empty()).map(Name::from)
}

pub fn is(text: &Option<String>, wanted: &str) -> bool {
    text.as_deref() == Some(wanted)
}

/// Reads a condition's status. YAML takes an unquoted `True` for a boolean, which has no capital.
pub fn is_true(status: &str) -> bool {
    status.eq_ignore_ascii_case("True")
}

/// The API has seconds as 64 bits, which is more than the model's times hold.
pub fn seconds(number: i64) -> Time {
    Time::seconds(number.clamp(0, i32::MAX.into()) as i32)
}

/// Reads a number that may not be negative. `pointer` leads to its field, here and below.
pub fn count(number: Option<i32>, pointer: &str) -> Result<Option<u32>, Invalid> {
    match number {
        Some(number @ ..0) => Err(Problem::Negative(number).at(pointer)),
        _ => Ok(number.map(i32::unsigned_abs)),
    }
}

pub fn amount(value: &Option<IntOrString>, pointer: &str) -> Result<Option<Amount>, Invalid> {
    match value {
        None => Ok(None),
        Some(IntOrString::Int(number)) => Ok(count(Some(*number), pointer)?.map(Amount::Count)),
        Some(IntOrString::String(text)) => match text.strip_suffix('%').map(str::parse) {
            Some(Ok(percent)) => Ok(Some(Amount::Percent(percent))),
            _ => Err(Problem::NotAnAmount.at(pointer)),
        },
    }
}

pub fn export_amount(amount: Amount) -> Value {
    match amount {
        Amount::Count(count) => count.into(),
        Amount::Percent(percent) => format!("{percent}%").into(),
    }
}

/// Returns whether a field has the second of its two values. The first is its default.
pub fn is_second(
    field: &Option<String>,
    choices: [&'static str; 2],
    pointer: &str,
) -> Result<bool, Invalid> {
    let found = field.as_deref().unwrap_or_default();
    if !found.is_empty() && !choices.contains(&found) {
        return Err(Problem::NotAChoice { found: found.into(), choices }.at(pointer));
    }
    Ok(found == choices[1])
}

/// Returns the items of the list at a JSON pointer, or none if there is no list.
pub fn items_at<'a>(
    value: &'a mut Value,
    pointer: &str,
) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    value.pointer_mut(pointer).and_then(Value::as_array_mut).into_iter().flatten()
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

/// Returns the known word that a slip of the hand could have made into this one.
pub fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    if let Some(same) = known.iter().find(|known| **known == word) {
        return Some(same);
    }
    let distance = |known: &&str| strsim::osa_distance(&word.to_lowercase(), &known.to_lowercase());
    let is_near = |known: &&str| {
        let slips = 1 + known.len() / 5;
        known.len().abs_diff(word.len()) <= slips && distance(known) <= slips
    };
    known.iter().copied().filter(is_near).min_by_key(distance)
}

/// Returns a sentence to add to an error, or nothing if no known word is near.
pub fn did_you_mean(word: &str, known: &[&str]) -> String {
    nearest(word, known).map(|near| format!(". Did you mean `{near}`?")).unwrap_or_default()
}

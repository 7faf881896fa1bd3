//! What `kubectl apply` refuses with its default of `--validate=strict`: unknown fields and wrong
//! types.

use model::cluster::Quantity;
use model::phrases::list;
use serde_json::Value;

use super::schema::{Shape, Type};
use super::{Fault, Path};
use crate::common::{boolean_word, nearest};
use crate::time::Instant;

/// The error for an unknown field lists the type's fields, if it has no more than this.
const FEW_FIELDS: usize = 8;

pub fn unknown_fields(manifest: &Value, schema: &Type) -> Vec<Fault> {
    let mut faults = Vec::new();
    schema.walk(manifest, &mut |within, value, path| {
        let (Shape::Struct(..), Value::Object(map)) = (within.shape(), value) else { return };
        for key in map.keys().filter(|key| within.child(key).is_none()) {
            let hint = hint(schema, path, key).map(|hint| format!(". {hint}")).unwrap_or_default();
            let path = path.at(key);
            faults.push(Fault { cause: format!("unknown field \"{path}\"{hint}"), path });
        }
    });
    faults
}

fn has_field(schema: &Type, key: &str) -> bool {
    match schema.shape() {
        Shape::List(item) => has_field(item, key),
        _ => schema.fields().iter().any(|(name, _)| *name == key),
    }
}

/// Says what may have been meant by a key of the struct at `path`.
fn hint(root: &Type, path: &Path, key: &str) -> Option<String> {
    let schema = root.at(path)?;
    let names: Vec<_> = schema.fields().iter().map(|(name, _)| *name).collect();
    if let Some(near) = nearest(key, &names) {
        return Some(format!("Did you mean `{near}`?"));
    }
    if schema.name() == "LabelSelector" {
        return Some("A selector's labels go under `matchLabels`".into());
    }
    let mut outer = path.clone();
    while outer.0.pop().is_some() && !outer.0.is_empty() {
        if root.at(&outer).is_some_and(|it| it.fields().iter().any(|(name, _)| *name == key)) {
            return Some(format!("It belongs further out, in `{outer}`"));
        }
    }
    let inner = schema.fields().iter().filter(|(name, _)| *name != "status");
    if let Some((name, _)) = inner.clone().find(|(_, field)| has_field(field, key)) {
        return Some(format!("Does it belong under `{name}`?"));
    }
    if schema.child("template").and_then(|it| it.child("spec")).is_some_and(|it| has_field(it, key))
    {
        return Some("Does it belong under `template.spec`?".into());
    }
    if names.len() > FEW_FIELDS {
        return None;
    }
    let names: Vec<_> = inner.map(|(name, _)| name.to_string()).collect();
    Some(format!("The fields there are {}", list(&names)))
}

/// This says whether the text at a path has quotes around it, if that is known. Without them,
/// kubectl's YAML takes `yes`, `off` and the like for booleans.
pub type IsQuoted<'a> = &'a dyn Fn(&Path) -> Option<bool>;

/// No cause quotes a value, as the field may be one that must not be passed on.
pub fn wrong_types(manifest: &Value, schema: &Type, is_quoted: IsQuoted) -> Vec<Fault> {
    let mut faults = Vec::new();
    schema.walk(manifest, &mut |field, value, path| {
        let is_boolean = match (value.as_str().and_then(boolean_word), field.shape()) {
            (None, _) => value.is_boolean(),
            (Some(_), Shape::Bool) => is_quoted(path) != Some(true),
            (Some(_), _) => is_quoted(path) == Some(false),
        };
        let value = if is_boolean { &Value::Bool(true) } else { value };
        if !fits(value, field.shape()) && !is_shared_skeleton(value, path) {
            let cause = format!("{path}: {}", mismatch(value, field.shape()));
            faults.push(Fault { path: path.clone(), cause });
        }
    });
    faults
}

/// Links exist that have an empty map in place of this list, and they must open without an error.
fn is_shared_skeleton(value: &Value, path: &Path) -> bool {
    let is_gates = path.0.last().is_some_and(|key| key == "readinessGates");
    is_gates && value.as_object().is_some_and(|map| map.is_empty())
}

fn is_whole(value: &Value, most: f64) -> bool {
    value.as_f64().is_some_and(|number| number.fract() == 0.0 && number.abs() <= most)
}

fn fits(value: &Value, shape: &Shape) -> bool {
    match (shape, value) {
        (Shape::Any, _) | (_, Value::Null) => true,
        (Shape::Text | Shape::IntOrString, Value::String(_)) => true,
        (Shape::Bool, Value::Bool(_)) | (Shape::Quantity, Value::Number(_)) => true,
        (Shape::Int32 | Shape::IntOrString, _) => is_whole(value, i32::MAX.into()),
        (Shape::Int64, _) => is_whole(value, i64::MAX as f64),
        (Shape::Quantity, Value::String(text)) => Quantity::parse(text).is_ok(),
        (Shape::Time, Value::String(text)) => Instant::parse(text).is_ok(),
        (Shape::List(_), _) => value.is_array(),
        (Shape::Map(_) | Shape::Struct(..), _) => value.is_object(),
        _ => false,
    }
}

fn mismatch(value: &Value, shape: &Shape) -> String {
    let expected = match shape {
        Shape::Text | Shape::Any => "text",
        Shape::Bool => "true or false",
        Shape::Int32 if value.is_number() => "a whole number of up to 2147483647",
        Shape::Int32 | Shape::Int64 => "a whole number",
        Shape::IntOrString => "a whole number or text",
        Shape::Quantity => "a quantity such as 2, 500m or 1.5Gi",
        Shape::Time => "a time such as 2026-03-01T14:05:00Z",
        Shape::List(_) => "a list",
        Shape::Map(_) | Shape::Struct(..) => "a map",
    };
    let found = match value {
        Value::Bool(_) => "what YAML reads as a boolean",
        Value::Number(_) if matches!(shape, Shape::Text) => "a number",
        Value::Array(_) => "a list",
        Value::Object(_) => "a map",
        Value::String(_) if !matches!(shape, Shape::Quantity | Shape::Time) => "text",
        _ => return format!("expected {expected}"),
    };
    let is_unquoted_text = matches!(shape, Shape::Text) && !value.is_array() && !value.is_object();
    let advice = if is_unquoted_text { ". Put it in quotes" } else { "" };
    format!("found {found}, expected {expected}{advice}")
}

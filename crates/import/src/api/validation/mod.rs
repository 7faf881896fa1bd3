//! The API server's own checks, in its own words, for the fields that the model reads
//! (`pkg/apis/*/validation/validation.go`).

mod objects;
mod pod;

use model::cluster::syntax::{LONGEST_LABEL, is_label_key, is_label_value};
use model::cluster::{Kind, Quantity};
use model::phrases::excerpt;
use serde_json::Value;

use super::schema::Type;
use super::{Fault, Path};
use crate::common::{nearest, text_of};

pub fn validate(kind: Kind, manifest: &Value) -> Vec<Fault> {
    let mut faults = Vec::new();
    Type::of(kind).walk(manifest, &mut |own, value, path| {
        let is_status = path.0.first().is_some_and(|key| key == "status");
        if value.is_object() && !is_status {
            let mut check = Check { value, path, faults: &mut faults };
            if path.0.is_empty() {
                objects::check_names(&mut check, kind);
            }
            objects::check(&mut check, own.name());
            pod::check(&mut check, own.name());
        }
    });
    faults
}

/// The checks of one struct. A `field` is a JSON pointer from there, less its first slash.
struct Check<'a> {
    value: &'a Value,
    path: &'a Path,
    faults: &'a mut Vec<Fault>,
}

impl<'a> Check<'a> {
    fn get(&self, field: &str) -> &'a Value {
        self.value.pointer(&format!("/{field}")).unwrap_or(&Value::Null)
    }

    fn text(&self, field: &str) -> &'a str {
        self.get(field).as_str().unwrap_or_default()
    }

    fn items(&self, field: &str) -> &'a [Value] {
        self.get(field).as_array().map_or(&[], Vec::as_slice)
    }

    fn quantity(&self, field: &str) -> Option<Quantity> {
        Quantity::parse(&text_of(self.get(field))?).ok()
    }

    fn path_of(&self, field: &str) -> Path {
        let mut path = self.path.clone();
        path.0.extend(Path::of_pointer(&format!("/{field}")).0);
        path
    }

    fn fail(&mut self, field: &str, why: &str) {
        let path = self.path_of(field);
        self.faults.push(Fault { cause: format!("{path}: {why}"), path });
    }

    /// For one entry of a map, which the server blames on the map.
    fn fail_entry(&mut self, field: &str, key: &str, why: &str) {
        let path = self.path_of(field);
        self.faults.push(Fault { cause: format!("{path}: {why}"), path: path.at(key) });
    }

    fn invalid(&mut self, field: &str, why: &str) {
        let value = match self.get(field) {
            Value::String(text) => excerpt(text),
            other => other.to_string(),
        };
        self.fail(field, &format!("Invalid value: {value}: {why}"));
    }

    fn require(&mut self, field: &str) {
        let value = self.get(field);
        if value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty) {
            self.fail(field, "Required value");
        }
    }

    /// Unless the field is left out.
    fn one_of(&mut self, field: &str, supported: &[&str]) {
        let text = self.text(field);
        if text.is_empty() || supported.contains(&text) {
            return;
        }
        let all: Vec<_> = supported.iter().map(|it| excerpt(it)).collect();
        let hint = nearest(text, supported).map(|near| format!(". Did you mean `{near}`?"));
        let (text, all, hint) = (excerpt(text), all.join(", "), hint.unwrap_or_default());
        self.fail(field, &format!("Unsupported value: {text}: supported values: {all}{hint}"));
    }

    /// Unless the field is left out.
    fn within(&mut self, field: &str, least: i64, most: i64) {
        if self.get(field).as_i64().is_some_and(|number| number < least || number > most) {
            self.invalid(field, &format!("must be between {least} and {most}, inclusive"));
        }
    }

    fn at_least(&mut self, field: &str, least: i64) {
        if self.get(field).as_i64().is_some_and(|number| number < least) {
            self.invalid(field, &format!("must be greater than or equal to {least}"));
        }
    }

    fn label_key(&mut self, field: &str) {
        let key = self.text(field);
        if !key.is_empty() && !is_label_key(key) {
            self.invalid(field, &label_rule("key"));
        }
    }

    fn labels(&mut self, field: &str) {
        for (key, value) in self.get(field).as_object().into_iter().flatten() {
            let value = value.as_str().unwrap_or_default();
            let (text, part) = if !is_label_key(key) {
                (&**key, "key")
            } else if !is_label_value(value) {
                (value, "value")
            } else {
                continue;
            };
            let why = format!("Invalid value: {}: {}", excerpt(text), label_rule(part));
            self.fail_entry(field, key, &why);
        }
    }
}

fn label_rule(part: &str) -> String {
    let prefix = if part == "key" { ", after any prefix such as example.com/" } else { "" };
    format!(
        "a label's {part} has up to {LONGEST_LABEL} letters, digits, '-', '_' or '.'{prefix}, and \
         starts and ends with a letter or a digit"
    )
}

//! PriorityClasses.

use k8s_openapi::api::scheduling::v1 as scheduling;
use model::cluster::PriorityClass;
use serde_json::{Value, json};

use crate::api::fields::ApiType;
use crate::api::validation::Check;
use crate::common::is;
use crate::kinds::metadata;

pub(super) const API_TYPES: &[ApiType] =
    &[ApiType::new("PriorityClass", &["metadata", "value", "globalDefault", "preemptionPolicy"])
        .harmless(&["description"])
        .checked_by(check)];

pub(super) const IMMUTABLE: &[&str] = &["/value", "/preemptionPolicy"];

const HIGHEST_USER_PRIORITY: i64 = 1_000_000_000;

fn check(check: &mut Check) {
    check.one_of("preemptionPolicy", &["Never", "PreemptLowerPriority"]);
    if !check.text("metadata/name").starts_with("system-") {
        check.within("value", i32::MIN.into(), HIGHEST_USER_PRIORITY);
    }
}

pub fn read(class: &scheduling::PriorityClass) -> PriorityClass {
    PriorityClass {
        meta: metadata::global(&class.metadata),
        value: class.value.unwrap_or(0),
        global_default: class.global_default == Some(true),
        never_preempts: is(&class.preemption_policy, "Never"),
    }
}

pub(super) fn export(class: &PriorityClass) -> Value {
    json!({
        "value": class.value,
        "globalDefault": class.global_default,
        "preemptionPolicy": if class.never_preempts { "Never" } else { "PreemptLowerPriority" },
    })
}

pub(super) fn update(live: &mut PriorityClass, new: &PriorityClass) {
    live.global_default = new.global_default;
}

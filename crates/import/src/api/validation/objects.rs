//! The checks of names, workloads, budgets, classes and volumes.

use model::cluster::syntax::{is_dns_label, is_dns_subdomain};
use model::cluster::{Kind, Quantity, Workload};
use serde_json::Value;

use super::Check;

pub(super) const DNS_LABEL: &str = "must be up to 63 lower case letters, digits or '-', and \
    start and end with a letter or a digit";
const DNS_SUBDOMAIN: &str = "must be up to 253 lower case letters, digits, '-' or '.', and \
    start and end with a letter or a digit";
const ACCESS_MODES: [&str; 4] =
    ["ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod"];
const HIGHEST_USER_PRIORITY: i64 = 1_000_000_000;

pub(super) fn check_names(check: &mut Check, kind: Kind) {
    let name = check.text("metadata/name");
    match kind {
        _ if name.is_empty() => {}
        Kind::PodDisruptionBudget | Kind::CsiDriver => {}
        Kind::Namespace | Kind::StatefulSet if !is_dns_label(name) => {
            check.invalid("metadata/name", DNS_LABEL);
        }
        _ if !is_dns_subdomain(name) => check.invalid("metadata/name", DNS_SUBDOMAIN),
        _ => {}
    }
    let namespace = check.text("metadata/namespace");
    if kind.is_namespaced() && !namespace.is_empty() && !is_dns_label(namespace) {
        check.invalid("metadata/namespace", DNS_LABEL);
    }
}

pub(super) fn check(check: &mut Check, type_name: &str) {
    match type_name {
        "ObjectMeta" => check.labels("labels"),
        "Taint" => {
            check.require("key");
            check.label_key("key");
        }
        "DeploymentSpec" => {
            workload(check);
            progress_deadline(check);
            percentage(check, "strategy/rollingUpdate/maxUnavailable");
        }
        "ReplicaSetSpec" | "StatefulSetSpec" | "DaemonSetSpec" => workload(check),
        "RollingUpdateDaemonSet" => daemon_set_limits(check),
        "StatefulSetUpdateStrategy" => stateful_set_strategy(check),
        "PodDisruptionBudgetSpec" => {
            percentage(check, "minAvailable");
            percentage(check, "maxUnavailable");
        }
        "PriorityClass" => {
            check.one_of("preemptionPolicy", &["Never", "PreemptLowerPriority"]);
            if !check.text("metadata/name").starts_with("system-") {
                check.within("value", i32::MIN.into(), HIGHEST_USER_PRIORITY);
            }
        }
        "PersistentVolumeClaimSpec" => storage(check, "resources/requests/storage"),
        "PersistentVolumeSpec" => {
            storage(check, "capacity/storage");
            check.one_of("persistentVolumeReclaimPolicy", &["Delete", "Recycle", "Retain"]);
        }
        "VolumeNodeAffinity" => check.require("required"),
        "CSIPersistentVolumeSource" => {
            check.require("driver");
            check.require("volumeHandle");
        }
        "StorageClass" => {
            check.one_of("reclaimPolicy", &["Delete", "Retain"]);
            check.one_of("volumeBindingMode", &["Immediate", "WaitForFirstConsumer"]);
        }
        _ => {}
    }
}

fn workload(check: &mut Check) {
    check.at_least("minReadySeconds", 0);
    check.at_least("revisionHistoryLimit", 0);
}

fn progress_deadline(check: &mut Check) {
    let usual = Workload::DEFAULT_PROGRESS_DEADLINE.as_seconds().into();
    let deadline = check.get("progressDeadlineSeconds").as_i64().unwrap_or(usual);
    if deadline <= check.get("minReadySeconds").as_i64().unwrap_or(0) {
        let why = format!("Invalid value: {deadline}: must be greater than minReadySeconds");
        check.fail("progressDeadlineSeconds", &why);
    }
}

fn percentage(check: &mut Check, field: &str) {
    let percent = check.text(field).strip_suffix('%').and_then(|it| it.parse::<u64>().ok());
    if percent > Some(100) {
        check.invalid(field, "must not be greater than 100%");
    }
}

fn daemon_set_limits(check: &mut Check) {
    percentage(check, "maxSurge");
    percentage(check, "maxUnavailable");
    let is_zero = |value: &Value| *value == 0 || value == "0%";
    let surge = check.get("maxSurge");
    // A maxUnavailable that is left out is 1.
    if !surge.is_null() && !is_zero(surge) && !is_zero(check.get("maxUnavailable")) {
        check.invalid("maxSurge", "may not be set when maxUnavailable is non-zero");
    }
}

fn stateful_set_strategy(check: &mut Check) {
    if check.text("type") == "OnDelete" && !check.get("rollingUpdate").is_null() {
        let partition = check.get("rollingUpdate/partition").as_i64().unwrap_or(0);
        let why = format!(
            "Invalid value: {{\"Partition\":{partition},\"MaxUnavailable\":null}}: only allowed for \
             updateStrategy 'RollingUpdate'"
        );
        check.fail("rollingUpdate", &why);
    }
}

/// Of a claim or a volume.
fn storage(check: &mut Check, size: &str) {
    check.require("accessModes");
    let modes = check.items("accessModes");
    for index in 0..modes.len() {
        check.one_of(&format!("accessModes/{index}"), &ACCESS_MODES);
    }
    if modes.len() > 1 && modes.iter().any(|mode| mode == "ReadWriteOncePod") {
        check
            .fail("accessModes", "Forbidden: may not use ReadWriteOncePod with other access modes");
    }
    check.require(size);
    if check.quantity(size) == Some(Quantity::default()) {
        check.invalid(size, "must be greater than zero");
    }
    check.one_of("volumeMode", &["Block", "Filesystem"]);
}

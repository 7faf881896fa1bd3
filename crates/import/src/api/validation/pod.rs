//! The checks of a Pod's spec, and of the selectors in it.

use std::collections::BTreeSet;

use model::cluster::syntax::is_dns_label;
use model::cluster::{CPU, MEMORY, Quantity};
use model::phrases::excerpt;

use super::Check;
use super::objects::DNS_LABEL;
use crate::common::{nearest, text_of};

const STANDARD_RESOURCES: [&str; 3] = [CPU, MEMORY, "ephemeral-storage"];
const MOST_PORT: i64 = 65535;

pub(super) fn check(check: &mut Check, type_name: &str) {
    match type_name {
        "PodSpec" => pod_spec(check),
        "Container" => {
            check.require("image");
            check.one_of("restartPolicy", &["Always", "Never", "OnFailure"]);
            check.at_least("readinessProbe/initialDelaySeconds", 0);
        }
        "ContainerPort" => {
            check.require("containerPort");
            check.within("containerPort", 1, MOST_PORT);
            check.within("hostPort", 0, MOST_PORT);
            check.one_of("protocol", &["SCTP", "TCP", "UDP"]);
        }
        "ResourceRequirements" => resources(check),
        "PersistentVolumeClaimVolumeSource" => check.require("claimName"),
        "EphemeralVolumeSource" => check.require("volumeClaimTemplate"),
        "Toleration" => toleration(check),
        "TopologySpreadConstraint" => spread_constraint(check),
        "PodAffinityTerm" => {
            check.require("topologyKey");
            check.label_key("topologyKey");
        }
        "PreferredSchedulingTerm" | "WeightedPodAffinityTerm" => {
            check.require("weight");
            check.within("weight", 1, 100);
        }
        "NodeSelector" => check.require("nodeSelectorTerms"),
        "NodeSelectorRequirement" => {
            requirement(check, &["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]);
        }
        "LabelSelector" => check.labels("matchLabels"),
        "LabelSelectorRequirement" => {
            requirement(check, &["In", "NotIn", "Exists", "DoesNotExist"])
        }
        _ => {}
    }
}

fn pod_spec(check: &mut Check) {
    check.require("containers");
    unique_names(check, &["initContainers", "containers"]);
    unique_names(check, &["volumes"]);
    check.labels("nodeSelector");
    check.one_of("preemptionPolicy", &["Never", "PreemptLowerPriority"]);
    if check.path.0.iter().any(|key| key == "template") {
        check.one_of("restartPolicy", &["Always"]);
    } else {
        check.one_of("restartPolicy", &["Always", "OnFailure", "Never"]);
    }
}

fn unique_names(check: &mut Check, lists: &[&str]) {
    let mut seen = BTreeSet::new();
    for list in lists {
        for index in 0..check.items(list).len() {
            let field = format!("{list}/{index}/name");
            let name = check.text(&field);
            if name.is_empty() {
                check.require(&field);
            } else if !is_dns_label(name) {
                check.invalid(&field, DNS_LABEL);
            } else if !seen.insert(name) {
                check.fail(&field, &format!("Duplicate value: {}", excerpt(name)));
            }
        }
    }
}

fn resources(check: &mut Check) {
    for list in ["limits", "requests"] {
        for name in check.get(list).as_object().into_iter().flat_map(|map| map.keys()) {
            let is_known = STANDARD_RESOURCES.contains(&&**name) || name.starts_with("hugepages-");
            if !is_known && !name.contains('/') {
                let near = nearest(name, &STANDARD_RESOURCES);
                let hint = near.map(|near| format!(". Did you mean `{near}`?")).unwrap_or_default();
                let rule = "must be a standard resource type or fully qualified";
                check.fail_entry(
                    list,
                    name,
                    &format!("Invalid value: {}: {rule}{hint}", excerpt(name)),
                );
            }
        }
    }
    for (name, request) in check.get("requests").as_object().into_iter().flatten() {
        let limit = text_of(&check.get("limits")[name]);
        if let Some(why) = request_fault(name, &text_of(request).unwrap_or_default(), limit) {
            check.fail_entry("requests", name, &why);
        }
    }
}

fn request_fault(name: &str, request: &str, limit: Option<String>) -> Option<String> {
    let is_extended = name.contains('/') && !name.contains("kubernetes.io/");
    let can_overcommit = !is_extended && !name.starts_with("hugepages-");
    let rule = match limit {
        None if can_overcommit => return None,
        None => format!("a limit of {name} must be set too, as it can't be overcommitted"),
        Some(limit) => {
            let (wanted, most) = (Quantity::parse(request).ok()?, Quantity::parse(&limit).ok()?);
            if !can_overcommit && wanted != most {
                format!("must be equal to {name} limit of {limit}")
            } else if wanted > most {
                format!("must be less than or equal to {name} limit of {limit}")
            } else {
                return None;
            }
        }
    };
    Some(format!("Invalid value: {}: {rule}", excerpt(request)))
}

fn toleration(check: &mut Check) {
    check.label_key("key");
    check.one_of("operator", &["Equal", "Exists"]);
    let exists = check.text("operator") == "Exists";
    if !exists && check.text("key").is_empty() {
        check.fail("operator", "must be Exists when `key` is empty");
    }
    if exists && !check.text("value").is_empty() {
        check.invalid("value", "value must be empty when `operator` is 'Exists'");
    }
    if !check.get("tolerationSeconds").is_null() && check.text("effect") != "NoExecute" {
        check.fail("effect", "must be 'NoExecute' when `tolerationSeconds` is set");
    }
}

fn spread_constraint(check: &mut Check) {
    for field in ["maxSkew", "topologyKey", "whenUnsatisfiable"] {
        check.require(field);
    }
    check.at_least("maxSkew", 1);
    check.at_least("minDomains", 1);
    check.one_of("whenUnsatisfiable", &["DoNotSchedule", "ScheduleAnyway"]);
    check.one_of("nodeAffinityPolicy", &["Honor", "Ignore"]);
    check.one_of("nodeTaintsPolicy", &["Honor", "Ignore"]);
    if !check.get("minDomains").is_null() && check.text("whenUnsatisfiable") == "ScheduleAnyway" {
        check.invalid("minDomains", "can only use minDomains if whenUnsatisfiable=DoNotSchedule");
    }
}

fn requirement(check: &mut Check, operators: &[&str]) {
    check.require("key");
    check.label_key("key");
    check.require("operator");
    check.one_of("operator", operators);
    let why = match (check.text("operator"), check.items("values").len()) {
        ("In" | "NotIn", 0) => {
            "Required value: must be specified when `operator` is 'In' or 'NotIn'"
        }
        ("Exists" | "DoesNotExist", 1..) => {
            "Forbidden: may not be specified when `operator` is 'Exists' or 'DoesNotExist'"
        }
        ("Gt" | "Lt", 0 | 2..) => {
            "Required value: must be specified single value when `operator` is 'Lt' or 'Gt'"
        }
        _ => return,
    };
    check.fail("values", why);
}

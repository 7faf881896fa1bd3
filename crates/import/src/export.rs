//! An object of the model as a manifest, with the fields that the model keeps and a patch may meet.

use model::cluster::{
    Amount, AnyObject, Kind, LabelSelector, Labels, Name, PersistentVolume, PersistentVolumeClaim,
    PodSpec, Reference, Storage, StorageClass, Strategy, Taint, Template, Workload,
};
use serde_json::{Value, json};

use super::api::schema::Type;
use super::pod::RESTARTED_AT;
use super::storage::{CLAIM_PROTECTION, IS_DEFAULT_CLASS, VOLUME_PROTECTION};

fn texts(names: &[Name]) -> Vec<&str> {
    names.iter().map(|name| name.as_str()).collect()
}

fn labels(labels: &Labels) -> Value {
    labels.0.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect()
}

fn amount(amount: Amount) -> Value {
    match amount {
        Amount::Count(count) => count.into(),
        Amount::Percent(percent) => format!("{percent}%").into(),
    }
}

/// A rule with one value is written as a label, which is how nearly every manifest has it.
fn selector(selector: &LabelSelector) -> Value {
    let (mut pairs, mut rules) = (serde_json::Map::new(), Vec::new());
    for rule in &selector.0 {
        match (format!("{:?}", rule.operator), &rule.values[..]) {
            (operator, [value]) if operator == "In" => {
                drop(pairs.insert(rule.key.to_string(), value.as_str().into()))
            }
            (operator, values) => {
                rules.push(json!({"key": *rule.key, "operator": operator, "values": texts(values)}))
            }
        }
    }
    json!({"matchLabels": pairs, "matchExpressions": rules})
}

pub fn export(live: &AnyObject) -> Value {
    let Reference { namespace, name, .. } = live.reference();
    let mut finalizers = texts(&live.finalizers);
    let mut manifest = match live {
        AnyObject::Node(node) => {
            let taints: Value = node.taints.iter().map(taint).collect();
            json!({"spec": {"unschedulable": node.unschedulable, "taints": taints}})
        }
        AnyObject::Pod(pod) => json!({"spec": pod_spec(&pod.spec)}),
        AnyObject::Workload(workload) => json!({"spec": workload_spec(workload)}),
        AnyObject::Budget(budget) => json!({"spec": {
            "selector": budget.selector.as_ref().map(selector),
            "minAvailable": budget.min_available.map(amount),
            "maxUnavailable": budget.max_unavailable.map(amount),
            "unhealthyPodEvictionPolicy": budget.always_allows_unhealthy.then_some("AlwaysAllow"),
        }}),
        AnyObject::PriorityClass(class) => json!({
            "value": class.value,
            "globalDefault": class.global_default,
            "preemptionPolicy": if class.never_preempts { "Never" } else { "PreemptLowerPriority" },
        }),
        AnyObject::Claim(claim) => {
            if !claim.unprotected {
                finalizers.insert(0, CLAIM_PROTECTION);
            }
            json!({"spec": claim_spec(claim)})
        }
        AnyObject::Volume(volume) => {
            if !volume.unprotected {
                finalizers.insert(0, VOLUME_PROTECTION);
            }
            json!({"spec": volume_spec(volume)})
        }
        AnyObject::StorageClass(class) => storage_class(class),
        AnyObject::CsiDriver(driver) => json!({"spec": {"attachRequired": driver.attach_required}}),
        AnyObject::Namespace(_) => json!({"spec": {}}),
    };
    let metadata = &mut manifest["metadata"];
    metadata["name"] = name.as_str().into();
    metadata["namespace"] = namespace.as_str().into();
    metadata["labels"] = labels(&live.labels);
    metadata["finalizers"] = finalizers.into();
    manifest
}

fn taint(taint: &Taint) -> Value {
    json!({"key": *taint.key, "value": *taint.value, "effect": format!("{:?}", taint.effect)})
}

fn pod_spec(spec: &PodSpec) -> Value {
    let containers = spec.container_names.iter().zip(&spec.images);
    let containers: Vec<_> =
        containers.map(|(name, image)| json!({"name": **name, "image": **image})).collect();
    let (init, own) = containers.split_at(spec.init_containers.min(containers.len()));
    let gates: Value = spec.scheduling_gates.iter().map(|name| json!({"name": **name})).collect();
    json!({
        "initContainers": init,
        "containers": own,
        "schedulingGates": gates,
        "nodeSelector": labels(&spec.node_selector),
        "tolerations": [],
    })
}

/// What a claim and a volume have in common.
fn storage_spec(storage: &Storage) -> Value {
    json!({
        "storageClassName": *storage.class,
        "accessModes": texts(&storage.access_modes),
        "volumeMode": if storage.block { "Block" } else { "Filesystem" },
    })
}

fn claim_spec(claim: &PersistentVolumeClaim) -> Value {
    let mut spec = storage_spec(&claim.wants);
    spec["resources"] = json!({"requests": {"storage": claim.wants.bytes}});
    spec["volumeName"] = claim.volume_name.map(Name::as_str).into();
    if claim.takes_default_class {
        spec["storageClassName"] = Value::Null;
    }
    if !claim.selector.0.is_empty() {
        spec["selector"] = selector(&claim.selector);
    }
    spec
}

fn volume_spec(volume: &PersistentVolume) -> Value {
    let mut spec = storage_spec(&volume.offers);
    spec["capacity"] = json!({"storage": volume.offers.bytes});
    spec["persistentVolumeReclaimPolicy"] =
        if volume.deleted_on_release { "Delete".into() } else { "Retain".into() };
    if let Some(claim) = volume.claim_ref {
        spec["claimRef"] = json!({"namespace": *claim.namespace, "name": *claim.name, "uid": claim.uid.as_deref()});
    }
    spec
}

fn storage_class(class: &StorageClass) -> Value {
    let mode = if class.waits_for_first_consumer { "WaitForFirstConsumer" } else { "Immediate" };
    json!({
        "metadata": {"annotations": {IS_DEFAULT_CLASS: class.is_default.to_string()}},
        "provisioner": *class.provisioner,
        "reclaimPolicy": if class.retains { "Retain" } else { "Delete" },
        "volumeBindingMode": mode,
        "allowVolumeExpansion": class.allows_expansion,
    })
}

fn workload_spec(workload: &Workload) -> Value {
    let strategy = match workload.strategy {
        Strategy::RollingUpdate { max_surge, max_unavailable } => {
            let limits =
                json!({"maxSurge": amount(max_surge), "maxUnavailable": amount(max_unavailable)});
            json!({"type": "RollingUpdate", "rollingUpdate": limits})
        }
        Strategy::Partitioned(partition) => {
            json!({"type": "RollingUpdate", "rollingUpdate": partition.map(|it| json!({"partition": it}))})
        }
        Strategy::Recreate => json!({"type": "Recreate"}),
        Strategy::OnDelete => json!({"type": "OnDelete"}),
    };
    let (stateful, policy) =
        (&workload.stateful, |deletes| if deletes { "Delete" } else { "Retain" });
    // Only their names, which hide the volumes that have them too.
    let claims = stateful
        .claim_templates
        .iter()
        .map(|it| json!({"metadata": {"name": *it.name}, "spec": {}}));
    let mut spec = json!({
        "replicas": workload.replicas,
        "selector": selector(&workload.selector),
        "template": template(&workload.template),
        "minReadySeconds": workload.min_ready.as_seconds(),
        "paused": workload.paused,
        "progressDeadlineSeconds": workload.progress_deadline.as_seconds(),
        (if workload.kind == Kind::Deployment { "strategy" } else { "updateStrategy" }): strategy,
        "revisionHistoryLimit": workload.history_limit,
        "serviceName": *stateful.service_name,
        "podManagementPolicy": if stateful.parallel { "Parallel" } else { "OrderedReady" },
        "ordinals": {"start": stateful.first_ordinal},
        "volumeClaimTemplates": Value::from_iter(claims),
        "persistentVolumeClaimRetentionPolicy": {
            "whenScaled": policy(stateful.deletes_claims_when_scaled),
            "whenDeleted": policy(stateful.deletes_claims_when_deleted),
        },
    });
    let own = Type::of(workload.kind).child("spec").cloned().unwrap_or_default();
    if let Value::Object(map) = &mut spec {
        map.retain(|key, _| own.child(key).is_some());
    }
    spec
}

/// Its source, with what commands may have changed put back in.
fn template(template: &Template) -> Value {
    let mut value: Value = serde_json::from_str(&template.source).unwrap_or_default();
    let mut images = template.spec.images.iter();
    for list in ["/spec/initContainers", "/spec/containers"] {
        let containers =
            value.pointer_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        for (container, image) in containers.zip(&mut images) {
            container["image"] = image.as_str().into();
        }
    }
    if let Some((time, Value::Object(metadata))) =
        template.spec.restarted_at.zip(value.get_mut("metadata"))
        && let Value::Object(annotations) = metadata.entry("annotations").or_insert(json!({}))
    {
        annotations.insert(RESTARTED_AT.into(), time.as_str().into());
    }
    value
}

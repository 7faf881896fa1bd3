//! Changes an object of the model by way of its manifest: writes out the fields that may change,
//! lets a patch edit those, and reads them back.

use std::rc::Rc;

use serde_json::{Value, json};

use super::pod::{READY_AFTER, RESTARTED_AT};
use super::storage::{CLAIM_PROTECTION, IS_DEFAULT_CLASS, VOLUME_PROTECTION};
use super::{object, workload};
use crate::cluster::{
    Amount, AnyObject, Kind, LabelSelector, Labels, Name, Pod, PodSpec, Reference, Strategy, Taint,
    Template, Workload,
};

/// `changed` has the paths of the fields that the edit is meant to change. An error is kubectl's line.
pub fn update(
    live: &AnyObject,
    changed: &[String],
    edit: &dyn Fn(&mut Value) -> Result<(), String>,
) -> Result<AnyObject, String> {
    let Reference { kind, name, .. } = live.reference();
    let edited = || {
        if let Some(path) = changed.iter().find(|path| is_immutable(live, path)) {
            return Err(format!("{path}: field is immutable"));
        }
        let mut manifest = export(live);
        edit(&mut manifest)?;
        let mut new = object(kind, &manifest)?;
        if let (AnyObject::Workload(old), AnyObject::Workload(new)) = (live, &mut new)
            && let AnyObject::Workload(written) = object(kind, &export(live))?
        {
            let (live, written) = (&old.template.spec, &written.template.spec);
            new.template = Rc::new(new.template.edited(|spec| keep_unwritten(spec, live, written)));
        }
        adopt(live.clone(), new, &manifest)
    };
    edited().map_err(|why| format!("The {} \"{name}\" is invalid: {why}", kind.name()))
}

fn is_immutable(live: &AnyObject, path: &str) -> bool {
    let among = |fields: &[&str]| fields.iter().any(|field| path.starts_with(field));
    match live {
        AnyObject::Pod(_) => {
            among(&["spec."])
                && !among(&[
                    "spec.containers.name",
                    "spec.containers.image",
                    "spec.tolerations",
                    "spec.schedulingGates",
                ])
        }
        AnyObject::Workload(_) => among(&[
            "spec.selector",
            "spec.volumeClaimTemplates",
            "spec.serviceName",
            "spec.podManagementPolicy",
        ]),
        AnyObject::Claim(claim) => {
            among(&["spec.accessModes", "spec.selector", "spec.volumeMode"])
                || among(&["spec.storageClassName"]) && !claim.takes_default_class
                || among(&["spec.volumeName"]) && claim.volume_name.is_some()
                || among(&["spec.resources"]) && !claim.is_bound()
        }
        AnyObject::Volume(_) => among(&[
            "spec.csi",
            "spec.local",
            "spec.hostPath",
            "spec.nfs",
            "spec.nodeAffinity",
            "spec.volumeMode",
        ]),
        AnyObject::StorageClass(_) => {
            among(&["provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"])
        }
        AnyObject::PriorityClass(_) => among(&["value", "preemptionPolicy"]),
        AnyObject::CsiDriver(_) => among(&["spec.attachRequired"]),
        AnyObject::Node(_) | AnyObject::Budget(_) | AnyObject::Namespace(_) => false,
    }
}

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

fn export(live: &AnyObject) -> Value {
    let Reference { namespace, name, .. } = live.reference();
    let mut finalizers = texts(live.finalizers());
    let mut manifest = match live {
        AnyObject::Node(node) => {
            let taint = |it: &Taint| json!({"key": *it.key, "value": *it.value, "effect": format!("{:?}", it.effect)});
            let taints: Value = node.taints.iter().map(taint).collect();
            json!({"spec": {"unschedulable": node.unschedulable, "taints": taints}})
        }
        AnyObject::Pod(pod) => {
            let gates = Vec::from_iter(pod.spec.gated.then(|| json!({"name": "gate"})));
            json!({"spec": {"containers": [], "schedulingGates": gates, "tolerations": []}})
        }
        AnyObject::Workload(workload) => json!({"spec": workload_spec(workload)}),
        AnyObject::Budget(budget) => json!({"spec": {
            "selector": budget.selector.as_ref().map(selector),
            "minAvailable": budget.min_available.map(amount),
            "maxUnavailable": budget.max_unavailable.map(amount),
            "unhealthyPodEvictionPolicy": budget.always_allows_unhealthy.then_some("AlwaysAllow"),
        }}),
        AnyObject::PriorityClass(class) => {
            json!({"value": class.value, "globalDefault": class.global_default})
        }
        AnyObject::Claim(claim) => {
            finalizers.splice(0..0, (!claim.unprotected).then_some(CLAIM_PROTECTION));
            json!({"spec": {"resources": {"requests": {"storage": claim.wants.bytes}}}})
        }
        AnyObject::Volume(volume) => {
            finalizers.splice(0..0, (!volume.unprotected).then_some(VOLUME_PROTECTION));
            let claim = volume.claim_ref.map(|it| json!({"namespace": *it.namespace, "name": *it.name, "uid": it.uid.as_deref()}));
            json!({"spec": {
                "claimRef": claim,
                "persistentVolumeReclaimPolicy": if volume.deleted_on_release { "Delete" } else { "Retain" },
                "storageClassName": *volume.offers.class,
                "capacity": {"storage": volume.offers.bytes},
                "accessModes": texts(&volume.offers.access_modes),
            }})
        }
        AnyObject::StorageClass(class) => json!({
            "metadata": {"annotations": {IS_DEFAULT_CLASS: class.is_default.to_string()}},
            "provisioner": *class.provisioner,
        }),
        AnyObject::CsiDriver(_) | AnyObject::Namespace(_) => json!({"spec": {}}),
    };
    let metadata = &mut manifest["metadata"];
    metadata["name"] = name.as_str().into();
    metadata["namespace"] = namespace.as_str().into();
    metadata["labels"] = labels(live.labels());
    metadata["finalizers"] = finalizers.into();
    manifest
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
    json!({
        "replicas": workload.replicas,
        "selector": selector(&workload.selector),
        "template": template(&workload.template),
        "minReadySeconds": workload.min_ready.as_seconds(),
        "paused": workload.paused,
        "progressDeadlineSeconds": workload.progress_deadline.as_seconds(),
        (if workload.kind == Kind::Deployment { "strategy" } else { "updateStrategy" }): strategy,
        "ordinals": {"start": stateful.first_ordinal},
        "volumeClaimTemplates": Value::from_iter(claims),
        "persistentVolumeClaimRetentionPolicy": {
            "whenScaled": policy(stateful.deletes_claims_when_scaled),
            "whenDeleted": policy(stateful.deletes_claims_when_deleted),
        },
    })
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

/// A template's source lacks what admission gave to its Pods in a snapshot, and what `edit-spec`
/// changed. Such a field stays as it is `live`, unless the patch has changed it from as `written`.
fn keep_unwritten(new: &mut PodSpec, live: &PodSpec, written: &PodSpec) {
    macro_rules! keep {
        ($($field:ident),*) => {$(
            if new.$field == written.$field {
                new.$field = live.$field.clone();
            }
        )*};
    }
    keep!(requests, non_zero_requests, container_requests, has_empty_dir, edits);
    keep!(tolerations, node_selector, required_node_affinity, pod_affinity, topology_spread);
}

/// Takes the fields that may change from the new object, and the rest from the live one.
fn adopt(mut live: AnyObject, new: AnyObject, manifest: &Value) -> Result<AnyObject, String> {
    // The controller puts its finalizer back on whatever is not being deleted.
    let lacks = |finalizer| {
        manifest["metadata"]["finalizers"]
            .as_array()
            .is_none_or(|all| !all.contains(&json!(finalizer)))
    };
    *live.labels_mut() = new.labels().clone();
    match (&mut live, new) {
        (AnyObject::Node(node), AnyObject::Node(new)) => {
            let old = std::mem::replace(&mut node.taints, new.taints);
            for taint in &mut node.taints {
                let same = old.iter().find(|it| (it.key, it.effect) == (taint.key, taint.effect));
                taint.added_at = same.and_then(|it| it.added_at);
            }
            node.unschedulable = new.unschedulable;
        }
        (AnyObject::Pod(pod), AnyObject::Pod(new)) => adopt_pod(pod, new, manifest),
        (AnyObject::Workload(workload), AnyObject::Workload(new)) => {
            let old = std::mem::replace(workload, new);
            (workload.selector, workload.status) = (old.selector, old.status);
            (workload.owner, workload.created_at, workload.terminating) =
                (old.owner, old.created_at, old.terminating);
            (workload.stateful.parallel, workload.stateful.claim_templates) =
                (old.stateful.parallel, old.stateful.claim_templates);
            if workload.template.hash == old.template.hash {
                workload.template = old.template;
            }
            workload::validate(workload)?;
        }
        (AnyObject::Budget(budget), AnyObject::Budget(new)) => {
            budget.status = std::mem::replace(budget, new).status;
        }
        (AnyObject::PriorityClass(class), AnyObject::PriorityClass(new)) => {
            class.global_default = new.global_default
        }
        (AnyObject::Claim(claim), AnyObject::Claim(new)) => {
            (claim.finalizers, claim.wants.bytes) = (new.finalizers, new.wants.bytes);
            claim.unprotected = claim.deleting && lacks(CLAIM_PROTECTION);
            if claim.takes_default_class {
                (claim.wants.class, claim.takes_default_class) =
                    (new.wants.class, new.takes_default_class);
            }
            if claim.volume_name.is_none() {
                (claim.volume_name, claim.bind_pending) = (new.volume_name, new.bind_pending);
            }
        }
        (AnyObject::Volume(volume), AnyObject::Volume(new)) => {
            (volume.finalizers, volume.claim_ref) = (new.finalizers, new.claim_ref);
            volume.unprotected = volume.terminating && lacks(VOLUME_PROTECTION);
            (volume.deleted_on_release, volume.multi_attach) =
                (new.deleted_on_release, new.multi_attach);
            let offers = &mut volume.offers;
            (offers.class, offers.bytes, offers.access_modes) =
                (new.offers.class, new.offers.bytes, new.offers.access_modes);
        }
        (AnyObject::StorageClass(class), AnyObject::StorageClass(new)) => {
            class.is_default = new.is_default;
            if manifest.get("allowedTopologies").is_some() {
                class.allowed_topologies = new.allowed_topologies;
            }
        }
        _ => {}
    }
    Ok(live)
}

/// Tolerations can only be added, and gates only taken off.
fn adopt_pod(pod: &mut Pod, new: Pod, manifest: &Value) {
    pod.finalizers = new.finalizers;
    let spec = Rc::make_mut(&mut pod.spec);
    spec.gated &= new.spec.gated;
    let added: Vec<_> =
        new.spec.tolerations.iter().filter(|it| !spec.tolerations.contains(it)).cloned().collect();
    spec.tolerations.extend(added);
    for (name, image) in new.spec.container_names.iter().zip(&new.spec.images) {
        if let Some(index) = spec.container_names.iter().position(|own| own == name) {
            spec.images[index] = *image;
        }
    }
    if manifest["metadata"]["annotations"].get(READY_AFTER).is_some() {
        spec.readiness = new.spec.readiness;
    }
}

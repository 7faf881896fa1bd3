//! Changes an object of the model by way of its manifest: writes that out, lets a patch edit it,
//! checks the result as the API server would, and reads it back.

use std::rc::Rc;

use model::cluster::{AnyObject, Kind, Pod, PodSpec};
use model::sim::{ApiError, Patched};
use serde_json::{Value, json};

use super::api::defaults::as_stored;
use super::api::schema::Type;
use super::api::strict::{unknown_fields, wrong_types};
use super::api::validation::validate;
use super::api::{Fault, Path};
use super::export::export;
use super::pod::READY_AFTER;
use super::storage::{CLAIM_PROTECTION, VOLUME_PROTECTION};
use super::{object, workload};

/// What `kubectl apply` goes by, besides the live object.
pub struct Applied {
    pub last: Value,
    pub manifest: Value,
}

/// `manifest` is the live object's export, once a patch has edited it.
pub fn update(
    live: &AnyObject,
    mut manifest: Value,
    applied: Option<&Applied>,
) -> Result<Patched, ApiError> {
    let kind = live.kind();
    let invalid = |fault| ApiError::invalid(live.reference(), fault);
    let (own, before) = (Type::of(kind), export(live));
    // A page plays a manifest whatever its faults, and has told of those already.
    let known = [Some(&before), applied.map(|applied| &applied.manifest)];
    let new_faults = |manifest: &Value, check: &dyn Fn(&Value) -> Vec<Fault>| {
        let old: Vec<_> = known.iter().flatten().flat_map(|known| check(known)).collect();
        let mut faults = check(manifest);
        faults.retain(|fault| !old.contains(fault));
        faults
    };

    let unknown = new_faults(&manifest, &|it| unknown_fields(it, &own));
    for fault in &unknown {
        fault.path.remove_from(&mut manifest);
    }
    if let Some(fault) = new_faults(&manifest, &|it| wrong_types(it, &own, &|_| None)).pop() {
        return Err(invalid(fault.cause));
    }
    let stored = [&before, &manifest].map(|it| as_stored(it, &own));
    let written = applied.map(|it| [&it.last, &it.manifest].map(|it| as_stored(it, &own)));
    // The export lacks what the model does not keep, so an apply is asked what it meant to change.
    let is_changed = |field: &Path| {
        differs(&stored, field) && written.as_ref().is_none_or(|written| differs(written, field))
    };
    if let Some(field) = immutable_fields(live).into_iter().find(is_changed) {
        return Err(invalid(format!("{field}: field is immutable")));
    }
    if let Some(fault) = new_faults(&manifest, &|it| validate(kind, it)).into_iter().next() {
        return Err(invalid(fault.cause));
    }
    Ok(Patched {
        object: read_back(live, &before, &manifest).map_err(invalid)?,
        unknown_fields: unknown.iter().map(|fault| fault.path.to_string()).collect(),
        changes_manifest: applied.map_or(stored[0] != stored[1], |it| it.last != it.manifest),
    })
}

/// A container's image may change where the rest of it may not.
fn differs(pair: &[Value; 2], field: &Path) -> bool {
    let [old, new] = pair.each_ref().map(|manifest| {
        let mut value = manifest.pointer(&field.pointer()).cloned().unwrap_or_default();
        for item in value.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
            item.retain(|key, _| key != "image" && key != "imagePullPolicy");
        }
        value
    });
    old != new
}

fn immutable_fields(live: &AnyObject) -> Vec<Path> {
    let spec = Type::of(live.kind()).child("spec").cloned().unwrap_or_default();
    let all_but = |mutable: &[&str]| {
        let names = spec.fields().iter().map(|(name, _)| *name);
        names.filter(|name| !mutable.contains(name)).collect()
    };
    let fields: Vec<&str> = match live {
        AnyObject::Pod(pod) => {
            let mut mutable = vec!["tolerations", "schedulingGates", "activeDeadlineSeconds"];
            if pod.spec.is_gated() {
                mutable.extend(["nodeSelector", "affinity"]);
            }
            all_but(&mutable)
        }
        AnyObject::Workload(_) => {
            vec!["selector", "volumeClaimTemplates", "serviceName", "podManagementPolicy"]
        }
        AnyObject::Claim(claim) => {
            let mut mutable = vec!["volumeAttributesClassName"];
            mutable.extend(claim.takes_default_class.then_some("storageClassName"));
            mutable.extend(claim.volume_name.is_none().then_some("volumeName"));
            mutable.extend(claim.is_bound().then_some("resources"));
            all_but(&mutable)
        }
        AnyObject::Volume(volume) => {
            let mut mutable = vec!["accessModes", "capacity", "claimRef", "mountOptions"];
            mutable.extend(["persistentVolumeReclaimPolicy", "storageClassName"]);
            mutable.push("volumeAttributesClassName");
            mutable.extend(volume.node_affinity.is_none().then_some("nodeAffinity"));
            all_but(&mutable)
        }
        AnyObject::StorageClass(_) => {
            vec!["provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"]
        }
        AnyObject::PriorityClass(_) => vec!["value", "preemptionPolicy"],
        AnyObject::CsiDriver(_) => vec!["attachRequired"],
        AnyObject::Node(_) | AnyObject::Budget(_) | AnyObject::Namespace(_) => Vec::new(),
    };
    let has_spec = !matches!(live.kind(), Kind::StorageClass | Kind::PriorityClass);
    let parent = Path::of_pointer(if has_spec { "/spec" } else { "" });
    fields.into_iter().map(|field| parent.at(field)).collect()
}

fn read_back(live: &AnyObject, before: &Value, manifest: &Value) -> Result<AnyObject, String> {
    let mut new = object(live.kind(), manifest)?;
    if let (AnyObject::Workload(old), AnyObject::Workload(new)) = (live, &mut new)
        && let AnyObject::Workload(written) = object(live.kind(), before)?
    {
        let (live, written) = (&old.template.spec, &written.template.spec);
        new.template = Rc::new(new.template.edited(|spec| keep_unwritten(spec, live, written)));
    }
    adopt(live.clone(), new, manifest)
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
    live.labels = new.labels.clone();
    match (&mut live, new) {
        (AnyObject::Node(node), AnyObject::Node(new)) => {
            let old = std::mem::replace(&mut node.taints, new.taints);
            for taint in &mut node.taints {
                let same = old.iter().find(|it| (it.key, it.effect) == (taint.key, taint.effect));
                taint.added_at = same.and_then(|it| it.added_at);
            }
            node.unschedulable = new.unschedulable;
        }
        (AnyObject::Pod(pod), AnyObject::Pod(new)) => adopt_pod(pod, new, manifest)?,
        (AnyObject::Workload(workload), AnyObject::Workload(new)) => {
            let old = std::mem::replace(workload, new);
            workload.selector = old.selector;
            workload.status = old.status;
            workload.owner = old.meta.owner;
            workload.created_at = old.meta.created_at;
            workload.terminating = old.meta.terminating;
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
            if new.wants.bytes < claim.wants.bytes {
                return Err("spec.resources.requests.storage: Forbidden: field can not be less \
                            than status.capacity"
                    .into());
            }
            (claim.finalizers, claim.wants.bytes) = (new.meta.finalizers, new.wants.bytes);
            claim.unprotected = claim.terminating && lacks(CLAIM_PROTECTION);
            if claim.takes_default_class {
                (claim.wants.class, claim.takes_default_class) =
                    (new.wants.class, new.takes_default_class);
            }
            if claim.volume_name.is_none() {
                (claim.volume_name, claim.bind_pending) = (new.volume_name, new.bind_pending);
            }
        }
        (AnyObject::Volume(volume), AnyObject::Volume(new)) => {
            (volume.finalizers, volume.claim_ref) = (new.meta.finalizers, new.claim_ref);
            volume.unprotected = volume.terminating && lacks(VOLUME_PROTECTION);
            (volume.deleted_on_release, volume.multi_attach) =
                (new.deleted_on_release, new.multi_attach);
            volume.node_affinity = volume.node_affinity.take().or(new.node_affinity);
            let offers = &mut volume.offers;
            (offers.class, offers.bytes, offers.access_modes) =
                (new.offers.class, new.offers.bytes, new.offers.access_modes);
        }
        (AnyObject::StorageClass(class), AnyObject::StorageClass(new)) => {
            (class.is_default, class.allows_expansion) = (new.is_default, new.allows_expansion);
            if manifest.get("allowedTopologies").is_some() {
                class.allowed_topologies = new.allowed_topologies;
            }
        }
        _ => {}
    }
    Ok(live)
}

/// Tolerations can only be added, and gates only taken off. While it has a gate, a Pod can still be
/// kept to fewer Nodes.
fn adopt_pod(pod: &mut Pod, new: Pod, manifest: &Value) -> Result<(), String> {
    pod.finalizers = new.meta.finalizers;
    let spec = Rc::make_mut(&mut pod.spec);
    if new.spec.scheduling_gates.iter().any(|gate| !spec.scheduling_gates.contains(gate)) {
        return Err("spec.schedulingGates: Forbidden: only deletion is allowed".into());
    }
    if spec.is_gated() {
        if !new.spec.node_selector.includes(&spec.node_selector) {
            return Err("spec.nodeSelector: only additions are allowed".into());
        }
        spec.node_selector = new.spec.node_selector.clone();
        if new.spec.required_node_affinity.is_some() {
            spec.required_node_affinity = new.spec.required_node_affinity.clone();
        }
    }
    spec.scheduling_gates = new.spec.scheduling_gates.clone();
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
    Ok(())
}

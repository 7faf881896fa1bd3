//! This is what the API server adds to a new object, or refuses it for (`plugin/pkg/admission/`).

use std::rc::Rc;

use crate::cluster::{
    AnyObject, Cluster, Effect, Kind, LabelSelector, Labels, NOT_READY, Name, Operator,
    PersistentVolumeClaim, Pod, PodSpec, PriorityClass, Reference, Requirement, Time, Toleration,
    UNREACHABLE,
};
use crate::sim::{ApiError, Denial};

/// A Pod gets this for a taint of a lost Node that it does not mention.
pub const DEFAULT_TOLERATION: Time = Time::seconds(300);
const SYSTEM_PRIORITIES: [(&str, i32); 2] =
    [("system-cluster-critical", 2_000_000_000), ("system-node-critical", 2_000_001_000)];

pub fn admit_pod(cluster: &Cluster, pod: &mut Pod) -> Result<(), ApiError> {
    let reference = pod.reference();
    let spec = Rc::make_mut(&mut pod.spec);
    priority(cluster, spec).map_err(|denial| ApiError::forbidden(reference, denial))?;
    default_toleration_seconds(spec);
    apply_label_keys(spec, &pod.meta.labels);
    name_ephemeral_claims(spec, reference.name);
    Ok(())
}

/// Only a class can give a Pod its priority or its preemption policy (`priority/admission.go`).
fn priority(cluster: &Cluster, spec: &mut PodSpec) -> Result<(), Denial> {
    let class = match spec.priority_class {
        Some(name) => priority_class(cluster, name).ok_or(Denial::NoPriorityClass(name))?,
        None => default_priority_class(cluster).cloned().unwrap_or_default(),
    };
    if spec.priority != 0 && spec.priority != class.value {
        return Err(Denial::StatedPriority { stated: spec.priority, computed: class.value });
    }
    if spec.never_preempts && !class.never_preempts {
        return Err(Denial::StatedPreemptionPolicy);
    }
    spec.priority = class.value;
    spec.never_preempts = class.never_preempts;
    Ok(())
}

/// Every cluster has the system classes, whether or not the model was told of them.
fn priority_class(cluster: &Cluster, name: Name) -> Option<Rc<PriorityClass>> {
    if let Some(class) = cluster.priority_classes.get(&name) {
        return Some(class.clone());
    }
    let value = system_priority(&name)?;
    Some(Rc::new(PriorityClass { value, ..PriorityClass::default() }))
}

pub fn system_priority(class: &str) -> Option<i32> {
    SYSTEM_PRIORITIES.iter().find(|(name, _)| *name == class).map(|(_, value)| *value)
}

/// This is `validatePriorityClass` in `priority/admission.go`.
pub fn admit_priority_class(cluster: &Cluster, new: &PriorityClass) -> Result<(), ApiError> {
    match default_priority_class(cluster) {
        Some(old) if new.global_default => Err(ApiError::forbidden(
            Reference::global(Kind::PriorityClass, new.name),
            Denial::SecondDefaultPriorityClass(old.name),
        )),
        _ => Ok(()),
    }
}

/// Only a race can leave several defaults, and then the lowest counts.
fn default_priority_class(cluster: &Cluster) -> Option<&Rc<PriorityClass>> {
    let defaults = cluster.priority_classes.iter().filter(|class| class.global_default);
    defaults.min_by_key(|class| class.value)
}

/// This follows `defaulttolerationseconds/admission.go`.
fn default_toleration_seconds(spec: &mut PodSpec) {
    for key in [NOT_READY, UNREACHABLE] {
        if !spec.tolerations.iter().any(|toleration| covers_no_execute(toleration, key)) {
            spec.tolerations.push(Toleration::no_execute(key, Some(DEFAULT_TOLERATION)));
        }
    }
}

fn covers_no_execute(toleration: &Toleration, taint_key: &str) -> bool {
    toleration.key.is_none_or(|key| key.as_str() == taint_key)
        && toleration.effect.is_none_or(|effect| effect == Effect::NoExecute)
}

/// This is `mutatePodAffinity` and `mutateTopologySpreadConstraints` in
/// `pkg/registry/core/pod/strategy.go`.
fn apply_label_keys(spec: &mut PodSpec, labels: &Labels) {
    let narrow = |selector: &mut Option<LabelSelector>, key: Name, operator| {
        if let Some(selector) = selector
            && let Some(value) = labels.value(&key)
        {
            selector.0.push(Requirement { key, operator, values: vec![value] });
        }
    };
    for term in &mut spec.pod_affinity {
        for (key, operator) in &term.label_keys {
            narrow(&mut term.selector, *key, *operator);
        }
    }
    for constraint in &mut spec.topology_spread {
        for key in &constraint.label_keys {
            narrow(&mut constraint.selector, *key, Operator::In);
        }
    }
}

/// An ephemeral volume's claim bears the Pod's name, which a template does not have.
fn name_ephemeral_claims(spec: &mut PodSpec, pod: Name) {
    spec.claims.retain(|claim| !spec.ephemeral_claims.contains(claim));
    let volumes = spec.ephemeral_templates.iter();
    spec.ephemeral_claims = volumes.map(|volume| format!("{pod}-{}", volume.name).into()).collect();
    spec.claims.extend(&spec.ephemeral_claims);
}

/// This follows `storage/storageclass/setdefault/admission.go`.
pub fn admit_claim(cluster: &Cluster, claim: &mut PersistentVolumeClaim) {
    if claim.takes_default_class
        && let Some(class) = cluster.default_class()
    {
        claim.wants.class = class.name;
        claim.takes_default_class = false;
    }
}

/// This follows `k8s.io/apiserver/pkg/admission/plugin/namespace/lifecycle/admission.go`.
pub fn namespace_lifecycle(cluster: &Cluster, new: Reference) -> Result<(), ApiError> {
    if cluster.is_namespace_terminating(&new.namespace) {
        return Err(ApiError::forbidden(new, Denial::NamespaceTerminating(new.namespace)));
    }
    Ok(())
}

/// Runs the plugins that look at a change to an object that exists.
pub fn admit_update(cluster: &Cluster, old: &AnyObject, new: &AnyObject) -> Result<(), ApiError> {
    match (old, new) {
        (AnyObject::PriorityClass(old), AnyObject::PriorityClass(new)) if !old.global_default => {
            admit_priority_class(cluster, new)
        }
        (AnyObject::Claim(old), AnyObject::Claim(new)) => admit_resize(cluster, old, new),
        _ => Ok(()),
    }
}

/// This follows `storage/persistentvolume/resize/admission.go`. A snapshot may lack the class, and
/// then it is not known to forbid this.
fn admit_resize(
    cluster: &Cluster,
    old: &PersistentVolumeClaim,
    new: &PersistentVolumeClaim,
) -> Result<(), ApiError> {
    let is_fixed = match cluster.class_of(old) {
        Some(class) => !class.allows_expansion,
        None => old.wants.class.is_empty() || !cluster.storage_classes.is_empty(),
    };
    if new.wants.bytes > old.wants.bytes && is_fixed {
        return Err(ApiError::forbidden(new.reference(), Denial::NoResize));
    }
    Ok(())
}

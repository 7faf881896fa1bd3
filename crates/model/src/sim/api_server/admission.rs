//! What the API server adds to a new object, or refuses it for (`plugin/pkg/admission/`).

use std::rc::Rc;

use crate::cluster::{
    AnyObject, Cluster, Effect, Kind, LabelSelector, Labels, NOT_READY, Name, Namespace, Operator,
    PersistentVolumeClaim, Pod, PodSpec, PriorityClass, Reference, Requirement, Time, Toleration,
    UNREACHABLE,
};
use crate::sim::{ApiError, Denial};

/// What a Pod gets for a taint of a lost Node that it does not mention.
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

/// `priority/admission.go`. Only a class can give a Pod its priority or its preemption policy.
fn priority(cluster: &Cluster, spec: &mut PodSpec) -> Result<(), Denial> {
    let class = match spec.priority_class {
        None => default_priority_class(cluster),
        Some(name) => cluster.priority_classes.get(&name),
    };
    let (value, never_preempts) = match (class, spec.priority_class) {
        (Some(class), _) => (class.value, class.never_preempts),
        (None, None) => (0, false),
        (None, Some(name)) => {
            let system = SYSTEM_PRIORITIES.iter().find(|(own, _)| **own == *name);
            (system.ok_or(Denial::NoPriorityClass(name))?.1, false)
        }
    };
    if spec.priority != 0 && spec.priority != value {
        return Err(Denial::StatedPriority { stated: spec.priority, computed: value });
    }
    if spec.never_preempts && !never_preempts {
        return Err(Denial::StatedPreemptionPolicy);
    }
    spec.priority = value;
    spec.never_preempts = never_preempts;
    Ok(())
}

/// `validatePriorityClass` in the same file.
pub fn admit_priority_class(cluster: &Cluster, new: &PriorityClass) -> Result<(), ApiError> {
    match default_priority_class(cluster) {
        Some(old) if new.global_default => Err(ApiError::forbidden(
            Reference::global(Kind::PriorityClass, new.name),
            Denial::SecondDefaultPriorityClass(old.name),
        )),
        _ => Ok(()),
    }
}

/// Of several, which only a race can leave, the lowest counts.
fn default_priority_class(cluster: &Cluster) -> Option<&Rc<PriorityClass>> {
    cluster.priority_classes.iter().filter(|it| it.global_default).min_by_key(|it| it.value)
}

/// `defaulttolerationseconds/admission.go`.
fn default_toleration_seconds(spec: &mut PodSpec) {
    for key in [NOT_READY, UNREACHABLE] {
        let mentions = |own: &Toleration| {
            own.key.is_none_or(|own| *own == *key)
                && own.effect.is_none_or(|effect| effect == Effect::NoExecute)
        };
        if !spec.tolerations.iter().any(mentions) {
            spec.tolerations.push(Toleration::no_execute(key, Some(DEFAULT_TOLERATION)));
        }
    }
}

/// `mutatePodAffinity` and `mutateTopologySpreadConstraints` in `pkg/registry/core/pod/strategy.go`.
fn apply_label_keys(spec: &mut PodSpec, labels: &Labels) {
    let narrow = |selector: &mut Option<LabelSelector>, key: Name, operator| {
        if let Some((selector, value)) = selector.as_mut().zip(labels.get(&key)) {
            selector.0.push(Requirement { key, operator, values: vec![value.into()] });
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
    spec.ephemeral_claims = volumes.map(|it| format!("{pod}-{}", it.name).into()).collect();
    spec.claims.extend(&spec.ephemeral_claims);
}

/// `storage/storageclass/setdefault/admission.go`.
pub fn admit_claim(cluster: &Cluster, claim: &mut PersistentVolumeClaim) {
    if let Some(class) = cluster.default_class().filter(|_| claim.takes_default_class) {
        (claim.wants.class, claim.takes_default_class) = (class.name, false);
    }
}

/// `k8s.io/apiserver/pkg/admission/plugin/namespace/lifecycle/admission.go`.
pub fn namespace_lifecycle(cluster: &Cluster, new: Reference) -> Result<(), ApiError> {
    if cluster.is_namespace_terminating(&new.namespace) {
        return Err(ApiError::forbidden(new, Denial::NamespaceTerminating(new.namespace)));
    }
    Ok(())
}

/// The plugins that look at a change to an object that exists.
pub fn admit_update(cluster: &Cluster, old: &AnyObject, new: &AnyObject) -> Result<(), ApiError> {
    match (old, new) {
        (AnyObject::PriorityClass(old), AnyObject::PriorityClass(new)) if !old.global_default => {
            admit_priority_class(cluster, new)
        }
        (AnyObject::Claim(old), AnyObject::Claim(new)) => admit_resize(cluster, old, new),
        _ => Ok(()),
    }
}

/// `storage/persistentvolume/resize/admission.go`. A snapshot may lack the class, and then it is
/// not known to forbid this.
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

pub fn is_system_priority_class(name: &str) -> bool {
    SYSTEM_PRIORITIES.iter().any(|(own, _)| *own == name)
}

pub fn with_name_label(mut namespace: Namespace) -> Namespace {
    namespace.meta.labels.set("kubernetes.io/metadata.name", &namespace.meta.name);
    namespace
}

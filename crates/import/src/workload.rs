//! Workloads, budgets and priority classes, with the API's defaults (`pkg/apis/apps/v1/defaults.go`).

use std::rc::Rc;

use k8s_openapi::api::apps::v1 as apps;
use k8s_openapi::api::core::v1 as core;
use k8s_openapi::api::policy::v1 as policy;
use k8s_openapi::api::scheduling::v1 as scheduling;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{self as meta, ObjectMeta};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use model::cluster::{
    Amount, AnyObject, Kind, Meta, PodDisruptionBudget, PriorityClass, Stateful, Strategy,
    Template, Time, Workload,
};
use model::phrases::excerpt;
use serde_json::{Value, json};

use super::api::Path;
use super::api::defaults::as_stored;
use super::api::schema::Type;
use super::common::{each, is, labels, name, names, namespace, present};
use super::pod::{RESTARTED_AT, pod_spec};
use super::selector::label_selector;
use super::storage;

/// What the four kinds have in common.
struct Parts<'a> {
    metadata: &'a ObjectMeta,
    replicas: Option<i32>,
    selector: &'a meta::LabelSelector,
    template: &'a core::PodTemplateSpec,
    /// The template as it was written.
    source: &'a Value,
    min_ready: Option<i32>,
}

/// The four specs have these fields in common, but no trait.
macro_rules! parts {
    ($object:expr, $spec:expr, $replicas:expr, $template:expr, $source:expr) => {
        Parts {
            metadata: &$object.metadata,
            replicas: $replicas,
            selector: &$spec.selector,
            template: $template,
            source: $source,
            min_ready: $spec.min_ready_seconds,
        }
    };
}

fn count(number: i32) -> Result<u32, String> {
    u32::try_from(number).map_err(|_| format!("found {number}, expected 0 or more"))
}

fn amount(value: &Option<IntOrString>) -> Result<Option<Amount>, String> {
    let parse = |value: &IntOrString| match value {
        IntOrString::Int(number) => count(*number).map(Amount::Count),
        IntOrString::String(text) => (text.strip_suffix('%').and_then(|it| it.parse().ok()))
            .map(Amount::Percent)
            .ok_or_else(|| "expected a bare number or a percentage".to_string()),
    };
    value.as_ref().map(parse).transpose()
}

/// The template as it is stored, without what commands change.
fn source_of(template: &Value) -> Rc<str> {
    let mut template = as_stored(template, &Type::of_template());
    for list in ["/spec/initContainers", "/spec/containers"] {
        let containers =
            template.pointer_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        containers.filter_map(Value::as_object_mut).for_each(|it| drop(it.remove("image")));
    }
    let annotations = Path::of_pointer("/metadata/annotations");
    annotations.at(RESTARTED_AT).remove_from(&mut template);
    if template["metadata"]["annotations"] == json!({}) {
        annotations.remove_from(&mut template);
    }
    template.to_string().into()
}

impl Parts<'_> {
    fn into_workload(self, kind: Kind) -> Result<Workload, String> {
        let namespace = namespace(self.metadata);
        let own = self.template.metadata.clone().unwrap_or_default();
        let own = ObjectMeta { name: None, namespace: Some(namespace.to_string()), ..own };
        let spec = self.template.spec.as_ref().ok_or("it has no spec.template.spec")?;
        let spec = pod_spec(&own, spec, &core::PodStatus::default())?;
        let template = Template::new(
            labels(&own.labels),
            names(&own.finalizers),
            spec,
            source_of(self.source),
        );
        let usual = Workload::new(kind, namespace, name(self.metadata), template);
        Ok(Workload {
            meta: Meta {
                labels: labels(&self.metadata.labels),
                finalizers: names(&self.metadata.finalizers),
                ..usual.meta.clone()
            },
            replicas: self.replicas.map_or(Ok(usual.replicas), count)?,
            selector: label_selector(&Some(self.selector.clone()))?.unwrap_or_default(),
            min_ready: Time::seconds(self.min_ready.unwrap_or(0).max(0)),
            ..usual
        })
    }
}

/// As much of the API's validation as keeps the model from nonsense.
pub fn validate(workload: &Workload) -> Result<(), &'static str> {
    if workload.selector.0.is_empty() {
        Err("it has no spec.selector")
    } else if !workload.selector.matches(&workload.template.labels) {
        Err("`selector` does not match template `labels`")
    } else if workload.template.spec.images.is_empty() {
        Err("its template has no containers")
    } else {
        Ok(())
    }
}

fn rolling_update(
    kind: Kind,
    surge: &Option<IntOrString>,
    unavailable: &Option<IntOrString>,
) -> Result<Strategy, String> {
    let Strategy::RollingUpdate { max_surge, max_unavailable } = Strategy::default_for(kind) else {
        return Ok(Strategy::default_for(kind));
    };
    let (max_surge, max_unavailable) =
        (amount(surge)?.unwrap_or(max_surge), amount(unavailable)?.unwrap_or(max_unavailable));
    if max_surge.rounded_up(100) == 0 && max_unavailable.rounded_up(100) == 0 {
        return Err("maxUnavailable may not be 0 when maxSurge is 0".into());
    }
    Ok(Strategy::RollingUpdate { max_surge, max_unavailable })
}

/// Whether a field has the second of its two values. The first is its default.
fn is_second(field: &Option<String>, [first, second]: [&str; 2]) -> Result<bool, String> {
    match field.as_deref().filter(|text| !text.is_empty() && *text != first) {
        Some(other) if other != second => {
            Err(format!("{} is not {first} or {second}", excerpt(other)))
        }
        other => Ok(other.is_some()),
    }
}

pub fn deployment(deployment: &apps::Deployment, source: &Value) -> Result<AnyObject, String> {
    let spec = &deployment.spec;
    let usual = parts!(deployment, spec, spec.replicas, &spec.template, source)
        .into_workload(Kind::Deployment)?;
    let apps::DeploymentStrategy { type_, rolling_update: limits } =
        spec.strategy.clone().unwrap_or_default();
    let strategy = match (is_second(&type_, ["RollingUpdate", "Recreate"])?, limits) {
        (true, None) => Strategy::Recreate,
        (true, Some(_)) => {
            return Err(
                "spec.strategy.rollingUpdate: Forbidden: may not be specified when strategy `type` is 'Recreate'".into()
            );
        }
        (false, None) => usual.strategy,
        (false, Some(it)) => rolling_update(Kind::Deployment, &it.max_surge, &it.max_unavailable)?,
    };
    let seconds = spec.progress_deadline_seconds.filter(|seconds| *seconds > 0);
    let progress_deadline = seconds.map_or(usual.progress_deadline, Time::seconds);
    let paused = spec.paused == Some(true);
    let history_limit = spec.revision_history_limit.map_or(Ok(usual.history_limit), count)?;
    Ok(AnyObject::Workload(Workload {
        strategy,
        paused,
        progress_deadline,
        history_limit,
        ..usual
    }))
}

pub fn replica_set(set: &apps::ReplicaSet, source: &Value) -> Result<AnyObject, String> {
    let spec = &set.spec;
    let template = spec.template.as_ref().ok_or("it has no spec.template")?;
    parts!(set, spec, spec.replicas, template, source)
        .into_workload(Kind::ReplicaSet)
        .map(AnyObject::Workload)
}

pub fn daemon_set(set: &apps::DaemonSet, source: &Value) -> Result<AnyObject, String> {
    let spec = &set.spec;
    let usual = parts!(set, spec, None, &spec.template, source).into_workload(Kind::DaemonSet)?;
    let update = spec.update_strategy.clone().unwrap_or_default();
    let limits = update.rolling_update.unwrap_or_default();
    let strategy = match is_second(&update.type_, ["RollingUpdate", "OnDelete"])? {
        true => Strategy::OnDelete,
        false => rolling_update(Kind::DaemonSet, &limits.max_surge, &limits.max_unavailable)?,
    };
    let history_limit = spec.revision_history_limit.map_or(Ok(usual.history_limit), count)?;
    Ok(AnyObject::Workload(Workload { strategy, history_limit, ..usual }))
}

pub fn stateful_set(set: &apps::StatefulSet, source: &Value) -> Result<AnyObject, String> {
    let spec = &set.spec;
    let claims = each(&spec.volume_claim_templates).map(|claim| storage::claim(claim).map(Rc::new));
    let claim_templates = claims.collect::<Result<Vec<_>, _>>()?;
    // A claim template takes the place of a volume with its name.
    let mut template = spec.template.clone();
    if let Some(volumes) = template.spec.as_mut().and_then(|spec| spec.volumes.as_mut()) {
        volumes.retain(|volume| claim_templates.iter().all(|claim| *claim.name != *volume.name));
    }
    let usual =
        parts!(set, spec, spec.replicas, &template, source).into_workload(Kind::StatefulSet)?;
    let update = spec.update_strategy.clone().unwrap_or_default();
    let strategy = match update.rolling_update {
        _ if is_second(&update.type_, ["RollingUpdate", "OnDelete"])? => Strategy::OnDelete,
        Some(rolling) => Strategy::Partitioned(Some(count(rolling.partition.unwrap_or(0))?)),
        None => Strategy::Partitioned(update.type_.is_none().then_some(0)),
    };
    let retention = spec.persistent_volume_claim_retention_policy.clone().unwrap_or_default();
    let stateful = Stateful {
        parallel: is_second(&spec.pod_management_policy, ["OrderedReady", "Parallel"])?,
        service_name: present(&spec.service_name).unwrap_or_default(),
        first_ordinal: count(spec.ordinals.as_ref().and_then(|it| it.start).unwrap_or(0))?,
        claim_templates,
        deletes_claims_when_scaled: is_second(&retention.when_scaled, ["Retain", "Delete"])?,
        deletes_claims_when_deleted: is_second(&retention.when_deleted, ["Retain", "Delete"])?,
    };
    let history_limit = spec.revision_history_limit.map_or(Ok(usual.history_limit), count)?;
    Ok(AnyObject::Workload(Workload { strategy, history_limit, stateful, ..usual }))
}

pub fn budget(budget: &policy::PodDisruptionBudget) -> Result<PodDisruptionBudget, String> {
    let (metadata, spec) = (&budget.metadata, budget.spec.as_ref().ok_or("it has no spec")?);
    if spec.min_available.is_some() && spec.max_unavailable.is_some() {
        return Err("minAvailable and maxUnavailable cannot be both set".into());
    }
    let policies = ["IfHealthyBudget", "AlwaysAllow"];
    Ok(PodDisruptionBudget {
        meta: Meta {
            namespace: namespace(metadata),
            name: name(metadata),
            labels: labels(&metadata.labels),
            ..Meta::default()
        },
        selector: label_selector(&spec.selector)?,
        min_available: amount(&spec.min_available)?,
        max_unavailable: amount(&spec.max_unavailable)?,
        always_allows_unhealthy: is_second(&spec.unhealthy_pod_eviction_policy, policies)?,
        ..PodDisruptionBudget::default()
    })
}

pub fn priority_class(class: &scheduling::PriorityClass) -> Result<PriorityClass, String> {
    Ok(PriorityClass {
        meta: Meta {
            name: name(&class.metadata),
            labels: labels(&class.metadata.labels),
            ..Meta::default()
        },
        value: class.value.unwrap_or(0),
        global_default: class.global_default == Some(true),
        never_preempts: is(&class.preemption_policy, "Never"),
    })
}

//! What a Pod as a whole requests (`PodRequests` in `component-helpers/resource/helpers.go`).

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::api::resource;
use model::cluster::{CPU, MEMORY, MIB, PodSpec, Quantity, Resources};

use crate::common::{each, is};
use crate::error::Invalid;

/// A container that requests no CPU or no memory is scored as if it asked for these amounts.
const NON_ZERO: [(&str, Quantity); 2] =
    [(CPU, Quantity::from_millis(100)), (MEMORY, Quantity::from_millis(200 * MIB * 1000))];

/// The amounts are exact, since only the Pod's total is rounded.
#[derive(Clone, Default)]
pub struct Amounts<'a>(BTreeMap<&'a str, Quantity>);

impl<'a> Amounts<'a> {
    pub fn parse(list: Option<&'a BTreeMap<String, resource::Quantity>>) -> Result<Self, Invalid> {
        let mut amounts = BTreeMap::new();
        for (name, text) in list.into_iter().flatten() {
            let amount = Quantity::parse(&text.0)?;
            amounts.insert(name.as_str(), amount);
        }
        Ok(Self(amounts))
    }

    pub fn units(&self, resource: &str) -> i64 {
        self.0.get(resource).map_or(0, |amount| amount.units())
    }

    fn merge(&mut self, other: &Self, combine: fn(Quantity, Quantity) -> Quantity) {
        for (name, amount) in &other.0 {
            let entry = self.0.entry(name).or_default();
            *entry = combine(*entry, *amount);
        }
    }

    fn add(&mut self, other: &Self) {
        self.merge(other, |a, b| a + b);
    }
}

impl From<Amounts<'_>> for Resources {
    fn from(amounts: Amounts) -> Self {
        let rounded = |(name, amount): (&str, Quantity)| (name.into(), amount.of(name));
        Self(amounts.0.into_iter().map(rounded).collect())
    }
}

pub fn is_sidecar(container: &core::Container) -> bool {
    is(&container.restart_policy, "Always")
}

/// Returns a spec with only its requests filled in.
pub fn requests(spec: &core::PodSpec, status: &core::PodStatus) -> Result<PodSpec, Invalid> {
    let pod_level = pod_level_requests(spec, status)?;
    let requests = total(spec, status, &[], &pod_level)?;
    let mut defaults = NON_ZERO.to_vec();
    let mut container_requests = None;
    if !pod_level.0.is_empty() {
        defaults.retain(|(name, _)| requests.0.iter().all(|(other, _)| other.as_str() != *name));
        container_requests = Some(total(spec, status, &NON_ZERO, &Amounts::default())?);
    }
    Ok(PodSpec {
        requests,
        non_zero_requests: total(spec, status, &defaults, &pod_level)?,
        container_requests,
        ..PodSpec::default()
    })
}

/// A container gets `defaults` for what it leaves out, and `pod_level` overrides their sum.
fn total<'a>(
    spec: &'a core::PodSpec,
    status: &'a core::PodStatus,
    defaults: &[(&'a str, Quantity)],
    pod_level: &Amounts<'a>,
) -> Result<Resources, Invalid> {
    let mut total = of_containers(spec, |container| {
        let mut amounts = Amounts(defaults.iter().copied().collect());
        amounts.0.extend(of_container(container, status)?.0);
        Ok(amounts)
    })?;
    total.0.extend(&pod_level.0);
    total.add(&Amounts::parse(spec.overhead.as_ref())?);
    Ok(total.into())
}

/// `defaultPodRequests` in `pkg/apis/core/v1/defaults.go`: with any Pod-level limit, a request that
/// is left out is that of the containers, or else the limit.
fn pod_level_requests<'a>(
    spec: &'a core::PodSpec,
    status: &'a core::PodStatus,
) -> Result<Amounts<'a>, Invalid> {
    let Some(resources) = &spec.resources else { return Ok(Amounts::default()) };
    let mut amounts = Amounts::parse(resources.limits.as_ref())?;
    if !amounts.0.is_empty() {
        let mut containers = of_containers(spec, |container| of_container(container, status))?;
        containers.0.retain(|name, _| [CPU, MEMORY].contains(name));
        amounts.0.extend(containers.0);
    }
    amounts.0.extend(Amounts::parse(resources.requests.as_ref())?.0);
    Ok(amounts)
}

/// `PodLimits`, as `kubectl describe node` shows it. A container with no limit adds nothing.
pub fn limits(spec: &core::PodSpec) -> Result<Resources, Invalid> {
    fn of(resources: &Option<core::ResourceRequirements>) -> Result<Amounts<'_>, Invalid> {
        Amounts::parse(resources.as_ref().and_then(|resources| resources.limits.as_ref()))
    }
    let mut total = of_containers(spec, |container| of(&container.resources))?;
    total.0.extend(of(&spec.resources)?.0);
    let mut overhead = Amounts::parse(spec.overhead.as_ref())?;
    overhead.0.retain(|name, _| total.0.contains_key(name));
    total.add(&overhead);
    Ok(total.into())
}

fn of_containers<'a>(
    spec: &'a core::PodSpec,
    of: impl Fn(&'a core::Container) -> Result<Amounts<'a>, Invalid>,
) -> Result<Amounts<'a>, Invalid> {
    // Init containers run one at a time, each beside the sidecars that came before it.
    let mut total = Amounts::default();
    let mut peak = Amounts::default();
    for container in each(&spec.init_containers) {
        let mut running = of(container)?;
        running.add(&total);
        peak.merge(&running, Quantity::max);
        if is_sidecar(container) {
            total = running;
        }
    }
    for container in &spec.containers {
        total.add(&of(container)?);
    }
    total.merge(&peak, Quantity::max);
    Ok(total)
}

fn of_container<'a>(
    container: &'a core::Container,
    status: &'a core::PodStatus,
) -> Result<Amounts<'a>, Invalid> {
    // The API server makes a lone limit the request too, but a manifest may not have met it yet.
    let resources = container.resources.as_ref();
    let mut amounts = Amounts::parse(resources.and_then(|resources| resources.limits.as_ref()))?;
    amounts
        .0
        .extend(Amounts::parse(resources.and_then(|resources| resources.requests.as_ref()))?.0);

    // During a resize, a container holds the larger of what it has and what it asks for.
    let mut statuses =
        each(&status.container_statuses).chain(each(&status.init_container_statuses));
    if let Some(reported) = statuses.find(|status| status.name == container.name)
        && let Some(actual) = &reported.resources
    {
        let mut conditions = each(&status.conditions);
        if conditions.any(|it| it.type_ == "PodResizePending" && is(&it.reason, "Infeasible")) {
            amounts = Amounts::default();
        }
        amounts.merge(&Amounts::parse(actual.requests.as_ref())?, Quantity::max);
        amounts.merge(&Amounts::parse(reported.allocated_resources.as_ref())?, Quantity::max);
    }
    Ok(amounts)
}

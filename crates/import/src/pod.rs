use std::rc::Rc;

use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use model::cluster::{
    Containers, Effect, HostPort, Meta, Name, Operator, Phase, Pod, PodAffinityTerm, PodSpec,
    Readiness, Requirement, SpreadConstraint, Time, Toleration,
};
use model::phrases::excerpt;

use super::common::{
    annotation, each, is, is_true, labels, name, names, namespace, owner, present, seconds,
};
use super::requests::{is_sidecar, requests};
use super::selector::{label_selector, node_term, node_terms};
use super::storage;

pub const READY_AFTER: &str = "stuckpod/ready-after";
pub const RESTARTED_AT: &str = "kubectl.kubernetes.io/restartedAt";

pub fn pod(pod: &core::Pod) -> Result<Pod, String> {
    let (metadata, no_status) = (&pod.metadata, Default::default());
    let spec = pod.spec.as_ref().ok_or("it has no spec")?;
    let status = pod.status.as_ref().unwrap_or(&no_status);
    let statuses = [
        &status.init_container_statuses,
        &status.container_statuses,
        &status.ephemeral_container_statuses,
    ];
    let states: Vec<_> =
        statuses.into_iter().flat_map(each).filter_map(|c| c.state.as_ref()).collect();
    let has = |wanted| each(&status.conditions).any(|c| c.type_ == wanted && is_true(&c.status));
    Ok(Pod {
        meta: Meta {
            namespace: namespace(metadata),
            name: name(metadata),
            labels: labels(&metadata.labels),
            owner: owner(metadata),
            finalizers: names(&metadata.finalizers),
            terminating: metadata.deletion_timestamp.is_some(),
            ..Meta::default()
        },
        spec: Rc::new(pod_spec(metadata, spec, status)?),
        node_name: present(&spec.node_name),
        phase: match status.phase.as_deref() {
            Some("Running") => Phase::Running,
            Some("Succeeded") => Phase::Succeeded,
            Some("Failed") => Phase::Failed,
            _ => Phase::Pending,
        },
        containers: match states.iter().any(|state| state.running.is_some()) {
            true => Containers::Running,
            false if states.is_empty() => Containers::Unreported,
            false => Containers::Creating,
        },
        containers_ready: has("ContainersReady"),
        ready: has("Ready"),
        ..Pod::default()
    })
}

pub fn pod_spec(
    metadata: &ObjectMeta,
    spec: &core::PodSpec,
    status: &core::PodStatus,
) -> Result<PodSpec, String> {
    let ephemeral = |volume: &core::Volume| {
        volume.ephemeral.as_ref().map(|_| Name::from(format!("{}-{}", name(metadata), volume.name)))
    };
    let claim = |volume: &core::Volume| match &volume.persistent_volume_claim {
        Some(source) => Some(source.claim_name.as_str().into()),
        None => ephemeral(volume),
    };
    let ephemeral_template = |volume: &core::Volume| {
        let template = volume.ephemeral.as_ref()?.volume_claim_template.as_ref()?;
        let metadata = ObjectMeta {
            name: Some(volume.name.clone()),
            ..template.metadata.clone().unwrap_or_default()
        };
        Some(storage::claim_of(&metadata, &template.spec).map(Rc::new))
    };
    let containers = each(&spec.init_containers).chain(&spec.containers);
    let affinity = spec.affinity.as_ref().and_then(|affinity| affinity.node_affinity.as_ref());
    let required =
        affinity.and_then(|a| a.required_during_scheduling_ignored_during_execution.as_ref());
    let preferred = affinity
        .into_iter()
        .flat_map(|affinity| each(&affinity.preferred_during_scheduling_ignored_during_execution))
        .map(|term| Ok((term.weight.into(), node_term(&term.preference)?)));
    let spread = each(&spec.topology_spread_constraints).map(|c| spread_constraint(metadata, c));
    Ok(PodSpec {
        claims: each(&spec.volumes).filter_map(claim).collect(),
        ephemeral_claims: each(&spec.volumes).filter_map(ephemeral).collect(),
        ephemeral_templates: each(&spec.volumes)
            .filter_map(ephemeral_template)
            .collect::<Result<_, _>>()?,
        has_empty_dir: each(&spec.volumes).any(|volume| volume.empty_dir.is_some()),
        inline_disks: each(&spec.volumes).filter_map(storage::inline_disk).collect(),
        container_names: containers
            .clone()
            .map(|container| container.name.as_str().into())
            .collect(),
        init_containers: each(&spec.init_containers).len(),
        host_network: spec.host_network == Some(true),
        images: containers.map(|container| present(&container.image).unwrap_or_default()).collect(),
        host_ports: host_ports(spec),
        tolerations: each(&spec.tolerations).map(toleration).collect::<Result<_, _>>()?,
        node_selector: labels(&spec.node_selector),
        required_node_affinity: node_terms(required)?,
        preferred_node_affinity: preferred.collect::<Result<_, String>>()?,
        pod_affinity: pod_affinity(metadata, spec)?,
        topology_spread: spread.collect::<Result<_, _>>()?,
        node_name: present(&spec.node_name),
        readiness: readiness(metadata, spec)?,
        grace_period: spec.termination_grace_period_seconds.map(seconds),
        restarted_at: annotation(metadata, RESTARTED_AT),
        priority_class: present(&spec.priority_class_name),
        priority: spec.priority.unwrap_or(0),
        never_preempts: is(&spec.preemption_policy, "Never"),
        scheduling_gates: each(&spec.scheduling_gates).map(|it| it.name.as_str().into()).collect(),
        claims_devices: each(&spec.resource_claims).len() > 0,
        other_scheduler: present(&spec.scheduler_name)
            .filter(|name| **name != *"default-scheduler"),
        ..requests(spec, status)?
    })
}

/// After the longest initial delay of its probes, unless its annotation says otherwise.
fn readiness(metadata: &ObjectMeta, spec: &core::PodSpec) -> Result<Readiness, String> {
    match annotation(metadata, READY_AFTER).as_deref() {
        Some("never") => Ok(Readiness::Never),
        Some(text) => Time::parse(text).map(Readiness::After).ok_or_else(|| {
            format!("{} is not a time or `never`, which {READY_AFTER} takes", excerpt(text))
        }),
        None => {
            let running =
                each(&spec.init_containers).filter(|it| is_sidecar(it)).chain(&spec.containers);
            let delays =
                running.filter_map(|it| it.readiness_probe.as_ref()?.initial_delay_seconds);
            Ok(Readiness::After(Time::seconds(delays.fold(0, i32::max))))
        }
    }
}

/// A plain init container has ended by the time the Pod runs, so it holds no port.
fn host_ports(spec: &core::PodSpec) -> Vec<HostPort> {
    let sidecars = each(&spec.init_containers).filter(|c| is_sidecar(c));
    let sidecars = sidecars.flat_map(|c| each(&c.ports)).map(|port| (port, true));
    let own = spec.containers.iter().flat_map(|c| each(&c.ports)).map(|port| (port, false));
    let host_port = |(port, of_sidecar): (&core::ContainerPort, bool)| {
        let implied = (spec.host_network == Some(true)).then_some(port.container_port);
        Some(HostPort {
            port: port.host_port.filter(|port| *port > 0).or(implied)?,
            ip: present(&port.host_ip).filter(|ip| **ip != *"0.0.0.0"),
            protocol: present(&port.protocol).unwrap_or_else(|| "TCP".into()),
            of_sidecar,
        })
    };
    sidecars.chain(own).filter_map(host_port).collect()
}

fn toleration(toleration: &core::Toleration) -> Result<Toleration, String> {
    let exists = is(&toleration.operator, "Exists");
    Ok(Toleration {
        key: present(&toleration.key),
        value: (!exists).then(|| present(&toleration.value).unwrap_or_default()),
        effect: present(&toleration.effect).map(|effect| Effect::parse(&effect)).transpose()?,
        seconds: toleration.toleration_seconds,
    })
}

fn pod_affinity(
    metadata: &ObjectMeta,
    spec: &core::PodSpec,
) -> Result<Vec<PodAffinityTerm>, String> {
    let Some(affinity) = &spec.affinity else { return Ok(Vec::new()) };
    let toward = affinity.pod_affinity.as_ref().map(|terms| {
        let required = &terms.required_during_scheduling_ignored_during_execution;
        (false, required, &terms.preferred_during_scheduling_ignored_during_execution)
    });
    let away = affinity.pod_anti_affinity.as_ref().map(|terms| {
        let required = &terms.required_during_scheduling_ignored_during_execution;
        (true, required, &terms.preferred_during_scheduling_ignored_during_execution)
    });
    let mut terms = Vec::new();
    for (anti, required, preferred) in toward.into_iter().chain(away) {
        let preferred =
            each(preferred).map(|term| (Some(term.weight.into()), &term.pod_affinity_term));
        for (weight, term) in each(required).map(|term| (None, term)).chain(preferred) {
            let mut namespaces = names(&term.namespaces);
            if namespaces.is_empty() && term.namespace_selector.is_none() {
                namespaces.push(namespace(metadata));
            }
            terms.push(PodAffinityTerm {
                anti,
                weight,
                selector: label_selector(&term.label_selector)?,
                namespaces,
                namespace_selector: label_selector(&term.namespace_selector)?,
                topology_key: term.topology_key.as_str().into(),
                label_keys: (names(&term.match_label_keys)
                    .into_iter()
                    .map(|key| (key, Operator::In)))
                .chain(
                    names(&term.mismatch_label_keys).into_iter().map(|key| (key, Operator::NotIn)),
                )
                .collect(),
            });
        }
    }
    Ok(terms)
}

fn spread_constraint(
    metadata: &ObjectMeta,
    constraint: &core::TopologySpreadConstraint,
) -> Result<SpreadConstraint, String> {
    let mut selector = label_selector(&constraint.label_selector)?;
    if let Some((selector, labels)) = selector.as_mut().zip(metadata.labels.as_ref()) {
        let keys = each(&constraint.match_label_keys);
        selector.0.extend(keys.filter_map(|key| Some(Requirement::is(key, labels.get(key)?))));
    }
    Ok(SpreadConstraint {
        required: constraint.when_unsatisfiable != "ScheduleAnyway",
        max_skew: constraint.max_skew.into(),
        min_domains: constraint.min_domains.unwrap_or(1).into(),
        selector,
        topology_key: constraint.topology_key.as_str().into(),
        label_keys: names(&constraint.match_label_keys),
        honors_node_affinity: !is(&constraint.node_affinity_policy, "Ignore"),
        honors_taints: is(&constraint.node_taints_policy, "Honor"),
    })
}

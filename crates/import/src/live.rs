//! What an object of a running cluster has, and a manifest has not: timestamps, and what the
//! controllers have written. Times count from 1970 here, and one that is absent is zero.

use k8s_openapi::api::apps::v1 as apps;
use k8s_openapi::api::core::v1 as core;
use k8s_openapi::api::policy::v1 as policy;
use k8s_openapi::api::storage::v1;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{self as meta, ObjectMeta};
use model::cluster::{
    AnyObject, BudgetStatus, Kind, Meta, Name, Node, POD_TEMPLATE_HASH, PersistentVolumeClaim, Pod,
    PodDisruptionBudget, StorageClass, Time, VolumeAttachment, Workload,
};
use serde_json::Value;

use super::common::{annotation, each, is, is_true, owner, present, seconds};
use super::field::Field;
use super::{convert, storage, workload};

fn time(time: &Option<meta::Time>) -> Option<Time> {
    time.as_ref().map(|time| Time(time.0.as_millisecond()))
}

fn created(metadata: &ObjectMeta) -> Time {
    time(&metadata.creation_timestamp).unwrap_or_default()
}

/// A deletion timestamp is the end of the grace period.
fn deleted(metadata: &ObjectMeta) -> Option<Time> {
    let grace = seconds(metadata.deletion_grace_period_seconds.unwrap_or(0));
    Some(time(&metadata.deletion_timestamp)? - grace)
}

pub fn node(live: &core::Node) -> Result<Node, String> {
    let mut node = Node {
        meta: Meta { created_at: created(&live.metadata), ..super::node::node(live)?.meta.clone() },
        ..super::node::node(live)?
    };
    let taints = live.spec.iter().flat_map(|spec| each(&spec.taints));
    for (taint, live) in node.taints.iter_mut().zip(taints) {
        taint.added_at = time(&live.time_added);
    }
    Ok(node)
}

pub fn pod(live: &core::Pod) -> Result<Pod, String> {
    let (metadata, no_status) = (&live.metadata, Default::default());
    let status = live.status.as_ref().unwrap_or(&no_status);
    let condition =
        |wanted| each(&status.conditions).find(|it| it.type_ == wanted && is_true(&it.status));
    let running =
        each(&status.container_statuses).flat_map(|it| &it.state).flat_map(|it| &it.running);
    let deleted_at = deleted(metadata);
    let is_bound = live.spec.as_ref().is_some_and(|spec| present(&spec.node_name).is_some());
    Ok(Pod {
        meta: Meta { created_at: created(metadata), ..super::pod::pod(live)?.meta.clone() },
        deleted_at,
        grace_over: deleted_at.is_some() && metadata.deletion_grace_period_seconds == Some(0),
        preempted: deleted_at.is_some()
            && condition("DisruptionTarget")
                .is_some_and(|it| is(&it.reason, "PreemptionByScheduler")),
        deletion_grace: metadata.deletion_grace_period_seconds.map(seconds),
        // Before 1.35 the field outlasts the binding, and the scheduler no longer looks at it.
        nominated_node: if is_bound { None } else { present(&status.nominated_node_name) },
        started_at: running.filter_map(|it| time(&it.started_at)).max(),
        ready_since: condition("Ready")
            .and_then(|it| time(&it.last_transition_time))
            .unwrap_or_default(),
        ..super::pod::pod(live)?
    })
}

pub fn claim(live: &core::PersistentVolumeClaim) -> Result<PersistentVolumeClaim, String> {
    let metadata = &live.metadata;
    Ok(PersistentVolumeClaim {
        meta: Meta {
            created_at: created(metadata),
            owner: owner(metadata),
            ..storage::claim(live)?.meta.clone()
        },
        ..storage::claim(live)?
    })
}

pub fn class(live: &v1::StorageClass) -> Result<StorageClass, String> {
    Ok(StorageClass {
        meta: Meta { created_at: created(&live.metadata), ..storage::class(live)?.meta.clone() },
        ..storage::class(live)?
    })
}

pub fn attachment(live: &v1::VolumeAttachment) -> Option<VolumeAttachment> {
    let metadata = &live.metadata;
    Some(VolumeAttachment {
        created_at: created(metadata),
        deleted_at: deleted(metadata),
        ..storage::attachment(live)?
    })
}

pub fn budget(live: &policy::PodDisruptionBudget) -> Result<PodDisruptionBudget, String> {
    let count = |number: Option<i32>| number.unwrap_or(0).max(0).unsigned_abs();
    let status = live.status.as_ref().map(|status| BudgetStatus {
        allowed: count(status.disruptions_allowed),
        healthy: count(status.current_healthy),
        desired: count(status.desired_healthy),
        expected: count(status.expected_pods),
    });
    Ok(PodDisruptionBudget { status: status.unwrap_or_default(), ..workload::budget(live)? })
}

/// What the real controller calls a workload's templates. The model has hashes of its own.
#[derive(Clone, Copy, Default)]
pub struct Revisions {
    /// A ReplicaSet's, among those of its Deployment.
    pub number: u32,
    /// A StatefulSet's newest, and the last that reached every replica.
    pub update: Option<Name>,
    pub current: Option<Name>,
    /// That of a DaemonSet's template, while some of its Pods are older.
    pub generation: Option<Name>,
    /// Whether a Deployment's latest rollout has ended.
    pub complete: bool,
}

fn number(metadata: &ObjectMeta, key: &str) -> u32 {
    let text = annotation(metadata, &format!("deployment.kubernetes.io/{key}"));
    text.and_then(|text| text.parse().ok()).unwrap_or(0)
}

fn with_metadata(object: AnyObject, metadata: &ObjectMeta) -> Result<Workload, String> {
    let AnyObject::Workload(mut workload) = object else { return Err("it is no workload".into()) };
    workload::validate(&workload)?;
    (workload.owner, workload.created_at) = (owner(metadata), created(metadata));
    workload.terminating = metadata.deletion_timestamp.is_some();
    workload.status.sized_for =
        (number(metadata, "desired-replicas"), number(metadata, "max-replicas"));
    Ok(workload)
}

pub fn workload(kind: Kind, fields: Field) -> Result<(Workload, Revisions), String> {
    let mut source = fields.at(&["spec", "template"]).map(Value::from).unwrap_or_default();
    // Without this label, a ReplicaSet's template is that of its Deployment.
    if let Some(labels) = source.pointer_mut("/metadata/labels").and_then(Value::as_object_mut) {
        labels.remove(POD_TEMPLATE_HASH);
    }
    let none = Revisions::default();
    match kind {
        Kind::Deployment => convert(fields, |it: &apps::Deployment| {
            let mut conditions = it.status.iter().flat_map(|status| each(&status.conditions));
            let complete = conditions.any(|it| is(&it.reason, "NewReplicaSetAvailable"));
            let own = with_metadata(workload::deployment(it, &source)?, &it.metadata)?;
            Ok((own, Revisions { complete, ..none }))
        }),
        Kind::ReplicaSet => convert(fields, |it: &apps::ReplicaSet| {
            let own = with_metadata(workload::replica_set(it, &source)?, &it.metadata)?;
            Ok((own, Revisions { number: number(&it.metadata, "revision"), ..none }))
        }),
        Kind::StatefulSet => convert(fields, |it: &apps::StatefulSet| {
            let update = it.status.as_ref().and_then(|status| present(&status.update_revision));
            let current = it.status.as_ref().and_then(|status| present(&status.current_revision));
            let own = with_metadata(workload::stateful_set(it, &source)?, &it.metadata)?;
            Ok((own, Revisions { update, current, ..none }))
        }),
        _ => convert(fields, |it: &apps::DaemonSet| {
            let is_rolling = it.status.as_ref().is_some_and(|status| {
                status.updated_number_scheduled.unwrap_or(0) < status.current_number_scheduled
            });
            let generation = annotation(&it.metadata, "deprecated.daemonset.template.generation");
            let own = with_metadata(workload::daemon_set(it, &source)?, &it.metadata)?;
            Ok((own, Revisions { generation: generation.filter(|_| is_rolling), ..none }))
        }),
    }
}

//! What makes Pods, and what protects them.

use std::rc::Rc;

use super::{
    Cluster, Kind, LabelSelector, Labels, Meta, Name, PersistentVolumeClaim, Pod, PodSpec,
    Reference, Time, hash,
};

/// A number of Pods, or a share of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Count(u32),
    Percent(u32),
}

impl Amount {
    pub fn is_count(self) -> bool {
        matches!(self, Self::Count(_))
    }

    pub fn rounded_up(self, of: u32) -> u32 {
        match self {
            Self::Count(count) => count,
            Self::Percent(percent) => of.saturating_mul(percent).div_ceil(100),
        }
    }

    pub fn rounded_down(self, of: u32) -> u32 {
        match self {
            Self::Count(count) => count,
            Self::Percent(percent) => of.saturating_mul(percent) / 100,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Template {
    pub labels: Labels,
    pub finalizers: Vec<Name>,
    pub spec: Rc<PodSpec>,
    /// Its JSON as the API server stores it, less the images and the time of a restart, which
    /// commands change in the spec. The model never reads it, but any change is a new revision.
    pub source: Rc<str>,
    /// Tells one revision from another.
    pub hash: Name,
}

impl Template {
    pub fn new(labels: Labels, finalizers: Vec<Name>, spec: PodSpec, source: Rc<str>) -> Self {
        let mut pieces = vec![&*source, spec.restarted_at.as_deref().unwrap_or_default()];
        pieces.extend(spec.images.iter().chain(&spec.edits).map(|piece| &**piece));
        let hash = format!("{:08x}", hash(&pieces)).into();
        Self { labels, finalizers, spec: Rc::new(spec), source, hash }
    }

    pub fn edited(&self, edit: impl FnOnce(&mut PodSpec)) -> Self {
        let mut spec = PodSpec::clone(&self.spec);
        edit(&mut spec);
        Self::new(self.labels.clone(), self.finalizers.clone(), spec, self.source.clone())
    }
}

/// A Deployment, ReplicaSet, StatefulSet or DaemonSet.
#[derive(Clone, Debug, PartialEq)]
pub struct Workload {
    pub meta: Meta,
    pub kind: Kind,
    /// A DaemonSet has none.
    pub replicas: u32,
    pub selector: LabelSelector,
    pub template: Rc<Template>,
    pub min_ready: Time,
    pub strategy: Strategy,
    pub paused: bool,
    pub progress_deadline: Time,
    /// `revisionHistoryLimit`: how many old revisions are kept for a rollback.
    pub history_limit: u32,
    pub stateful: Stateful,
    pub status: WorkloadStatus,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strategy {
    /// A Deployment's or a DaemonSet's.
    RollingUpdate {
        max_surge: Amount,
        max_unavailable: Amount,
    },
    /// A StatefulSet's rolling update. The API gives it no partition if the manifest names only
    /// the type.
    Partitioned(Option<u32>),
    Recreate,
    OnDelete,
}

impl Strategy {
    pub const fn default_for(kind: Kind) -> Self {
        let (max_surge, max_unavailable) = match kind {
            Kind::Deployment => (Amount::Percent(25), Amount::Percent(25)),
            Kind::DaemonSet => (Amount::Count(0), Amount::Count(1)),
            Kind::StatefulSet => return Self::Partitioned(Some(0)),
            _ => return Self::OnDelete,
        };
        Self::RollingUpdate { max_surge, max_unavailable }
    }
}

/// What only a StatefulSet has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stateful {
    /// `podManagementPolicy: Parallel`.
    pub parallel: bool,
    pub service_name: Name,
    pub first_ordinal: u32,
    pub claim_templates: Vec<Rc<PersistentVolumeClaim>>,
    pub deletes_claims_when_scaled: bool,
    pub deletes_claims_when_deleted: bool,
}

/// What the controllers write.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WorkloadStatus {
    /// Each template that it has had, by revision number, the latest last.
    pub history: Vec<(u32, Rc<Template>)>,
    /// A StatefulSet's last revision that reached every replica.
    pub current: Option<Rc<Template>>,
    /// The replicas of a ReplicaSet's Deployment when it was last scaled, without and with the surge.
    pub sized_for: (u32, u32),
    /// A Deployment's latest rollout.
    pub progress: Option<Progress>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The template that is being rolled out.
    pub hash: Name,
    pub updated: u32,
    pub old: u32,
    pub ready: u32,
    pub available: u32,
    /// When one of those last changed for the better.
    pub at: Time,
    pub stage: Rollout,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rollout {
    Progressing,
    Complete,
    DeadlineExceeded,
}

impl Workload {
    pub const DEFAULT_PROGRESS_DEADLINE: Time = Time::seconds(600);

    /// With the API's defaults, selecting its template's labels.
    pub fn new(kind: Kind, namespace: Name, name: Name, template: Template) -> Self {
        Self {
            meta: Meta {
                namespace,
                name,
                labels: Labels::default(),
                owner: None,
                finalizers: Vec::new(),
                created_at: Time::ZERO,
                terminating: false,
            },
            kind,
            replicas: u32::from(kind != Kind::DaemonSet),
            selector: LabelSelector::of(&template.labels),
            template: Rc::new(template),
            min_ready: Time::ZERO,
            strategy: Strategy::default_for(kind),
            paused: false,
            progress_deadline: Self::DEFAULT_PROGRESS_DEADLINE,
            history_limit: 10,
            stateful: Stateful::default(),
            status: WorkloadStatus::default(),
        }
    }

    pub fn reference(&self) -> Reference {
        Reference { kind: self.kind, namespace: self.namespace, name: self.name }
    }

    /// Of a StatefulSet's Pod, by its name.
    pub fn ordinal_of(&self, pod: &Pod) -> Option<u32> {
        pod.name.strip_prefix(&*self.name)?.strip_prefix('-')?.parse().ok()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PodDisruptionBudget {
    pub meta: Meta,
    /// `None` matches no Pod.
    pub selector: Option<LabelSelector>,
    pub min_available: Option<Amount>,
    pub max_unavailable: Option<Amount>,
    /// `unhealthyPodEvictionPolicy: AlwaysAllow`.
    pub always_allows_unhealthy: bool,
    pub status: BudgetStatus,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BudgetStatus {
    pub allowed: u32,
    pub healthy: u32,
    pub desired: u32,
    pub expected: u32,
}

impl PodDisruptionBudget {
    pub fn reference(&self) -> Reference {
        Reference { kind: Kind::PodDisruptionBudget, namespace: self.namespace, name: self.name }
    }

    /// Counts the Pods afresh, where the status may still have those that were evicted a moment ago.
    pub fn healthy_pods(&self, cluster: &Cluster) -> u32 {
        let pods = cluster.pods.within(&self.namespace).iter();
        let covered = pods.filter(|pod| self.selects(pod.namespace, &pod.labels));
        covered.filter(|pod| pod.ready && !pod.terminating).count() as u32
    }

    pub fn selects(&self, namespace: Name, labels: &Labels) -> bool {
        self.namespace == namespace && self.selector.as_ref().is_some_and(|s| s.matches(labels))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PriorityClass {
    pub meta: Meta,
    pub value: i32,
    pub global_default: bool,
    pub never_preempts: bool,
}

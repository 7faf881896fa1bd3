use std::rc::Rc;

use super::{Labels, Name, NodeSelectorTerm, Object, Resources, Taint, Time, Toleration};

/// Tells apart two Pods that bear the same name one after the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Uid(pub u32);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pod {
    pub namespace: Name,
    pub name: Name,
    pub uid: Uid,
    pub owner: Option<Owner>,
    pub created_at: Time,
    /// Whether it has a deletion timestamp.
    pub terminating: bool,
    pub spec: Rc<PodSpec>,
    pub node_name: Option<Name>,
    pub phase: Phase,
    /// The kubelet's last word on the containers, which stands however long it is silent.
    pub containers: Containers,
    pub ready: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Owner {
    pub workload: Name,
    /// Which of a Deployment's ReplicaSets made the Pod.
    pub revision: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Phase {
    #[default]
    Pending,
    Running,
    Succeeded,
    Failed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Containers {
    #[default]
    Unreported,
    Creating,
    Running,
}

/// What a workload's Pods have in common.
#[derive(Debug, Default, PartialEq)]
pub struct PodSpec {
    /// What the Pod as a whole reserves, with init containers, sidecars and overhead worked in.
    pub requests: Resources,
    /// The same for scoring, where a container that requests no CPU or memory counts a default.
    pub non_zero_requests: Resources,
    pub claims: Vec<Name>,
    pub tolerations: Vec<Toleration>,
    pub node_selector: Labels,
    /// A Node must match one of these terms.
    pub required_node_affinity: Option<Vec<NodeSelectorTerm>>,
    /// Terms with their weights.
    pub preferred_node_affinity: Vec<(i64, NodeSelectorTerm)>,
    /// `schedulerName`, unless it is the default scheduler.
    pub other_scheduler: Option<Name>,
}

impl Pod {
    pub fn is_finished(&self) -> bool {
        matches!(self.phase, Phase::Succeeded | Phase::Failed)
    }

    pub fn is_on(&self, node: &str) -> bool {
        self.node_name.as_deref() == Some(node)
    }

    pub fn tolerates(&self, taint: &Taint) -> bool {
        self.spec.tolerations.iter().any(|toleration| toleration.tolerates(taint))
    }

    /// The STATUS column of `kubectl get pods`.
    pub fn status(&self) -> &'static str {
        match (self.phase, self.containers) {
            (Phase::Succeeded, _) => "Completed",
            (Phase::Failed, _) => "Failed",
            _ if self.terminating => "Terminating",
            (_, Containers::Unreported) => "Pending",
            (_, Containers::Creating) => "ContainerCreating",
            (_, Containers::Running) => "Running",
        }
    }
}

impl Object for Pod {
    fn key(&self) -> (&str, &str) {
        (&self.namespace, &self.name)
    }
}

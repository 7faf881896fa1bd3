//! The steps of a plan to place a Pod, with their words and how disruptive they are.

use model::cluster::quantity::amount;
use model::cluster::{Name, Taint};

use crate::advice::some_of;
use crate::diagnosis::filters::Shortage;

// These weigh the steps against each other, and the lightest plan is offered first.
const WAIT: usize = 1;
const EDIT_NODE: usize = 2;
const EDIT_POD: usize = 3;
const MOVE_POD: usize = 4;
const DROP_RULE: usize = 6;
const NEW_NODE: usize = 9;
/// A Node with a role, such as the control plane's, is the last place to put a Pod.
const TOLERATE_ROLE: usize = NEW_NODE + 1;
/// A request that is cut by more than half makes another workload.
const SLASH_REQUEST: usize = DROP_RULE + MOVE_POD;

/// Pods are given by their full names, and labels as `KEY=VALUE`.
#[derive(Clone, PartialEq)]
pub enum PlanStep {
    AddNode { like: Name },
    AwaitPods(Vec<String>),
    MovePods(Vec<String>),
    AwaitDetach { node: Name, volumes: Vec<String> },
    Uncordon(Name),
    RemoveTaint { node: Name, key: Name },
    GetNodeReady { node: Name, key: Name },
    Tolerate(Taint),
    LabelNode { node: Name, labels: Vec<String> },
    DropNodeRules { selectors: Vec<String>, affinity: bool },
    LowerRequest(Shortage),
    RelaxSpread,
    RelaxPodAffinity { anti: bool },
}

impl PlanStep {
    pub fn weight(&self) -> usize {
        match self {
            Self::AddNode { .. } => NEW_NODE,
            Self::AwaitPods(pods) => WAIT * pods.len(),
            Self::MovePods(pods) => MOVE_POD * pods.len(),
            Self::AwaitDetach { .. } => WAIT,
            Self::Uncordon(_) | Self::LabelNode { .. } => EDIT_NODE,
            Self::Tolerate(taint) if taint.key.starts_with("node-role.kubernetes.io/") => {
                TOLERATE_ROLE
            }
            Self::LowerRequest(shortage) if shortage.left < shortage.wanted / 2 => SLASH_REQUEST,
            Self::Tolerate(_) | Self::LowerRequest(_) => EDIT_POD,
            Self::RemoveTaint { .. }
            | Self::GetNodeReady { .. }
            | Self::DropNodeRules { .. }
            | Self::RelaxSpread
            | Self::RelaxPodAffinity { .. } => DROP_RULE,
        }
    }

    /// Returns a clause in the imperative, which starts in lower case.
    pub fn words(&self) -> String {
        match self {
            Self::AddNode { like } => format!("add a Node like {like}"),
            Self::AwaitPods(pods) => format!("wait for {} to go", some_of(pods)),
            Self::MovePods(pods) => format!("stop or move {}", some_of(pods)),
            Self::AwaitDetach { node, volumes } => {
                format!("let {} detach from {node}", some_of(volumes))
            }
            Self::Uncordon(node) => format!("uncordon {node}"),
            Self::RemoveTaint { node, key } => {
                format!("remove the taint {key} once {node} is Ready and its disks have moved")
            }
            Self::GetNodeReady { node, key } => {
                format!("get {node} ready, so that it loses the taint {key}")
            }
            Self::Tolerate(taint) => format!("tolerate {taint}, if it belongs on such a Node"),
            Self::LabelNode { node, labels } => format!("label {node} with {}", labels.join(", ")),
            Self::DropNodeRules { selectors, affinity } => {
                let mut rules = Vec::new();
                if !selectors.is_empty() {
                    rules.push(format!("{} from its nodeSelector", selectors.join(", ")));
                }
                if *affinity {
                    rules.push("its required node affinity".into());
                }
                format!("drop {}", rules.join(" and "))
            }
            Self::LowerRequest(Shortage { resource, wanted, left }) => format!(
                "lower its {resource} request from {} to {}",
                amount(resource, *wanted),
                amount(resource, *left)
            ),
            Self::RelaxSpread => "set its spread constraints to ScheduleAnyway".into(),
            Self::RelaxPodAffinity { anti: true } => {
                "make its Pod anti-affinity a preference".into()
            }
            Self::RelaxPodAffinity { anti: false } => "make its Pod affinity a preference".into(),
        }
    }
}

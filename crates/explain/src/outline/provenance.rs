//! What can be said of a warning whose words are not known: who raised it, and at which stage.

use super::{Block, fact};
use crate::kinds::Stage;
use crate::messages::Reason;

pub fn of(reason: &Reason) -> Vec<Block> {
    let mut blocks = Vec::new();
    if let Some(source) = reason.source {
        blocks.push(fact("Raised by", format!("{source}, which {}.", job_of(&source))));
    }
    if let Some(step) = reason.after.and_then(step_that_ends) {
        blocks.push(fact("Stage", format!("It was last seen after {step}.")));
    }
    blocks
}

fn job_of(component: &str) -> &'static str {
    match component {
        "kubelet" => "runs a Pod once it has a Node, from its mounts to its stop",
        "attachdetach-controller" => "attaches a Pod's disks to its Node, before they are mounted",
        "persistentvolume-controller" => "finds or asks for a volume for each claim",
        "deployment-controller" | "cronjob-controller" => "makes the objects that make Pods",
        "replicaset-controller"
        | "replication-controller"
        | "statefulset-controller"
        | "daemonset-controller"
        | "job-controller" => "makes a workload's Pods, before any has a Node",
        "node-controller" | "taint-controller" | "taint-eviction-controller" => {
            "watches Nodes, and evicts the Pods of one that fails"
        }
        "default-scheduler" => "chooses a Node for each Pod",
        "cluster-autoscaler" | "karpenter" => "adds and removes Nodes",
        _ if component.ends_with("scheduler") => "by its name chooses Nodes for Pods",
        _ if component.contains("csi") => "by its name is a storage driver",
        _ => "is none of the components that start a Pod, and may be an add-on or an operator",
    }
}

fn step_that_ends(stage: Stage) -> Option<&'static str> {
    match stage {
        Stage::Create => Some("a Pod was created"),
        Stage::Claim => Some("the claim's volume was made"),
        Stage::Schedule => Some("the Pod got its Node"),
        Stage::Attach => Some("a disk was attached to the Pod's Node"),
        Stage::Mount => Some("a volume was mounted"),
        Stage::Sandbox => Some("the Pod's volumes and network were set up"),
        Stage::Image => Some("an image was pulled"),
        Stage::Start => Some("a container had started"),
        _ => None,
    }
}

//! Advice for trouble that has no kind of its own, but that people paste all the same.

use super::guide::{DESCRIBE, Guide, guide};
use super::text::Squashed;
use crate::explain::advice::{CHECK_IMAGE, Fix, READ_LAST_LOG, Step};
use crate::explain::snapshot::KUBECTL;

const IMAGE: &[&str] =
    &["failedtopullimage", "back-offpullingimage", "errimagepull", "imagepullbackoff"];
const CRASH: &[&str] = &["back-offrestartingfailedcontainer", "crashloopbackoff"];

fn take_a_snapshot() -> Fix {
    Fix::new("Give Stuckpod a snapshot, which shows what a Pod waits for without any event.")
        .by(format!("{KUBECTL} > snapshot.json"))
}

impl Guide {
    /// For the warnings and statuses that most often come with a stuck Pod.
    pub(super) fn familiar(words: &Squashed) -> Option<Self> {
        match () {
            _ if words.has(&["nodeisnotready"]) => Some(node_not_ready()),
            _ if words.has(IMAGE) => Some(image()),
            _ if words.has(CRASH) => Some(crash()),
            _ => None,
        }
    }

    pub(super) fn terminating() -> Self {
        let mut guide = guide(
            ("The Pod is being deleted, and has not gone", Step::NO_TIMER),
            "It stays until its kubelet confirms that it has stopped, and its finalizers are \
             removed. Past the grace period, no timer ends that wait.",
            "kubectl get pod POD -n NAMESPACE -o jsonpath='{.spec.nodeName} {.metadata.finalizers}'",
            &[
                "If its Node is not Ready, bring the machine back if you can.",
                "If it has finalizers, read the log of the controller that owns each.",
                "Otherwise read the kubelet's log on its Node.",
            ],
        );
        guide.fixes.insert(0, take_a_snapshot());
        guide
    }

    pub(super) fn unclaimed() -> Self {
        guide(
            ("No scheduler has looked at this Pod", Step::OTHER_WAITS),
            "It has no Node and no events, and a scheduler that refuses a Pod posts one. Most \
             likely its schedulerName names a scheduler that is not running. Scheduling gates, or \
             a default scheduler that is down, look the same.",
            "kubectl get pod POD -n NAMESPACE -o jsonpath='{.spec.schedulerName} {.spec.schedulingGates}'",
            &[
                "Correct or remove schedulerName in the Pod's template, and create the Pod again.",
                "If it has gates, find the controller that should remove them.",
                "Start the scheduler that it names.",
            ],
        )
    }

    pub(super) fn nothing_known() -> Self {
        Self {
            title: "No reason that Stuckpod knows is in this text",
            meaning: "The reasons are in a Pod's events, which expire after an hour by default. \
                      This text may lack them, be cut off, or come from a plugin or a driver.",
            confirm: DESCRIBE,
            fixes: vec![
                Fix::new("Give Stuckpod the whole output of `kubectl describe pod`."),
                take_a_snapshot(),
            ],
            story: None,
        }
    }
}

fn node_not_ready() -> Guide {
    let mut guide = guide(
        ("The Pod's Node stopped being Ready", Step::NO_TIMER),
        "If the Node stays so, the Pod is marked for deletion when its toleration runs out, after \
         5 minutes by default. With the kubelet silent, it then stays Terminating and keeps its \
         disks, and no timer ends that.",
        "kubectl get nodes",
        &[
            "If the Node is Ready again, this event is only history.",
            "Find out whether the machine is off or only cut off, and bring it back if you can.",
        ],
    );
    guide.fixes.push(Fix::out_of_service("NODE"));
    guide
}

fn image() -> Guide {
    Guide {
        title: "An image can't be pulled",
        meaning: "The Pod has its Node. The kubelet keeps trying, with pauses of up to 5 minutes.",
        confirm: DESCRIBE,
        fixes: vec![Fix::new(CHECK_IMAGE)],
        story: None,
    }
}

fn crash() -> Guide {
    Guide {
        title: "A container keeps ending",
        meaning: "The Pod has its Node and its volumes. The kubelet starts the container again, \
                  with pauses of up to 5 minutes by default.",
        confirm: DESCRIBE,
        fixes: vec![
            Fix::new(READ_LAST_LOG).by("kubectl logs POD -n NAMESPACE --previous --all-containers"),
        ],
        story: None,
    }
}

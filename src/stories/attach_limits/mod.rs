//! Plenty of CPU and memory, so why is the Pod Pending?

mod levers;
mod narration;
mod premise;

pub use premise::{PREMISE, Plot};

use super::web_app::pod_spec;
use super::{Goal, Outcome, Step, Story};
use crate::cluster::Time;
use crate::sim::{Key, Moment, NAMESPACE, Trace, What};

const POD: &str = "web-0";
const LIMITS: (&str, &str) =
    ("Node-specific volume limits", "docs/concepts/storage/storage-limits/");
const SCHEDULER: (&str, &str) =
    ("The scheduler", "docs/concepts/scheduling-eviction/kube-scheduler/");

pub static STORY: Story = Story {
    premise: &PREMISE,
    title: "Attach limits",
    question: "Plenty of CPU and memory. So why is the Pod Pending?",
    steps: [
        Step { title: "Where the ceiling comes from", docs: LIMITS },
        Step {
            title: "The slots fill up",
            docs: ("Persistent volumes", "docs/concepts/storage/persistent-volumes/"),
        },
        Step { title: "One more Pod", docs: SCHEDULER },
        Step {
            title: "The filter counts",
            docs: ("Scheduling plugins", "docs/reference/scheduling/config/#scheduling-plugins"),
        },
        Step {
            title: "Room to spare",
            docs: ("Debug Pods", "docs/tasks/debug/debug-application/debug-pods/"),
        },
        Step {
            title: "A detach frees a slot",
            docs: (
                "Pod termination",
                "docs/concepts/workloads/pods/pod-lifecycle/#pod-termination",
            ),
        },
        Step { title: "What you can change", docs: LIMITS },
    ],
    telling: 5,
    poster: 4,
    write: narration::write,
    outcome,
    goals: [
        Goal {
            title: "Get web-0 running within a minute, and delete no Pod",
            check: spares_every_pod,
        },
        Goal { title: "Get web-0 running on node-1, and add no Node", check: lands_on_first_node },
    ],
    max_nodes: premise::MAX_NODES as usize + 1,
    new_pod: |scenario, at, name| {
        pod_spec(100, 128, premise::create_volumes(scenario, at, name, 1))
    },
};

fn outcome(trace: &Trace) -> Outcome {
    let running = Plot::of(trace).running.map(|change| change.at.time);
    running.ok_or("no Node is left with enough free slots")
}

fn has_happened(trace: &Trace, moment: Moment, what: What) -> bool {
    trace.first(&[what], Key::Any).is_some_and(|change| change.at.state <= moment.state)
}

fn running_on(trace: &Trace, moment: Moment) -> Result<&str, &'static str> {
    let pod = trace.state(moment).cluster.pods.get_in(NAMESPACE, POD).filter(|pod| pod.ready);
    pod.and_then(|pod| pod.node_name.as_deref()).ok_or("web-0 is not running yet.")
}

fn spares_every_pod(trace: &Trace, moment: Moment) -> Result<(), &'static str> {
    if has_happened(trace, moment, What::PodTerminating) {
        return Err("A Pod was deleted. Undo that, and look for more slots.");
    }
    let in_time = outcome(trace).is_ok_and(|at| at <= Time::seconds(60));
    if moment.time > Time::seconds(60) && !in_time {
        return Err("The minute is over. Scrub back, and act sooner.");
    }
    running_on(trace, moment).map(drop)
}

fn lands_on_first_node(trace: &Trace, moment: Moment) -> Result<(), &'static str> {
    if has_happened(trace, moment, What::NodeAdded) {
        return Err("A Node was added. Undo that, and free a slot.");
    }
    let on_first = running_on(trace, moment)? == "node-1";
    on_first.then_some(()).ok_or("web-0 is on another Node.")
}

//! Why does my drain hang?

mod narration;
mod setup;

use super::goals::Verdict;
use super::{Advice, Goal, Outcome, Recap, Settings, Step, Story, web_app};
use model::cluster::{Pod, Time};
use model::sim::{Moment, State, Trace, What};

pub static STORY: Story = Story {
    id: "drain",
    settings: setup::SETTINGS,
    scenario: setup::scenario,
    milestones: setup::milestones,
    title: "A drain that hangs",
    question: "The first Node drained in seconds. So why does the second hang?",
    symptoms: &["Pending"],
    steps: [
        Step { title: "Cordon, then evict", docs: DRAINING },
        Step { title: "The budget lets one go", docs: BUDGETS },
        Step { title: "Nowhere to go", docs: DRAINING },
        Step {
            title: "The budget says no",
            docs: ("API-initiated eviction", "docs/concepts/scheduling-eviction/api-eviction/"),
        },
        Step { title: "Mend the Pending Pod", docs: DRAINING },
        Step {
            title: "Budgets that never allow one",
            docs: ("Specifying a budget", "docs/tasks/run-application/configure-pdb/"),
        },
        Step { title: "The ways past it", docs: BUDGETS },
    ],
    recap: RECAP,
    aside: "A drain can also stop before it evicts anything: at a Pod that no controller would \
        replace, one with an `emptyDir` volume, or a DaemonSet's. kubectl then names the flag that \
        overrides each, and the first two lose the Pod or its scratch data. `--disable-eviction` \
        makes a drain delete Pods, and so pass every budget.",
    next: "detach-on-node-failure",
    main_settings: 4,
    write: narration::write,
    outcome,
    goals: [
        Goal {
            title: "Empty node-2 too, with two Pods ready throughout",
            settings: Settings::clone,
            check: second_node_emptied,
        },
        Goal {
            title: "Get three Pods ready off node-1 and node-2, with two ready throughout",
            settings: Settings::clone,
            check: both_nodes_emptied,
        },
    ],
    max_nodes: 6,
    new_pod: web_app::pod_with_volume,
};

const RECAP: Recap = Recap {
    symptom: "A drain hangs, and says every 5\u{a0}s that it cannot evict a Pod.",
    confirm: Advice::new("The budget's ALLOWED DISRUPTIONS is 0. Look for one of its Pods that is not ready.")
        .command("kubectl get pdb --namespace=demo"),
    fix: Advice::new("Mend that Pod, here by giving it a Node in its disk's zone. The drain then goes on by itself.")
        .command("kubectl uncordon node/node-1"),
};

const DRAINING: (&str, &str) =
    ("Safely drain a Node", "docs/tasks/administer-cluster/safely-drain-node/");
const BUDGETS: (&str, &str) = ("Disruptions", "docs/concepts/workloads/pods/disruptions/");

fn outcome(trace: &Trace) -> Outcome {
    Outcome::of(trace.any(What::PodRunning), "the budget lets no Pod move")
}

fn replicas(state: &State) -> impl Iterator<Item = &Pod> {
    let pods = state.cluster.pods.iter().map(|pod| &**pod);
    pods.filter(|pod| pod.owner.is_some_and(|owner| *owner.name == *setup::DB))
}

fn serving(state: &State) -> usize {
    replicas(state).filter(|pod| state.serves(pod)).count()
}

fn second_node_emptied(trace: &Trace, moment: Moment) -> Verdict {
    let since_zero = &trace.states[trace.at(Time::seconds(-1)).state..=moment.state];
    if since_zero.iter().any(|state| serving(state) < 2) {
        return Err("Fewer than two Pods were ready. Undo that, and mend db-0 first.");
    }
    match replicas(trace.state(moment)).any(|pod| pod.is_on(web_app::NODE_2)) {
        true => Err("A Pod of the database is still on node-2."),
        false => Ok(()),
    }
}

fn both_nodes_emptied(trace: &Trace, moment: Moment) -> Verdict {
    second_node_emptied(trace, moment)?;
    let state = trace.state(moment);
    match serving(state) {
        _ if replicas(state).any(|pod| pod.is_on(web_app::NODE_1)) => {
            Err("A Pod of the database is on node-1.")
        }
        ..3 => Err("Only two Pods are ready."),
        _ => Ok(()),
    }
}

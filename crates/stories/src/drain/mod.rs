//! Why does my drain hang?

mod narration;
mod setup;

use std::rc::Rc;

use model::cluster::{PersistentVolumeClaim, Time};
use model::sim::{Moment, State, Trace};

use super::goals::Verdict;
use super::objects::app_label;
use super::{Advice, Goal, Outcome, Recap, Settings, Step, Story, outcomes, web_app};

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
    match (setup::drained_at(trace, 0), setup::drained_at(trace, 1)) {
        (Some(first), Some(second)) => Outcome::Drained(first.time.max(second.time)),
        _ => Outcome::Never(outcomes::why_never(trace)),
    }
}

/// They go by their label, as the budget does, so a Pod counts even once it has lost its owner.
fn serving_replicas(state: &State) -> usize {
    let label = app_label(setup::DB);
    state.cluster.pods.iter().filter(|pod| pod.labels.includes(&label) && state.serves(pod)).count()
}

fn keeps_the_rules(trace: &Trace, moment: Moment) -> Verdict {
    let states = &trace.states[trace.at(Time::seconds(-1)).state..=moment.state];
    let now = &trace.state(moment).cluster;
    let is_kept = |disk: &Rc<PersistentVolumeClaim>| {
        now.claims
            .get_in(&disk.namespace, &disk.name)
            .is_some_and(|it| it.uid == disk.uid && !it.terminating)
    };
    if !states[0].cluster.claims.iter().all(is_kept) {
        return Err("A disk of the database was deleted. Undo that, and keep its data.");
    }
    if states.iter().any(|state| serving_replicas(state) < 2) {
        return Err("Fewer than two Pods were ready. Undo that, and have only one down at a time.");
    }
    Ok(())
}

fn has_pods(trace: &Trace, moment: Moment, node: &str) -> bool {
    trace.state(moment).cluster.pods.iter().any(|pod| pod.is_on(node))
}

fn second_node_emptied(trace: &Trace, moment: Moment) -> Verdict {
    keeps_the_rules(trace, moment)?;
    if has_pods(trace, moment, web_app::NODE_2) {
        return Err("A Pod is still on node-2.");
    }
    Ok(())
}

fn both_nodes_emptied(trace: &Trace, moment: Moment) -> Verdict {
    second_node_emptied(trace, moment)?;
    if has_pods(trace, moment, web_app::NODE_1) {
        return Err("A Pod is on node-1.");
    }
    if serving_replicas(trace.state(moment)) < 3 {
        return Err("Only two Pods are ready.");
    }
    Ok(())
}

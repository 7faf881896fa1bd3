//! Every Node is healthy, so why does the update hang?

mod narration;
mod setup;

use model::cluster::Pod;
use model::sim::{Moment, Trace};
use report::stretches;

use super::goals::{self, Verdict};
use super::web_app::{self, Handover};
use super::{Advice, Goal, Recap, Settings, Step, Story, outcomes};

pub static STORY: Story = Story {
    id: "rollout",
    settings: setup::SETTINGS,
    scenario: setup::scenario,
    milestones: setup::milestones,
    title: "A rollout that hangs",
    question: "Every Node is healthy. So why does the update hang?",
    symptoms: &["ContainerCreating", "Pending"],
    steps: [
        Step { title: "One Node, not one Pod", docs: web_app::ACCESS_MODES },
        Step { title: "The new Pod comes first", docs: STRATEGY },
        Step { title: "The scheduler picks a Node", docs: web_app::SCHEDULER },
        Step { title: "Each waits for the other", docs: web_app::ACCESS_MODES },
        Step {
            title: "Nothing ends it",
            docs: (
                "Failed Deployments",
                "docs/concepts/workloads/controllers/deployment/#failed-deployment",
            ),
        },
        Step { title: "Stop the old Pod first", docs: STRATEGY },
        Step { title: "On full Nodes", docs: web_app::LIMITS },
    ],
    recap: RECAP,
    aside: "",
    next: "unbound-claim",
    main_settings: 5,
    write: narration::write,
    outcome: |trace| outcomes::of(Handover::of(trace).running, trace),
    goals: [
        Goal {
            title: "Finish the rollout within a minute",
            settings: Settings::clone,
            check: in_a_minute,
        },
        Goal {
            title: "Finish it with a Pod serving at every moment",
            settings: Settings::clone,
            check: with_no_outage,
        },
    ],
    max_nodes: 4,
    new_pod: web_app::sharing_pod,
};

const RECAP: Recap = Recap {
    symptom: "An update hangs. The old Pod runs, and the new one stays in ContainerCreating.",
    confirm: Advice::new("The new Pod has a Multi-Attach event that names the old one.")
        .command("kubectl describe pod/web-b"),
    fix: Advice::new("Stop the old Pod first, with the Recreate strategy. The price is a short outage at every update.")
        .command(r#"kubectl patch deployment/web --namespace=demo -p '{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}'"#),
};

const STRATEGY: (&str, &str) =
    ("Deployment strategy", "docs/concepts/workloads/controllers/deployment/#strategy");

fn is_updated(pod: &Pod) -> bool {
    goals::is_web(pod) && pod.spec.images != ["web:1".into()]
}

fn in_a_minute(trace: &Trace, moment: Moment) -> Verdict {
    goals::running_by(goals::A_MINUTE, trace, moment, is_updated)
}

fn with_no_outage(trace: &Trace, moment: Moment) -> Verdict {
    if stretches(trace).first().is_some_and(|outage| outage.from <= moment.time) {
        return Err("There was an outage. Undo, and bring the new Pod to the disk.");
    }
    goals::running(trace, moment, is_updated)
}

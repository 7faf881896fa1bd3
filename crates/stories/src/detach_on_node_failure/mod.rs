//! The Node is down, so why does its disk not move?

mod ending;
mod facts;
mod remarks;
mod setup;
mod waiting;

use facts::Facts;
use model::cluster::Time;
use model::sim::{Key, Moment, State, Trace, What};
use report::stretches;

use super::goals::{self, Verdict, happened};
use super::web_app::{self, ACCESS_MODES, NODE_1, NODE_2};
use super::{Advice, Goal, Outcome, Recap, Settings, Step, Story, Writer, outcomes};

const SHUTDOWN: (&str, &str) = (
    "Non-graceful Node shutdown",
    "docs/concepts/cluster-administration/node-shutdown/#non-graceful-node-shutdown",
);

pub static STORY: Story = Story {
    id: "detach-on-node-failure",
    settings: setup::SETTINGS,
    scenario: setup::scenario,
    milestones: setup::milestones,
    title: "Detach on Node failure",
    question: "The Node is down. So why does its disk not move?",
    symptoms: &["Terminating", "ContainerCreating"],
    steps: [
        Step {
            title: "A Node goes silent",
            docs: ("Node heartbeats", "docs/concepts/architecture/nodes/#node-heartbeats"),
        },
        Step { title: "Doubt holds the disk", docs: ACCESS_MODES },
        Step {
            title: "The toleration runs out",
            docs: (
                "Taint based evictions",
                "docs/concepts/scheduling-eviction/taint-and-toleration/#taint-based-evictions",
            ),
        },
        Step {
            title: "Stuck, with no timer",
            docs: (
                "Force deleting Pods",
                "docs/tasks/run-application/force-delete-stateful-set-pod/",
            ),
        },
        Step {
            title: "The six-minute clock",
            docs: (
                "Forced detach on timeout",
                "docs/concepts/cluster-administration/node-shutdown/#storage-force-detach-on-timeout",
            ),
        },
        Step { title: "The disk moves", docs: ACCESS_MODES },
        Step { title: "The short cut", docs: SHUTDOWN },
    ],
    recap: RECAP,
    aside: "",
    next: "rollout",
    main_settings: 5,
    write,
    outcome,
    goals: [
        Goal {
            title: "Running again within three minutes, with no risk to the data",
            settings: Settings::clone,
            check: quick_and_safe,
        },
        Goal {
            title: "Running on node-2, with no risk to the data and no taint of yours",
            settings: Settings::clone,
            check: safe_without_taint,
        },
    ],
    max_nodes: 4,
    new_pod: web_app::sharing_pod,
};

const RECAP: Recap = Recap {
    symptom: "A Node is NotReady. Its Pod stays Terminating, and any new one in ContainerCreating.",
    confirm: Advice::new("The disk is still attached to that Node.")
        .command("kubectl get volumeattachments"),
    fix: Advice::new(
        "Make sure that the machine is off, and only then taint its Node. Remove the taint once its Pods have moved and it has recovered.",
    )
    .risk("If the machine still runs, it can corrupt the disk.")
    .command(setup::TAINT),
};

fn write(w: &mut Writer, settings: &Settings) {
    let main = w.main.clone();
    let facts = Facts::new(&main.trace, settings);
    let steps: [fn(&mut Writer, &Trace, &Facts); _] = [
        waiting::silence,
        waiting::doubt,
        waiting::toleration,
        waiting::stall,
        ending::force_detach,
        ending::recovery,
        ending::short_cut,
    ];
    w.steps(&facts, steps);
    remarks::write(w, &facts, settings);
}

fn outcome(trace: &Trace) -> Outcome {
    let stretches = stretches(trace);
    let ended = stretches.iter().filter_map(|stretch| Some(stretch.to? - stretch.from));
    let down = ended.fold(Time::ZERO, |sum, length| sum + length);
    match stretches.last().map(|last| (last.from, last.to)) {
        None => Outcome::Runs(Time::ZERO),
        Some((_, Some(until))) if down == until => Outcome::Runs(until),
        Some((_, Some(until))) => Outcome::Interrupted { down, until },
        Some((from, None)) if down == from => Outcome::Never(outcomes::why_never(trace)),
        Some((_, None)) => Outcome::Lost(outcomes::why_never(trace)),
    }
}

/// Bringing node-1 back is no answer: in life, that is the part that you can't choose.
fn keeps_the_rules(trace: &Trace, moment: Moment) -> Verdict {
    let writers = |state: &State| {
        state.machines.iter().filter(|machine| machine.pods.iter().any(|pod| pod.running)).count()
    };
    if happened(trace, moment, What::DataAtRisk, Key::Any).is_some() {
        Err("The disk was taken from a live writer. Scrub back, and stop the writer first.")
    } else if trace.states_until(moment).any(|state| writers(state) > 1) {
        Err("Two machines wrote to the disk at once. Scrub back, and stop the first one.")
    } else if happened(trace, moment, What::NodeBack, Key::Node(NODE_1)).is_some() {
        Err("For this challenge, node-1 is beyond repair. Undo its return.")
    } else {
        Ok(())
    }
}

fn quick_and_safe(trace: &Trace, moment: Moment) -> Verdict {
    keeps_the_rules(trace, moment)?;
    goals::running_by(Time::seconds(180), trace, moment, goals::is_web)
}

fn safe_without_taint(trace: &Trace, moment: Moment) -> Verdict {
    if happened(trace, moment, What::TaintedOutOfService, Key::Any).is_some() {
        return Err("You used the taint. Undo that, and start the other clock.");
    }
    keeps_the_rules(trace, moment)?;
    goals::running_on(NODE_2, trace, moment)
}

//! Step 1: the heartbeats stop, and nobody can tell why.
//!
//! `script::words` explains the markup in the text, such as `[words](subject)`.

use model::cluster::{Pod, Time};
use model::sim::{Condition, HEARTBEAT, Key, Moment, Trace, What};
use report::{DiskHold, Listing, Situation};
use scene::{Layout, View};
use script::QuestionChoice;

use super::incident::{Incident, condition_of_node_1, not_ready_at};
use super::setup::{self, LOST, Loss};
use crate::Writer;
use crate::moments::before_trouble;
use crate::web_app::{NODE_1, NODE_2};
use crate::writer::Answer;

/// The story opens this long after the first Multi-Attach warning.
const PUZZLE_AFTER: Time = Time::seconds(60);

pub fn narrate(writer: &mut Writer, trace: &Trace, incident: &Incident) {
    let old_pod = incident.old_pod;
    writer.layout = Layout { untimed: true, ..incident.layout(View::Doubt) };
    let opening = if the_puzzle(writer, trace) { "Go back: " } else { "" };
    let interval = HEARTBEAT.spoken();
    let text = format!(
        "{opening}[{old_pod}] runs on node-1 and writes to [its disk](disk). Every {interval}, a \
         [heartbeat](node-1 heartbeat) tells the control plane that the machine is alive."
    );
    writer.say("healthy", before_trouble(trace), &text);

    writer.listing = Listing::Nodes;
    writer.layout = incident.layout(View::Doubt);
    the_grace_period(writer, trace);

    writer.layout = incident.layout(View::Apart);
    let dead = setup::scenario(&incident.idle_settings.with(LOST, Loss::Power));
    let trace = &writer.show_side_run(dead, "One possibility");
    let text =
        "Perhaps [the machine](node-1 machine) has lost power, and nothing on it is running.";
    writer.say("maybe-dead", not_ready_at(trace), text);

    let cut_off = setup::scenario(&incident.idle_settings.with(LOST, Loss::Network));
    let trace = &writer.show_side_run(cut_off, "The other possibility");
    let text = format!(
        "Or [only its network](node-1 heartbeat) is gone, and [{old_pod}] is still writing. Look \
         at the control plane: it sees no difference."
    );
    writer.say("maybe-alive", not_ready_at(trace), &text);
}

/// Shows the symptom as its owner first sees it, and returns whether this run has it.
fn the_puzzle(writer: &mut Writer, trace: &Trace) -> bool {
    let Some(refused) = trace.any(What::MultiAttach) else { return false };
    let moment = trace.at(refused.at.time + PUZZLE_AFTER);
    let Some(new_pod) = pod_kept_from_the_disk(trace, moment) else { return false };
    let created = trace.when(trace.first(&[What::PodCreated], Key::Pod(new_pod.uid)));
    let text = format!(
        "node-1 fell silent {} ago, and [{}] still can't take over. [The disk](disk) that it needs \
         will not leave the failed Node.",
        moment.time.spoken(),
        new_pod.name
    );
    writer.say("puzzle", moment, &text).from(created);
    true
}

/// Returns the Pod on node-2, if it waits for a disk that a silent node-1 has not begun to give up.
fn pod_kept_from_the_disk(trace: &Trace, moment: Moment) -> Option<&Pod> {
    let situation = Situation::at(trace, moment);
    if condition_of_node_1(situation.state())? == Condition::Up {
        return None;
    }
    let pod = situation.cluster().pods.iter().find(|pod| pod.is_active() && pod.is_on(NODE_2))?;
    let wait = situation.disk_waits(pod).pop()?;
    let is_held = matches!(wait.hold, DiskHold::InUse(_) | DiskHold::Mounted);
    if is_held && *wait.node == *NODE_1 { Some(pod) } else { None }
}

fn the_grace_period(writer: &mut Writer, trace: &Trace) {
    let opening = "The [heartbeats](node-1 heartbeat) stop";
    let grace = format!("[{} of grace](Node grace)", trace.config.version.node_grace.spoken());
    let endings = [What::NodeNotReady, What::NodeBack, What::NodeDeleted];
    let ending = trace.first(&endings, Key::Node(NODE_1));
    let moment = trace.when(ending);
    let at = moment.time;
    match ending.map(|change| change.what) {
        Some(What::NodeBack) => {
            let text = format!(
                "{opening}. But node-1 is back at {at}, before the check that follows its {grace}, \
                 so it stays Ready."
            );
            writer.say("back-in-grace", moment, &text);
        }
        Some(What::NodeDeleted) => {
            let text = format!(
                "{opening}. You delete the Node object at {at}, before the check that follows its \
                 {grace}."
            );
            writer.say("deleted-in-grace", moment, &text);
        }
        _ => {
            let text = format!(
                "{opening}. After {grace}, the next check marks node-1 [NotReady](node-1 status), \
                 at {at}."
            );
            writer.say("not-ready", moment, &text);
            ask_how_soon_it_is_not_ready(writer);
        }
    }
}

fn ask_how_soon_it_is_not_ready(writer: &mut Writer) {
    let prompt = "node-1's heartbeats are about to stop. How soon does it read NotReady?";
    let choices = &[
        QuestionChoice {
            label: "At once",
            if_wrong: "A few missed heartbeats prove little, so the control plane waits for more.",
        },
        QuestionChoice { label: "Within a minute", if_wrong: "" },
        QuestionChoice {
            label: "In five minutes",
            if_wrong: "There is such a clock, but it starts later, and is for the Pod.",
        },
    ];
    writer.ask(prompt, choices, Answer::Second);
}

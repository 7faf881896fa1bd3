//! Step 1: the heartbeats stop, and nobody can tell why.
//!
//! `script::words` explains the markup in the text, such as `[words](subject)`.

use model::cluster::{Pod, Time};
use model::sim::{Condition, HEARTBEAT, Key, Moment, Trace, Wait, What};
use report::{DiskHold, Listing, Situation};
use scene::{Exhibit, Handle, Lanes, Layout, View};
use script::{Effect, QuestionChoice};

use super::frames::{clock, node_1, show, show_over_node_1};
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
    let opening = if the_puzzle(writer, trace) { "Go back to" } else { "Start with" };
    writer.layout = Layout { lanes: Lanes::None, ..incident.layout(View::Apart) };
    show_over_node_1(writer, [None; 3]);
    let text = format!(
        "{opening} one Pod on one machine. [{old_pod}] keeps its data on [one disk](disk), and \
         writes to it all the time."
    );
    writer.say("healthy", before_trouble(trace), &text);

    writer.listing = Listing::Nodes;
    show_over_node_1(writer, [node_1(), None, None]);
    let interval = HEARTBEAT.spoken();
    let text = format!(
        "The control plane can't see the machine. It has only a [Node] object, which reads Ready \
         while a [heartbeat](node-1 heartbeat) comes every {interval}."
    );
    writer.say("heartbeats", before_trouble(trace), &text).invite("break the machine", accidents());

    the_two_accidents(writer, incident);

    writer.show_main();
    writer.layout = incident.layout(View::Doubt);
    what_kubernetes_knows(writer, trace);
}

fn accidents() -> Vec<(Handle, Effect)> {
    vec![
        (Handle::PullPlug, Effect::Play(&["maybe-dead"])),
        (Handle::CutCable, Effect::Play(&["maybe-alive"])),
    ]
}

/// A reader may play these in either order, so neither beat leans on the other.
fn the_two_accidents(writer: &mut Writer, incident: &Incident) {
    writer.layout = incident.layout(View::Apart);
    show_over_node_1(writer, [node_1(), None, None]);
    let grace = incident.trace.config.version.node_grace.spoken();

    let dead = setup::scenario(&incident.idle_settings.with(LOST, Loss::Power));
    let trace = &writer.show_side_run(dead, "the plug is pulled");
    let text = format!(
        "With the plug pulled, [the machine](node-1 machine) is off and sends nothing. At the \
         first check after {grace} of silence, the Node turns [NotReady](node-1 status)."
    );
    let beat = writer.say("maybe-dead", not_ready_at(trace), &text).from(before_trouble(trace));
    beat.lead("Watch the Node object.").invite("break it the other way", accidents());
    ask_how_soon_it_is_not_ready(writer);

    let cut_off = setup::scenario(&incident.idle_settings.with(LOST, Loss::Network));
    let trace = &writer.show_side_run(cut_off, "the cable is cut");
    let text = format!(
        "With the cable cut, [{}] goes on writing, but no heartbeat gets through. The Node turns \
         [NotReady](node-1 status), just as if the machine were off.",
        incident.old_pod
    );
    let beat = writer.say("maybe-alive", not_ready_at(trace), &text).from(before_trouble(trace));
    beat.lead("Watch the Node object.").invite("break it the other way", accidents());
}

/// Shows the symptom as its owner first sees it, and returns whether this run has it.
fn the_puzzle(writer: &mut Writer, trace: &Trace) -> bool {
    let Some(refused) = trace.any(What::MultiAttach) else { return false };
    let moment = trace.at(refused.at.time + PUZZLE_AFTER);
    let Some(new_pod) = pod_kept_from_the_disk(trace, moment) else { return false };
    show(writer, [None, None, Some(Exhibit::Pod(new_pod.uid))]);
    let text = format!(
        "node-1 fell silent {} ago, and [{}] still can't take over. [The disk](disk) that it needs \
         will not leave the failed Node.",
        moment.time.spoken(),
        new_pod.name
    );
    writer.say("puzzle", moment, &text);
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

fn what_kubernetes_knows(writer: &mut Writer, trace: &Trace) {
    let grace = format!("[{} of grace](Node grace)", trace.config.version.node_grace.spoken());
    show_over_node_1(writer, [node_1(), clock(Wait::NodeGrace), None]);
    let endings = [What::NodeNotReady, What::NodeBack, What::NodeDeleted];
    let ending = trace.first(&endings, Key::Node(NODE_1));
    let moment = trace.when(ending);
    let at = moment.time;
    match ending.map(|change| change.what) {
        Some(What::NodeBack) => {
            let text = format!(
                "In this run, node-1 falls silent and is back at {at}. That is before the check \
                 that follows its {grace}, so it stays Ready."
            );
            writer.say("back-in-grace", moment, &text);
        }
        Some(What::NodeDeleted) => {
            let text = format!(
                "In this run, node-1 falls silent and you delete its Node object at {at}. That is \
                 before the check that follows its {grace}."
            );
            writer.say("deleted-in-grace", moment, &text);
        }
        _ => {
            show_over_node_1(writer, [node_1(), None, None]);
            let text = format!(
                "So at {at}, all that Kubernetes knows is that node-1 is [silent](node-1 \
                 heartbeat). It can't tell whether [the machine](node-1 machine) is off or still \
                 writing."
            );
            writer.say("not-ready", moment, &text);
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

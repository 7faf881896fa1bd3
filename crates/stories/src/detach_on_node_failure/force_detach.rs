//! Step 5: the old Pod's object goes, which starts the clock that frees the disk.
//!
//! `script::words` explains the markup in the text, such as `[words](subject)`.

use model::cluster::Time;
use model::sim::{
    Actor, Change, Clock, Condition, Key, MAX_WAIT_FOR_UNMOUNT, State, Trace, Wait, What,
};
use report::Listing;
use scene::{Note, View};
use script::QuestionChoice;

use super::frames::{OLD, attachment_on, clock, node_1, show, successor};
use super::incident::{Incident, caused_by, condition_of_node_1, on_node_1};
use super::{other_ways, setup};
use crate::Writer;
use crate::web_app::NODE_1;
use crate::writer::Answer;

const CLOCK: &str = "[The force-detach clock](Force detach)";

pub fn narrate(writer: &mut Writer, trace: &Trace, incident: &Incident) {
    writer.listing = Listing::Pods;
    show(writer, [OLD, attachment_on(NODE_1), None]);
    the_removal(writer, incident);

    writer.listing = Listing::VolumeAttachments;
    show(writer, [clock(Wait::ForceDetach), attachment_on(NODE_1), successor(trace)]);
    match last_clock(incident) {
        Some(clock) => the_clock(writer, incident, clock),
        None => no_clock(writer, incident),
    }
    ask_when_the_detach_starts(writer, incident);

    if let Some(started) = incident.handover.detach_started {
        // From here on, the picture shows what the machine has really been doing.
        writer.layout.view = View::Apart;
        the_detach(writer, incident, started);
    } else if trace.clock(Wait::ForceDetach, Key::Node(NODE_1)).is_some() {
        let text = "No detach ever starts, so [the disk](disk) stays attached to node-1.";
        writer.say("no-detach", trace.end(), text);
    }
    other_ways::narrate(writer, incident);
}

fn the_removal(writer: &mut Writer, incident: &Incident) {
    let trace = incident.trace;
    let old_pod = incident.old_pod;
    let Some(gone) = incident.handover.gone else {
        let text = format!(
            "The next clock needs the object of [{old_pod}] to disappear. In this run it never \
             does."
        );
        writer.say("never-removed", trace.end(), &text);
        return;
    };
    let at = gone.at.time;
    if gone.actor != Actor::User {
        show(writer, [node_1(), OLD, None]);
    }
    let beat = match gone.actor {
        Actor::User => {
            let text = format!(
                "Say that at {at} you [force delete](note) {old_pod}. Its object goes at once, \
                 even if [node-1] still writes: that can lose data."
            );
            let command = Note::Command(setup::force_delete_command(old_pod));
            writer.say("force-deleted", gone.at, &text).note(command)
        }
        Actor::PodGc if caused_by(trace, gone, What::NodeDeleted) => {
            let text = format!(
                "At {at}, the object of [node-1] has been missing for long enough, so PodGC \
                 removes {old_pod} too."
            );
            writer.say("collected-orphan", gone.at, &text)
        }
        Actor::PodGc => {
            let text = format!(
                "At {at}, [node-1] is NotReady and out of service, so PodGC removes the \
                 Terminating {old_pod}."
            );
            writer.say("collected-tainted", gone.at, &text)
        }
        _ => {
            let text = format!(
                "[node-1] comes back, so its kubelet stops {old_pod} and removes the object at \
                 {at}."
            );
            writer.say("kubelet-finishes", gone.at, &text)
        }
    };
    beat.from(trace.before(gone.at));
}

/// A new Pod on node-1 can stop the force-detach clock, so it is the last before the detach that
/// counts.
fn last_clock<'a>(incident: &Incident<'a>) -> Option<&'a Clock> {
    let detach = incident.trace.when(incident.handover.detach_started);
    incident.trace.clocks.iter().rfind(|clock| {
        clock.wait == Wait::ForceDetach
            && clock.about.concerns(Key::Node(NODE_1))
            && clock.started <= detach
    })
}

fn kubelet_can_report(state: &State) -> bool {
    condition_of_node_1(state) == Some(Condition::Up) && state.cluster.nodes.get(NODE_1).is_some()
}

fn the_clock(writer: &mut Writer, incident: &Incident, clock: &Clock) {
    let trace = incident.trace;
    let length = MAX_WAIT_FOR_UNMOUNT.spoken();
    let reports_at_start = kubelet_can_report(trace.state(clock.started));
    let reports_at_end = clock.stopped.is_some_and(|end| kubelet_can_report(trace.state(end)));
    if reports_at_start && reports_at_end {
        writer.title("No need to wait six minutes");
        let text = format!(
            "{CLOCK} gives a kubelet {length} to unmount [the disk](disk). With node-1 back, that \
             takes only moments."
        );
        writer.say("clock-two-moot", clock.started, &text);
        return;
    }
    let moment = trace.during(clock, 15);
    if clock.deadline.is_none() {
        writer.title("Force detach is off");
        let text = format!(
            "{CLOCK} would start now, but force detach is switched off. Only the taint, or the \
             kubelet's return, can free [the disk](disk)."
        );
        writer.say("force-detach-off", moment, &text);
        return;
    }
    let start = clock.started.time;
    let opening = if incident.handover.gone.is_some_and(|gone| gone.at.time < start) {
        format!("A new Pod on node-1 keeps [the disk](disk) wanted until {start}")
    } else {
        "With the Pod object gone, nothing wants [the disk](disk) on node-1".into()
    };
    let text = format!(
        "{opening}. Only then does [this clock](Force detach) start, which gives node-1 {length} \
         to let go of it."
    );
    writer.say("clock-two", moment, &text);
}

fn no_clock(writer: &mut Writer, incident: &Incident) {
    let trace = incident.trace;
    let started = incident.handover.detach_started;
    let why = match started.map(|change| change.what) {
        Some(What::DetachForcedByTaint) => "the out-of-service taint skips it",
        Some(_) => "the kubelet is there to confirm the unmount",
        None if trace.config.attach_required => "a Pod on node-1 still wants the disk",
        None => "this driver has nothing to detach",
    };
    let moment = match started {
        Some(started) => trace.before(started.at),
        None => trace.when(incident.handover.gone),
    };
    writer.title("No six-minute clock");
    let length = MAX_WAIT_FOR_UNMOUNT.spoken();
    writer.say("no-clock-two", moment, &format!("{CLOCK}, of {length}, never starts: {why}."));
}

/// This asks nothing if the run fits none of the choices.
fn ask_when_the_detach_starts(writer: &mut Writer, incident: &Incident) {
    let Some(gone) = incident.handover.gone else { return };
    let config = &incident.trace.config;
    let prompt = "The Pod object is gone. When does the disk start to detach?";
    let choices = &[
        QuestionChoice {
            label: "At once",
            if_wrong: "node-1 last reported the disk as mounted, and removing the Pod object does \
                       not change that.",
        },
        QuestionChoice {
            label: "In six minutes",
            if_wrong: "That clock counts only while an unmount is unconfirmed, with force detach \
                       on and no out-of-service taint.",
        },
        QuestionChoice {
            label: "Never",
            if_wrong: "No Pod wants the disk on node-1 any more, so the controller does go on to \
                       take it.",
        },
    ];
    let delay = incident.handover.detach_started.map(|started| started.at.time - gone.at.time);
    let answer = match delay {
        Some(Time::ZERO) => Answer::First,
        Some(MAX_WAIT_FOR_UNMOUNT) => Answer::Second,
        None if config.attach_required && !config.force_detach => Answer::Third,
        _ => return,
    };
    writer.ask(prompt, choices, answer);
}

fn the_detach(writer: &mut Writer, incident: &Incident, started: &Change) {
    let trace = incident.trace;
    let at = started.at.time;
    let risk = match on_node_1(trace, What::DataAtRisk) {
        Some(_) => {
            format!(
                "{} was in fact still writing, so [the data is at risk](risk)",
                incident.old_pod
            )
        }
        None => "Nothing was writing to it, so the data is safe".into(),
    };
    let has_node = trace.state(started.at).cluster.nodes.get(NODE_1).is_some();
    match started.what {
        What::DetachForcedByTimeout if has_node => {
            let text = format!(
                "At {at} [the clock](Force detach) has run out with node-1 still not Ready, so \
                 [the disk](disk) is forced off. {risk}."
            );
            writer
                .say("forced-by-timeout", started.at, &text)
                .lead("Nothing is heard from node-1.");
        }
        What::DetachForcedByTimeout => {
            let text = format!(
                "By {at} [the clock](Force detach) has run out and node-1 is deleted, so [the \
                 disk](disk) is forced off. {risk}."
            );
            writer.say("forced-with-no-node", started.at, &text);
        }
        What::DetachForcedByTaint => {
            show(writer, [node_1(), attachment_on(NODE_1), successor(trace)]);
            let text = format!(
                "At {at}, the [out-of-service] taint lets the controller force [the disk](disk) \
                 off. {risk}."
            );
            writer.say("forced-by-taint", started.at, &text);
        }
        _ => {
            let text = format!(
                "At {at} the kubelet reports [the disk](disk) unmounted, so its detach starts. \
                 {risk}."
            );
            writer.say("detached-safely", started.at, &text);
        }
    }
}

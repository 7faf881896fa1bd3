//! Step 6: a Pod is deleted, its slot comes free, and web-0 may get it.
//!
//! `script::words` explains the markup in the text, such as `[words](subject)`.

use model::cluster::Time;
use model::phrases::plural;
use model::sim::{Change, Key, Moment, Trace, Wait, What};
use report::{Listing, slots};
use scene::{Card, Exhibit, Floor, Note, SlotsView, Verdicts};
use script::QuestionChoice;

use super::frames::{show_slot_of_web, web, whole_cluster};
use super::rollout;
use super::setup::TurningPoints;
use crate::moments::{node_name, pod_name};
use crate::writer::Answer;
use crate::{Settings, Writer};

/// A run in which nothing happens is shown at this time, by which the default run has a deletion.
const A_WHILE: Time = Time::seconds(30);

pub fn narrate(writer: &mut Writer, trace: &Trace, settings: &Settings) {
    let points = TurningPoints::of(trace);
    writer.listing = Listing::Pods;
    the_deletion(writer, trace, &points);
    the_outcome(writer, trace, &points);
    rollout::narrate(writer, settings);
}

fn the_deletion(writer: &mut Writer, trace: &Trace, points: &TurningPoints) {
    let (Some(terminating), Some(gone)) = (points.terminating, points.gone) else {
        writer.title("No Pod is deleted");
        writer.layout = whole_cluster(Card::Slots);
        writer.layout.verdicts = Verdicts::Hidden;
        let text = "A [slot](slots) comes free when its Pod is gone and its disk is off the Node. \
            In this run, no Pod is deleted.";
        writer.say("nothing-deleted", trace.at(A_WHILE), text);
        return;
    };
    let pod = pod_name(terminating);
    let node = node_name(terminating);
    let at = terminating.at.time;
    show_the_slot(writer, trace, terminating);
    let text = format!(
        "At {at}, someone deletes [{pod}] on {node}, and nothing replaces it. It is Terminating, \
         and [its slot](slot) is still taken."
    );
    let command = Note::Command(format!("kubectl delete pod {pod}"));
    let beat = writer.say("pod-deleted", terminating.at, &text).note(command);
    beat.from(trace.before(terminating.at));

    writer.listing = Listing::VolumeAttachments;
    let outlives_pod = slots(trace, gone.at, None).iter().any(|(_, slots)| slots.leftover > 0);
    if !outlives_pod {
        writer.title("A deletion frees a slot");
    }
    if points.detached.is_none() {
        let text = format!(
            "This driver attaches nothing, so [the slot](slot) on {node} is free as soon as the \
             Pod is gone."
        );
        writer.say("nothing-to-detach", gone.at, &text);
    } else if outlives_pod {
        slot_outlives_pod(writer, trace, gone, node);
    } else {
        let text = "Before v1.32, the slot counts as free once the Pod is gone, though its \
            [VolumeAttachment] is still there. A real machine may refuse the next disk.";
        writer.say("slot-freed-early", gone.at, text);
    }
    ask_when_the_slot_is_free(writer, pod, outlives_pod);

    if let Some(detached) = points.detached {
        let at = detached.at.time;
        let held = plural(held_on(trace, detached.at, node), "slot");
        let text = format!(
            "At {at} the disk is off, and its [VolumeAttachment] is deleted. Now [{node}] has \
             {held} taken."
        );
        writer.say("detached", detached.at, &text).lead("The driver is detaching the disk.");
    }
}

/// Sets the frame on the deleted Pod's slot, under the objects that hold it and wait for it.
fn show_the_slot(writer: &mut Writer, trace: &Trace, terminating: &Change) {
    let Some(pod) = &terminating.about.pod else { return };
    let volumes = trace.state(terminating.at).cluster.volumes_of(pod);
    let (Some(volume), Some(node)) = (volumes.first().map(|it| it.name), pod.node_name) else {
        return;
    };
    let exhibits =
        [Some(Exhibit::Pod(pod.uid)), Some(Exhibit::Attachment { volume, node }), web(trace)];
    writer.close_up(exhibits, Floor::Slots(node, SlotsView::Enlarged(volume)));
}

fn slot_outlives_pod(writer: &mut Writer, trace: &Trace, gone: &Change, node: &str) {
    // A detach that takes no time has no middle to show.
    let moment = match trace.clock(Wait::Detach, Key::Node(node)) {
        Some(clock) if clock.runs_at(clock.started) => trace.during(clock, 40),
        _ => gone.at,
    };
    let takes = trace.config.detach_takes.spoken();
    let text = format!(
        "The Pod is gone, and [its slot](slot) is still taken. The [VolumeAttachment] holds it \
         until the disk has really come off, which takes {takes} here."
    );
    writer.say("slot-outlives-pod", moment, &text).lead("The Pod stops.");
}

fn ask_when_the_slot_is_free(writer: &mut Writer, pod: &str, outlives_pod: bool) {
    let prompt = format!("{pod} is being deleted. When does the scheduler count its slot as free?");
    let choices = &[
        QuestionChoice {
            label: "Now, as it is Terminating",
            if_wrong: "A Terminating Pod is still on its Node, and so are its volumes.",
        },
        QuestionChoice {
            label: "When the Pod is gone",
            if_wrong: "Since v1.32 the filter counts every disk that is attached, and a disk \
                       outlasts its Pod.",
        },
        QuestionChoice {
            label: "When its disk has detached",
            if_wrong: "Here the filter counts only the disks of the Pods that are on the Node.",
        },
    ];
    writer.ask(&prompt, choices, if outlives_pod { Answer::Third } else { Answer::Second });
}

fn held_on(trace: &Trace, moment: Moment, node: &str) -> u32 {
    let nodes = slots(trace, moment, None);
    nodes.iter().find(|(name, _)| **name == *node).map_or(0, |(_, slots)| slots.held())
}

fn the_outcome(writer: &mut Writer, trace: &Trace, points: &TurningPoints) {
    writer.listing = Listing::Pods;
    let (Some(bound), Some(running)) = (points.bound, points.running) else {
        let last = trace.changes.iter().rfind(|change| change.what != What::PodUnschedulable);
        let end = last.map_or(Time::ZERO, |change| change.at.time).max(A_WHILE);
        writer.layout = whole_cluster(Card::Slots);
        let text = "[No Node](verdicts) has enough free slots for [web-0], and nothing more will \
            change. It stays Pending until someone acts.";
        writer.say("pending-for-good", trace.at(end), text);
        return;
    };
    let node = node_name(bound);
    let at = running.at.time;
    show_slot_of_web(writer, trace, running.at);
    // The last beat showed the detach, which can end after the Pod has started.
    let moment = trace.at(points.detached.map_or(at, |detached| detached.at.time.max(at)));
    if points.refused.is_none() {
        let text = format!("[web-0] did not have to wait for a slot. It runs on {node} from {at}.");
        writer.say("never-waited", moment, &text);
        return;
    }
    match trace.cause_of(bound).map(|cause| cause.what) {
        Some(What::Detached) => {
            let text = format!("[web-0] gets the free slot, and runs on {node} at {at}.");
            writer.say("bound-after-detach", moment, &text).lead("The scheduler tries again.");
        }
        Some(What::CsiNodeWritten) => {
            let text = format!(
                "What makes room for [web-0] is the new ceiling of {node}. It runs there at {at}."
            );
            writer.say("bound-after-rewrite", moment, &text);
        }
        _ => {
            let text = format!(
                "The scheduler did not wait for any detach: [web-0] is bound to {node} at {}, and \
                 runs at {at}.",
                bound.at.time
            );
            writer.say("bound-after-delete", moment, &text);
        }
    }
}

//! Step 2: why a disk is not simply taken from a silent Node.
//!
//! `script::words` explains the markup in the text, such as `[words](subject)`.

use model::cluster::Time;
use model::sim::{Actor, Change, Trace, What};
use report::Listing;
use scene::{Floor, Layout, Note, View};

use super::frames::{attachment_on, show};
use super::incident::{Incident, node_1_keeps_the_disk, not_ready_at};
use super::setup::{self, ATTACHMENTS_COMMAND};
use crate::Writer;
use crate::handover::Handover;
use crate::moments::pod_name;
use crate::web_app::{NODE_1, NODE_2, VOLUME};

/// The second writer is shown after this long, which is before anything stops the first.
const WRITES_FOR: Time = Time::seconds(4);

pub fn narrate(writer: &mut Writer, _: &Trace, incident: &Incident) {
    let idle = &incident.idle_run.trace;
    let moment = not_ready_at(idle);
    writer.listing = Listing::VolumeAttachments;
    show_undisturbed_run(writer, incident, moment.time);
    if !node_1_keeps_the_disk(idle.state(moment)) {
        writer.title("Doubt, but no disk to hold");
        let text = "This driver attaches nothing, so nothing ties [the volume](disk) to node-1. A \
            disk that is attached would stay there.";
        writer.say("disk-unheld", moment, text);
    } else if incident.is_read_write_many() {
        writer.title("Doubt, but the disk is shared");
        let text = "[The disk](disk) stays attached to node-1. But it is ReadWriteMany, so another \
            Node can have it at the same time.";
        writer.say("disk-held-but-shared", moment, text);
    } else {
        let text = "[The disk](disk) stays attached to node-1, as its [VolumeAttachment] says. No \
            other Pod has asked for it, so what holds it is only the doubt about node-1.";
        writer.say("disk-held", moment, text).note(Note::Command(ATTACHMENTS_COMMAND.into()));
    }

    the_two_dangers(writer, incident);

    show_undisturbed_run(writer, incident, moment.time);
    if incident.is_disk_exclusive() {
        let text = "Either can corrupt the data, and while [node-1](node-1 machine) is silent, \
            nobody can rule that out. So Kubernetes waits.";
        writer.say("waiting-is-safe", moment, text);
    } else {
        let text = "Either can corrupt the data. But Kubernetes keeps no second Node from [this \
            disk](disk), even while [node-1](node-1 machine) is silent and may still write.";
        writer.say("nothing-guards-the-disk", moment, text);
    }
}

/// Turns to the main run, unless someone has acted on the failure there by this time.
fn show_undisturbed_run(writer: &mut Writer, incident: &Incident, time: Time) {
    let is_response = |change: &Change| {
        let is_in_time = Time::ZERO <= change.at.time && change.at.time <= time;
        is_in_time && change.actor == Actor::User && !What::FAILURES.contains(&change.what)
    };
    if incident.trace.changes.iter().any(is_response) {
        incident.show_idle_run(writer);
    } else {
        writer.show_main();
    }
    writer.layout = incident.layout(View::Doubt);
    show(writer, [None, attachment_on(NODE_1), None]);
}

fn the_two_dangers(writer: &mut Writer, incident: &Incident) {
    let old_pod = incident.old_pod;
    writer.layout = Layout { zones: false, untimed: true, ..incident.layout(View::Apart) };
    let taken = setup::disk_taken_from_writer(&incident.idle_settings);
    let trace = &writer.show_side_run(taken, "the disk is taken away");
    let handover = Handover::of(trace);
    writer
        .close_up([None; 3], Floor::Blocks { volume: VOLUME.into(), writers: vec![NODE_1.into()] });
    let text = format!(
        "If [the disk](disk) were pulled away while [{old_pod}] still writes, its last write would \
         be left [half done](risk)."
    );
    let beat = writer.say("torn-away", trace.when(handover.detached), &text);
    beat.from(trace.before(trace.when(handover.detach_started))).lead("Look inside the disk.");

    let shared = setup::two_writers(&incident.idle_settings);
    let trace = &writer.show_side_run(shared, "node-2 gets the disk too");
    let handover = Handover::of(trace);
    let old_pod = handover.terminating.map_or("", pod_name);
    let new_pod = handover.running.map_or("", pod_name);
    let running = trace.when(handover.running);
    let writers = vec![NODE_1.into(), NODE_2.into()];
    writer.close_up([None; 3], Floor::Blocks { volume: VOLUME.into(), writers });
    let text = format!(
        "If a second Pod got the disk too, each would take it for its own. [{new_pod}] would \
         [write over](risk) the blocks of [{old_pod}], and neither would get an error."
    );
    let beat = writer.say("two-writers", trace.at(running.time + WRITES_FOR), &text);
    beat.from(running).lead("Now two Pods write to it.");
}

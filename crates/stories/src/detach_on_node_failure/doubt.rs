//! Step 2: why a disk is not simply taken from a silent Node.
//!
//! `script::words` explains the markup in the text, such as `[words](subject)`.

use model::cluster::Time;
use model::sim::{Actor, Change, Trace, What};
use report::Listing;
use scene::{Layout, View};

use super::incident::{Incident, node_1_keeps_the_disk, not_ready_at};
use super::setup;
use crate::Writer;
use crate::handover::Handover;
use crate::moments::pod_name;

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
        let text = "[The disk](disk) stays attached to node-1. No other Pod has asked for it yet: \
            what holds it is doubt, not competition.";
        writer.say("disk-held", moment, text);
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
}

fn the_two_dangers(writer: &mut Writer, incident: &Incident) {
    let old_pod = incident.old_pod;
    writer.layout = Layout { zones: false, untimed: true, ..incident.layout(View::Apart) };
    let taken = setup::disk_taken_from_writer(&incident.idle_settings);
    let trace = &writer.show_side_run(taken, "If the disk is taken");
    let started = trace.when(Handover::of(trace).detach_started);
    let text = format!(
        "Suppose that [the disk](disk) were pulled away while [{old_pod}] still writes. Its last \
         writes would be cut off half done."
    );
    writer.say("torn-away", started, &text).from(trace.before(started));

    let shared = setup::two_writers(&incident.idle_settings);
    let trace = &writer.show_side_run(shared, "If the disk is shared");
    let handover = Handover::of(trace);
    let new_pod = handover.running.map_or(old_pod, pod_name);
    let text = format!(
        "Or suppose that node-2 were given [the disk](disk) too. [{new_pod}] would write over the \
         old Pod's work, and neither would know."
    );
    let beat = writer.say("two-writers", trace.when(handover.running), &text);
    beat.from(trace.when(handover.scheduled));
}

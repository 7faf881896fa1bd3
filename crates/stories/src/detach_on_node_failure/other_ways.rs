//! The end of step 5: the other way to start the six minutes, and the way to have none.
//!
//! `script::words` explains the markup in the text, such as `[words](subject)`.

use model::cluster::Time;
use model::sim::{Key, MAX_WAIT_FOR_UNMOUNT, Wait};
use report::Listing;
use scene::View;

use super::frames::{OLD, attachment_on, clock, node_1, show, successor};
use super::incident::Incident;
use super::setup::{self, FORCE_DELETE_AT, NODE_DELETE_AT};
use crate::Writer;
use crate::handover::Handover;
use crate::settings::FORCE_DETACH;
use crate::web_app::NODE_1;

const ACTS_AT: Time = Time::seconds(420);

pub fn narrate(writer: &mut Writer, incident: &Incident) {
    if !incident.is_disk_exclusive() {
        return;
    }
    writer.layout.view = View::Doubt;
    deleting_the_node(writer, incident);
    if incident.trace.config.force_detach {
        with_no_forced_detach(writer, incident);
    }
}

fn deleting_the_node(writer: &mut Writer, incident: &Incident) {
    let settings =
        incident.idle_settings.with(NODE_DELETE_AT, Some(ACTS_AT)).with(FORCE_DETACH, true);
    let trace = &writer.show_side_run(setup::scenario(&settings), "you delete the Node");
    let Some(gone) = Handover::of(trace).gone else { return };
    let Some(force_detach) = trace.clock(Wait::ForceDetach, Key::Node(NODE_1)) else { return };
    writer.listing = Listing::Pods;
    show(writer, [node_1(), OLD, clock(Wait::ForceDetach)]);
    let text = format!(
        "Deleting the [Node] object has the same effect, and the same risk. The Pod collector, \
         PodGC, removes [{}] at {}, and [the same {}](Force detach) start.",
        incident.old_pod,
        gone.at.time,
        MAX_WAIT_FOR_UNMOUNT.spoken()
    );
    let beat = writer.say("node-deleted", force_detach.started, &text);
    beat.from(trace.at(ACTS_AT)).lead("The Node object has been deleted.");
}

fn with_no_forced_detach(writer: &mut Writer, incident: &Incident) {
    let settings =
        incident.idle_settings.with(FORCE_DELETE_AT, Some(ACTS_AT)).with(FORCE_DETACH, false);
    let trace = &writer.show_side_run(setup::scenario(&settings), "force detach is off");
    writer.listing = Listing::VolumeAttachments;
    show(writer, [clock(Wait::ForceDetach), attachment_on(NODE_1), successor(trace)]);
    let text = "A cluster can also have [the forced detach](Force detach) turned off, to keep its \
        data safe. Then the [VolumeAttachment] stays, however long you wait.";
    writer.say(
        "never-forced",
        trace.at(ACTS_AT + MAX_WAIT_FOR_UNMOUNT + MAX_WAIT_FOR_UNMOUNT),
        text,
    );
}

//! Step 6: a Pod gets the disk, and what the outage cost.
//!
//! `script::words` explains the markup in the text, such as `[words](subject)`.

use model::cluster::Time;
use model::sim::{Change, State, Trace};
use report::{Listing, can_write, stretches};
use scene::{Exhibit, Floor, View};

use super::frames::{OLD, attachment_on, show};
use super::incident::Incident;
use super::outcome;
use crate::handover::{OLD_POD, starts_new_pod};
use crate::moments::{node_name, pod_name};
use crate::web_app::{NODE_1, VOLUME};
use crate::{Outcome, Writer};

const NO_MOVE: &str = "The disk need not move";

pub fn narrate(writer: &mut Writer, trace: &Trace, incident: &Incident) {
    // Where several Pods follow the old one, it is the last that ends the outage.
    let last_start = trace.changes.iter().rfind(|change| starts_new_pod(change));
    writer.layout = incident.layout(View::Apart);
    show(writer, [OLD, attachment_on(NODE_1), None]);
    if let Some(running) = last_start {
        let new_pod = running.about.uid().map(Exhibit::Pod);
        show(writer, [None, attachment_on(node_name(running)), new_pod]);
        the_disk(writer, incident, running);
        the_start(writer, incident, running);
    }
    writer.listing = Listing::Pods;
    let restored = match outcome(trace) {
        Outcome::Runs(until) | Outcome::Drained(until) | Outcome::Interrupted { until, .. } => {
            until
        }
        Outcome::Lost(why) | Outcome::Never(why) => {
            no_end(writer, trace, why);
            return;
        }
    };
    if last_start.is_none() {
        writer.title(NO_MOVE);
        let text = format!(
            "[The disk](disk) never has to move. [{}] is in service again on node-1 at {restored}.",
            incident.old_pod
        );
        writer.say("old-pod-survives", trace.at(restored), &text);
    }
    the_bill(writer, trace, restored);
}

fn no_end(writer: &mut Writer, trace: &Trace, why: &str) {
    writer.title("The outage never ends");
    let text = format!("No Pod gets to use [the disk](disk) again: {why}.");
    writer.say("never-runs", trace.end(), &text);

    let later = trace.at(trace.end().time + Time::seconds(300));
    let text = "So [the outage](outage) has no end, and no clock is left running.";
    writer.say("endless-outage", later, text);
}

/// Tells how the new Pod comes by the disk.
fn the_disk(writer: &mut Writer, incident: &Incident, running: &Change) {
    let trace = incident.trace;
    let attached = incident.handover.attached.filter(|attached| attached.at < running.at);
    let Some(attached) = attached else {
        writer.title(NO_MOVE);
        let text = if trace.config.attach_required {
            "[The disk](disk) does not have to move, as the new Pod is on node-1 too."
        } else {
            "[The volume](disk) needs no attach, so nothing keeps a new Pod from it."
        };
        writer.say("disk-stays", trace.before(running.at), text);
        return;
    };
    if incident.is_read_write_many() {
        writer.title("The disk can be shared");
        let rule = "A ReadWriteMany [disk] need not leave node-1 first";
        let at = attached.at.time;
        let text = if writer.is_earlier(attached.at) {
            format!("Go back to {at}. {rule}, so node-2 had it attached by then.")
        } else {
            format!("{rule}. It is attached to node-2 at {at}.")
        };
        writer.say("disk-shared", attached.at, &text);
    } else if node_name(running) == NODE_1 {
        let text = "[The disk](disk) moves to node-2, but that is silent too. So it has to come \
            back to node-1.";
        writer.say("disk-returns", trace.before(running.at), text);
    } else {
        let detach = trace.config.detach_takes.spoken();
        let attach = trace.config.attach_takes.spoken();
        let text = format!(
            "The storage driver has taken {detach} to detach [the disk](disk), and {attach} to \
             attach it to node-2. It has a new [VolumeAttachment] there."
        );
        let beat = writer.say("disk-moves", attached.at, &text);
        beat.from(trace.when(incident.handover.detach_started))
            .lead("Now there is real work to do.");
    }
}

fn old_pod_writes(state: &State) -> bool {
    let Some(machine) = state.machine(NODE_1) else { return false };
    let Some(volume) = state.cluster.volumes.get(VOLUME) else { return false };
    let runs = machine.pods.iter().any(|local| local.running && local.pod.uid == OLD_POD);
    runs && can_write(&state.cluster, machine.name, volume)
}

fn the_start(writer: &mut Writer, incident: &Incident, running: &Change) {
    let new_pod = pod_name(running);
    let node = node_name(running);
    let at = running.at.time;
    writer.listing = Listing::Pods;
    let start = format!("At last [{new_pod}] has its files, and is Running on {node} at {at}.");
    if old_pod_writes(incident.trace.state(running.at)) {
        let old_pod = incident.old_pod;
        let text = format!("{start} {old_pod} is still writing too, which can corrupt the data.");
        writer.say("running-beside-writer", running.at, &text);
    } else {
        writer.say("running", running.at, &start);
    }
}

/// Tells how long the outage was, and how little of that was work.
fn the_bill(writer: &mut Writer, trace: &Trace, restored: Time) {
    let stretches = stretches(trace);
    let mut total = Time::ZERO;
    let mut work = Time::ZERO;
    for stretch in &stretches {
        let length = stretch.to.unwrap_or(restored) - stretch.from;
        total = total + length;
        if stretch.is_work() {
            work = work + length;
        }
    }
    let has_gap = stretches.windows(2).any(|pair| pair[0].to != Some(pair[1].from));
    let length = if has_gap {
        format!("[The outages](outage) lasted {} in all", total.spoken())
    } else {
        format!("[The outage](outage) lasted {}", total.spoken())
    };
    let share = if work == Time::ZERO {
        "None of that was work on the disk".into()
    } else {
        format!("Of that, [{}](work) was work, and the rest was waiting", work.spoken())
    };
    writer.close_up([None; 3], Floor::Waits);
    writer.say("bill", trace.at(restored), &format!("{length}. {share}."));
}

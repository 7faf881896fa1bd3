//! The end of step 6: on full Nodes, a Pod that is replaced waits for the slot of its own disk.
//!
//! `script::words` explains the markup in the text, such as `[words](subject)`.

use model::sim::{Key, Wait, What};
use report::Listing;
use scene::{Exhibit, Floor, Note, SlotsView};

use super::setup::{self, RESTART_COMMAND};
use crate::{Settings, Writer};

pub fn narrate(writer: &mut Writer, settings: &Settings) {
    let trace =
        &writer.show_side_run(setup::restarted_at_the_ceiling(settings), "web-0 is updated");
    let Some(stopping) = trace.any(What::PodTerminating) else { return };
    let Some(old_pod) = &stopping.about.pod else { return };
    let volumes = trace.state(stopping.at).cluster.volumes_of(old_pod);
    let (Some(volume), Some(node)) = (volumes.first().map(|it| it.name), old_pod.node_name) else {
        return;
    };
    let Some(running) = trace.changes.iter().rfind(|change| change.what == What::PodRunning) else {
        return;
    };
    let Some(new_pod) = running.about.uid() else { return };

    writer.listing = Listing::Pods;
    let exhibits =
        [Exhibit::Pod(old_pod.uid), Exhibit::Attachment { volume, node }, Exhibit::Pod(new_pod)]
            .map(Some);
    writer.close_up(exhibits, Floor::Slots(node, SlotsView::Enlarged(volume)));
    let command = Note::Command(RESTART_COMMAND.into());
    let down = (running.at.time - stopping.at.time).spoken();
    let Some(refused) = trace.first(&[What::PodUnschedulable], Key::Pod(new_pod)) else {
        let text = format!(
            "From v1.32, a rollout on full Nodes can wait for a detach too. Here it does not, and \
             the new [web-0] runs after {down}."
        );
        writer.say("rollout-does-not-wait", running.at, &text).from(stopping.at).note(command);
        return;
    };

    let moment = match trace.clock(Wait::Detach, Key::Node(&node)) {
        Some(clock) if clock.runs_at(clock.started) && clock.started > refused.at => {
            trace.during(clock, 40)
        }
        _ => refused.at,
    };
    let text = "An update, or rollout, replaces web-0 with a new Pod. The old Pod's \
        [VolumeAttachment] still holds the last slot, so the new [web-0] waits, even for the same \
        disk.";
    let beat = writer.say("rollout-waits", moment, text).note(command);
    beat.from(trace.before(stopping.at)).lead("Every slot is taken, and you update web-0.");

    let text = format!(
        "So the disk had to come off and go back in, and [web-0] was down for {down}. On full \
         Nodes, a rollout goes only as fast as disks detach."
    );
    writer.say("rollout-ends", running.at, &text).lead("The driver is at work.");
}

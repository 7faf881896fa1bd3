//! Step 1: the symptom, and the way of a ceiling from the machine to the scheduler.
//!
//! `script::words` explains the markup in the text, such as `[words](subject)`.

use model::cluster::CPU;
use model::sim::{Moment, Trace, What};
use report::Listing;
use scene::{Card, Exhibit, Floor, Handle, Note, SchedulerView, SlotsView};
use script::Effect;

use super::frames::{slots_of_node_1, whole_cluster};
use super::narration::{busiest, first_before_zero};
use super::setup::{self, CEILING, LOAD, REAL_CEILINGS, TurningPoints};
use crate::web_app::NODE_1;
use crate::{Settings, Writer};

pub fn narrate(writer: &mut Writer, trace: &Trace, settings: &Settings) {
    the_puzzle(writer, trace);

    let ceiling = settings.get(CEILING);
    let moment = registered(trace);
    writer.listing = Listing::Nodes;
    writer.close_up([None; 3], slots_of_node_1(SlotsView::Counted));
    let text = format!(
        "Go back to when the Nodes were new. A machine has only so many sockets for disks, called \
         [slots], and [node-1] has {ceiling}."
    );
    writer.say("sockets", moment, &text);

    writer.close_up([None; 3], Floor::Plugin(NODE_1.into()));
    let text = format!(
        "That limit is no Kubernetes setting. The [storage driver](driver) on the machine works it \
         out, and when the [kubelet] asks, it answers [{ceiling}](ceiling)."
    );
    writer.say("driver-answers", moment, &text);

    show_the_csi_node(writer);
    let text = "The kubelet writes [the number](ceiling) into an object, the [CSINode]. The \
        [scheduler] can't see the slots, so it takes this as the Node's ceiling.";
    writer.say("ceiling-reported", moment, text);

    let text = "[Each driver](driver name) has a ceiling of its own. Real ones go by [the machine \
        type](machine types), and run from a few slots to 127.";
    let beat = writer.say("for-each-driver", moment, text).note(Note::Ceilings(REAL_CEILINGS));
    beat.invite("pick a machine type", REAL_CEILINGS.iter().map(|(_, it)| move_to(*it)).collect());

    let trace = &writer.show_side_run(setup::with_no_ceiling(settings), "the driver answers 0");
    let text = "A driver can also answer [0](ceiling). Then the [CSINode] has no count, and for \
        the [scheduler] there is no ceiling at all.";
    writer.say("no-ceiling", registered(trace), text);
}

/// Shows the symptom as its owner first sees it.
fn the_puzzle(writer: &mut Writer, trace: &Trace) {
    let points = TurningPoints::of(trace);
    writer.layout = whole_cluster(Card::Gauges);
    if let Some(refused) = points.refused {
        let spare = 100 - busiest(trace, refused.at, CPU);
        let text = format!(
            "[web-0] is stuck in Pending, though the busiest Node has [{spare}% of its \
             CPU](gauges) to spare. Something else has run out."
        );
        writer.say("puzzle", refused.at, &text);
    } else {
        let text = "[web-0] finds a Node at once here. But a Pod can be stuck in Pending beside \
            [idle Nodes](gauges), when something else runs out.";
        writer.say("no-puzzle", trace.when(points.bound), text);
    }
}

fn registered(trace: &Trace) -> Moment {
    trace.at(trace.when(first_before_zero(trace, What::CsiNodeWritten)).time)
}

fn show_the_csi_node(writer: &mut Writer) {
    let node = NODE_1.into();
    let scheduler = Exhibit::Scheduler(SchedulerView::Ceiling(node));
    writer.close_up([Some(scheduler), Some(Exhibit::CsiNode(node)), None], Floor::Plugin(node));
}

/// The Nodes are filled up again, so that the story goes on as it would have.
fn move_to(ceiling: u32) -> (Handle, Effect) {
    let settings =
        vec![(CEILING.setting.name, ceiling.to_string()), (LOAD.setting.name, "full".into())];
    (Handle::Ceiling(ceiling), Effect::Set(settings))
}

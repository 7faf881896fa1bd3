//! The layouts and the close-ups that several steps share.

use model::sim::{Moment, NAMESPACE, Trace, What};
use scene::{Card, Exhibit, Floor, Layout, SchedulerView, SlotsView, Verdicts};

use crate::Writer;
use crate::web_app::{FIRST_REPLICA, NODE_1};

pub fn whole_cluster(card: Card) -> Layout {
    Layout {
        card,
        follows: Some(FIRST_REPLICA.into()),
        verdicts: Verdicts::All,
        ..Layout::default()
    }
}

pub fn slots_of_node_1(view: SlotsView) -> Floor {
    Floor::Slots(NODE_1.into(), view)
}

/// Returns the paper of the first web-0 of a run.
pub fn web(trace: &Trace) -> Option<Exhibit> {
    Some(Exhibit::Pod(trace.any(What::PodCreated)?.about.uid()?))
}

/// Shows the scheduler beside web-0, over node-1.
pub fn scheduling(writer: &mut Writer, trace: &Trace, scheduler: SchedulerView, slots: SlotsView) {
    writer
        .close_up([None, Some(Exhibit::Scheduler(scheduler)), web(trace)], slots_of_node_1(slots));
}

/// Shows web-0 on the Node that it has at this moment, in the slot of its first disk.
pub fn show_slot_of_web(writer: &mut Writer, trace: &Trace, moment: Moment) {
    let cluster = &trace.state(moment).cluster;
    let Some(pod) = cluster.pods.get_in(NAMESPACE, FIRST_REPLICA) else { return };
    let Some(node) = pod.node_name else { return };
    let paper = Some(Exhibit::Pod(pod.uid));
    match cluster.volumes_of(pod).first().map(|volume| volume.name) {
        Some(volume) => {
            let attachment = Some(Exhibit::Attachment { volume, node });
            writer.close_up(
                [None, attachment, paper],
                Floor::Slots(node, SlotsView::Enlarged(volume)),
            );
        }
        None => writer.close_up([None, None, paper], Floor::Slots(node, SlotsView::Plain)),
    }
}

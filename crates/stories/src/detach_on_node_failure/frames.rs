//! The objects that the story's close-ups show, and the floor that most of them share.

use model::sim::{Trace, Wait};
use scene::{Exhibit, Floor};

use crate::Writer;
use crate::handover::{Handover, OLD_POD};
use crate::web_app::{NODE_1, NODE_2, VOLUME};

pub const OLD: Option<Exhibit> = Some(Exhibit::Pod(OLD_POD));
pub const OWNER: Option<Exhibit> = Some(Exhibit::OwnerOf(OLD_POD));

pub fn node_1() -> Option<Exhibit> {
    Some(Exhibit::Node(NODE_1.into()))
}

pub fn attachment_on(node: &str) -> Option<Exhibit> {
    Some(Exhibit::Attachment { volume: VOLUME.into(), node: node.into() })
}

pub fn clock(wait: Wait) -> Option<Exhibit> {
    Some(Exhibit::Clock(wait))
}

/// Returns the first Pod that follows the old one, if the run has one.
pub fn successor(trace: &Trace) -> Option<Exhibit> {
    Some(Exhibit::Pod(Handover::of(trace).created?.about.uid()?))
}

/// Shows these objects over both machines, with the disk between them.
pub fn show(writer: &mut Writer, exhibits: [Option<Exhibit>; 3]) {
    let to = Some(NODE_2.into());
    writer.close_up(exhibits, Floor::Handover { volume: VOLUME.into(), from: NODE_1.into(), to });
}

/// Shows them over node-1 and the disk, before the story has any use for node-2.
pub fn show_over_node_1(writer: &mut Writer, exhibits: [Option<Exhibit>; 3]) {
    writer.close_up(
        exhibits,
        Floor::Handover { volume: VOLUME.into(), from: NODE_1.into(), to: None },
    );
}

/// Shows what leads from the old Pod to the new one's wait.
pub fn show_chain(writer: &mut Writer, trace: &Trace) {
    show(writer, [OLD, attachment_on(NODE_1), successor(trace)]);
}

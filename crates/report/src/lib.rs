//! A moment of a trace as text: what `kubectl` prints, what waits for what, and why.

mod causes;
mod description;
mod held_up;
mod inquiry;
mod kubectl;
mod lineage;
mod load;
mod outage;
mod summary;
mod timeline;
mod waits;

pub use causes::{chain, state_of};
pub use description::describe;
pub use held_up::held_up;
pub use inquiry::answer;
pub use kubectl::Listing;
pub use lineage::{Lineage, any_serves, downtime, lineages};
pub use load::{percent, slots, total};
pub use outage::{Stretch, restored_at, stretches};
pub use summary::{CommandRow, Summary, commands};
pub use timeline::{ties, timeline};
pub use waits::{Stuck, wait_of, waits};

use model::cluster::Name;

/// Something that a reader can select.
#[derive(Clone, Debug, PartialEq)]
pub enum Object {
    Node(Name),
    Pod(Name),
    Volume(Name),
}

impl Object {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Node(_) => "Node",
            Self::Pod(_) => "Pod",
            Self::Volume(_) => "Volume",
        }
    }

    pub fn name(&self) -> &Name {
        let (Self::Node(name) | Self::Pod(name) | Self::Volume(name)) = self;
        name
    }
}

//! The CSI driver has yet to attach or detach the disk.

use crate::command::Names;
use crate::diagnosis::Examination;
use crate::diagnosis::finding::{Clock, Finding, Wait};
use crate::kinds::{About, Guide, Kind};
use crate::squashed::Squashed;
use import::time::Instant;
use model::cluster::{PersistentVolume, Pod};

impl Examination<'_> {
    /// The advice of a kind, for the volume's attachment to a Node.
    fn guide_for(&self, kind: Kind, volume: &PersistentVolume, pod: &Pod, node: &str) -> Guide {
        let about = self.about(pod);
        let attachment = self.attachment(volume, node).map(|about| about.name);
        kind.guide(&About {
            names: Names { attachment, volume: Some(volume.name), ..about.names },
            ..about
        })
    }

    fn since(&self, at: Option<Instant>) -> String {
        at.map(|at| format!(" since {}", at.seen_from(self.now))).unwrap_or_default()
    }

    pub(super) fn attaching(&self, volume: &PersistentVolume, pod: &Pod, node: &str) -> Finding {
        let (name, about) = (&volume.name, self.attachment(volume, node));
        let mut warnings = self.inventory.warnings(pod).map(|event| &event.message);
        let event =
            warnings.find(|words| words.contains("Attach failed") && words.contains(&**name));
        let error = about.and_then(|about| about.attach_error.as_ref()).or(event);
        let kind = error.and_then(|error| Kind::under("FailedAttachVolume", &Squashed::new(error)));
        let cause = match (kind, about) {
            (Some(kind), _) => format!("The attach of {name} to {node} fails. {}.", kind.title),
            (None, Some(about)) => {
                format!("{name} has been attaching to {node}{}.", self.since(about.created))
            }
            (None, None) => format!(
                "No attach of {name} to {node} has been asked for, as far as the snapshot shows."
            ),
        };
        let guide =
            self.guide_for(kind.unwrap_or(Kind::general("attachment/Pending")), volume, pod, node);
        let clock =
            Clock::none("The attach is tried until it works, and a bound Pod is never moved.");
        Finding {
            message: error.cloned(),
            ..Finding::guided(pod, Wait::Attach, cause, guide).timed(clock)
        }
    }

    pub(super) fn detaching(&self, volume: &PersistentVolume, pod: &Pod, holder: &str) -> Finding {
        let about = self.attachment(volume, holder);
        let error = about.and_then(|about| about.detach_error.clone());
        let since = self.since(about.and_then(|about| about.deleted));
        let mut cause = format!("{} has been detaching from {holder}{since}.", volume.name);
        let (reason, clock) = match error {
            Some(_) => (
                "attachment/DetachError",
                "The detach is tried for ever, whether or not it can work.",
            ),
            None => ("attachment/Detaching", "It takes as long as the driver takes."),
        };
        if error.is_some() {
            cause += " The detach fails, with the error below.";
        }
        if self.is_lost(holder) {
            cause += &format!(" That Node {}.", self.how_lost(holder));
        }
        let guide = self.guide_for(Kind::general(reason), volume, pod, holder);
        Finding {
            message: error,
            ..Finding::guided(pod, Wait::Detach, cause, guide).timed(Clock::none(clock))
        }
    }
}

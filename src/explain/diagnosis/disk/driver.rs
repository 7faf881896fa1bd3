//! The CSI driver has yet to attach or detach the disk.

use crate::cluster::{PersistentVolume, Pod};
use crate::explain::advice::{Fix, Step, word};
use crate::explain::diagnosis::Examination;
use crate::explain::diagnosis::finding::{Clock, Finding, Wait, kubectl};
use crate::explain::messages::{Guide, Kind, Messages};
use crate::explain::time::Instant;

impl Examination<'_> {
    fn ask_driver(&self, volume: &PersistentVolume, node: &str) -> Fix {
        let command = match self.attachment(volume, node) {
            Some(about) => format!("kubectl describe volumeattachment/{}", word(&about.name)),
            None => "kubectl get volumeattachments".into(),
        };
        let driver = &volume.driver;
        Fix::new(format!(
            "Wait. Past a minute or two, read the log of the csi-attacher of {driver}."
        ))
        .by(command)
        .weighed("Usually seconds.", "None.")
    }

    fn since(&self, at: Option<Instant>) -> String {
        at.map(|at| format!(" since {}", at.seen_from(self.now))).unwrap_or_default()
    }

    pub(super) fn attaching(&self, volume: &PersistentVolume, pod: &Pod, node: &str) -> Finding {
        let about = self.attachment(volume, node);
        let mut warnings = self.inventory.warnings(pod);
        let event = warnings.find(|event| {
            event.message.contains("Attach failed") && event.message.contains(&*volume.name)
        });
        let error =
            about.and_then(|about| about.error.as_ref()).or(event.map(|event| &event.message));
        let is_full = error.is_some_and(|error| {
            Messages::read(error)
                .reasons
                .iter()
                .any(|reason| reason.kind == Kind::AttachLimitExceeded)
        });
        let (name, ask) = (&volume.name, self.ask_driver(volume, node));
        let found = |cause, next| Finding::new(pod, Wait::Attach, cause, next);
        let finding = match (error, about) {
            _ if is_full => {
                let cause = format!(
                    "The machine of {node} has no slot for {name}, though the scheduler believed so."
                );
                // The guide's first fix is the same, without the names.
                let others = Guide::of(Kind::AttachLimitExceeded).fixes.into_iter().skip(1);
                found(cause, go_elsewhere(pod, node)).or(others)
            }
            (Some(_), _) => {
                let action =
                    "Fix what the driver's error names. The attach is tried again by itself."
                        .into();
                found(
                    format!("The attach of {name} to {node} fails."),
                    Fix { action, cost: None, risk: None, ..ask },
                )
            }
            (None, Some(about)) => found(
                format!("{name} has been attaching to {node}{}.", self.since(about.created)),
                ask,
            ),
            (None, None) => found(
                format!(
                    "No attach of {name} to {node} has been asked for, as far as the snapshot shows."
                ),
                ask,
            ),
        };
        let clock =
            Clock::none("The attach is tried until it works, and a bound Pod is never moved.");
        Finding {
            message: error.map(|error| error.to_string()),
            ..finding.timed(clock, Some(Step::ATTACH_FAILS))
        }
    }

    pub(super) fn detaching(&self, volume: &PersistentVolume, pod: &Pod, holder: &str) -> Finding {
        let about = self.attachment(volume, holder);
        let since = self.since(about.and_then(|about| about.deleted));
        let cause = format!("{} has been detaching from {holder}{since}.", volume.name);
        let by_hand = Fix::new("If the driver can't, detach the disk in the provider's console.")
            .weighed(
                "A minute or so.",
                "If the machine still has it mounted, unwritten data is lost.",
            );
        let finding = Finding::new(pod, Wait::Detach, cause, self.ask_driver(volume, holder))
            .or([by_hand])
            .timed(Clock::none("It takes as long as the driver takes."), Some(Step::DISK_MOVES));
        Finding {
            message: about.and_then(|about| about.error.as_deref()).map(String::from),
            ..finding
        }
    }
}

fn go_elsewhere(pod: &Pod, node: &str) -> Fix {
    Fix::new("Cordon the Node and delete the Pod, so that its replacement goes elsewhere.")
        .by(format!("kubectl cordon node/{} && {}", word(node), kubectl("delete", pod)))
        .weighed(
            "The Node takes no new Pod until you uncordon it.",
            "A Pod with no controller is not made again.",
        )
}

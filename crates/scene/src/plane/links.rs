//! How each link of a claim's chain stands.

use std::rc::Rc;

use model::cluster::{
    Containers, PersistentVolume, PersistentVolumeClaim, Pod, StorageClass, VolumePhase,
};
use model::sim::{Key, What};
use report::ClaimFault;

use super::claim::is_broken;
use crate::{Canvas, ChainLink, pods, text};

#[derive(Clone, Copy, PartialEq)]
pub enum LinkState {
    /// The chain has not come this far.
    Unreached,
    Waiting,
    Whole,
    Broken,
}

pub struct LinkStatus {
    pub state: LinkState,
    pub wordings: Vec<String>,
}

impl LinkState {
    fn saying(self, wordings: &[&str]) -> LinkStatus {
        LinkStatus { state: self, wordings: text::owned(wordings) }
    }
}

pub fn followed_pod<'a>(canvas: &Canvas<'a>) -> Option<&'a Pod> {
    canvas.pods().find(|pod| pods::is_followed(canvas, pod))
}

pub fn status(canvas: &Canvas, link: ChainLink) -> LinkStatus {
    let chain = Chain::of(canvas);
    match link {
        // A Pod that exists has a tile of its own, and not a link's.
        ChainLink::Pod => chain.absent(What::PodGone),
        ChainLink::Claim => chain.claim(),
        ChainLink::Class => chain.class(),
        ChainLink::Provisioner => chain.provisioner(),
        ChainLink::Volume => chain.volume(),
        ChainLink::Attach => chain.attach(),
        ChainLink::Mount => chain.mount(),
    }
}

struct Chain<'a, 'shot> {
    canvas: &'a Canvas<'shot>,
    /// This is the run's first claim, unless that does not exist yet, or any more.
    claim: Option<&'a PersistentVolumeClaim>,
    class: Option<&'a StorageClass>,
    volume: Option<&'a PersistentVolume>,
}

impl<'a, 'shot> Chain<'a, 'shot> {
    fn of(canvas: &'a Canvas<'shot>) -> Self {
        let cluster = canvas.cluster;
        let first = canvas.trace.states.iter().find_map(|state| state.cluster.claims.first());
        let Some(first) = first else {
            return Self { canvas, claim: None, class: None, volume: None };
        };
        let claim = cluster.claims.get_in(&first.namespace, &first.name).map(Rc::as_ref);
        let class = claim.and_then(|claim| cluster.class_of(claim));
        let mut volumes = cluster.volumes.iter().map(Rc::as_ref);
        let volume = volumes.find(|volume| volume.claim_ref.map(|it| it.name) == Some(first.name));
        Self { canvas, claim, class, volume }
    }

    fn has_happened(&self, what: What) -> bool {
        self.canvas.trace.latest(&[what], Key::Any, self.canvas.moment.state).is_some()
    }

    /// Returns the status of an object that does not exist, by whether it has been removed.
    fn absent(&self, removal: What) -> LinkStatus {
        let words = if self.has_happened(removal) { "gone" } else { "none yet" };
        LinkState::Unreached.saying(&[words])
    }

    fn claim(&self) -> LinkStatus {
        let Some(claim) = self.claim else { return self.absent(What::Gone) };
        match self.canvas.situation.claim_fault(claim) {
            None => LinkState::Whole.saying(&[claim.status()]),
            Some(fault) if is_broken(fault) => {
                LinkState::Broken.saying(&[claim.status(), "Ending"])
            }
            Some(_) => LinkState::Waiting.saying(&[claim.status()]),
        }
    }

    fn class(&self) -> LinkStatus {
        let Some(claim) = self.claim else { return LinkState::Unreached.saying(&[]) };
        match self.canvas.situation.claim_fault(claim) {
            Some(ClaimFault::NoConsumer) => {
                LinkState::Waiting.saying(&["waits for a Pod", "waits"])
            }
            Some(ClaimFault::DefaultClassDue) => {
                LinkState::Waiting.saying(&["default is set", "soon"])
            }
            _ => match self.class {
                Some(class) => LinkState::Whole.saying(&[&class.name, "found"]),
                None if claim.wants.class.is_empty() => {
                    LinkState::Broken.saying(&["no default", "none"])
                }
                None => {
                    LinkState::Broken.saying(&[&format!("no “{}”", claim.wants.class), "missing"])
                }
            },
        }
    }

    fn provisioner(&self) -> LinkStatus {
        let Some(claim) = self.claim else { return LinkState::Unreached.saying(&[]) };
        let Some(class) = self.class else { return LinkState::Unreached.saying(&["not asked"]) };
        if self.volume.is_some() {
            LinkState::Whole.saying(&["made it"])
        } else if self.canvas.state.stopped_provisioners.contains(&class.provisioner) {
            LinkState::Broken.saying(&["not running", "down"])
        } else if claim.provisioning_since.is_some() {
            LinkState::Waiting.saying(&["at work"])
        } else if claim.selected_node.is_some() {
            LinkState::Waiting.saying(&["asked"])
        } else {
            LinkState::Unreached.saying(&["not asked"])
        }
    }

    fn volume(&self) -> LinkStatus {
        match self.volume {
            Some(volume) if volume.terminating => {
                LinkState::Broken.saying(&["being deleted", "going"])
            }
            Some(volume) if volume.phase == VolumePhase::Released => {
                LinkState::Waiting.saying(&["Released", "left"])
            }
            Some(_) => LinkState::Whole.saying(&["exists"]),
            None if self.has_happened(What::VolumeReleased) => {
                LinkState::Broken.saying(&["destroyed", "gone"])
            }
            None => LinkState::Unreached.saying(&["none"]),
        }
    }

    fn attach(&self) -> LinkStatus {
        let attachments = &self.canvas.cluster.attachments;
        let attachment = self.volume.and_then(|volume| attachments.within(&volume.name).first());
        let Some(attachment) = attachment else { return LinkState::Unreached.saying(&[]) };
        if attachment.detaching {
            LinkState::Waiting.saying(&["detaching", "ending"])
        } else if attachment.attached {
            LinkState::Whole.saying(&[&format!("to {}", attachment.node), "done"])
        } else {
            LinkState::Waiting.saying(&["under way", "begun"])
        }
    }

    fn mount(&self) -> LinkStatus {
        let Some(pod) = followed_pod(self.canvas) else { return LinkState::Unreached.saying(&[]) };
        match pod.node_name.and_then(|node| self.canvas.state.machine(&node)) {
            Some(_) if pod.containers == Containers::Running => {
                LinkState::Whole.saying(&[&format!("in {}", pod.name), "done"])
            }
            Some(machine) if machine.plugin_stopped => {
                LinkState::Broken.saying(&["no plugin", "failed"])
            }
            _ => LinkState::Unreached.saying(&[]),
        }
    }
}

//! Follows the progress that `kubectl drain` prints, which shows which of its errors are over.

use std::collections::BTreeSet;

use model::cluster::Name;

use super::mentions::{name, qualified};
use super::object::Object;
use super::paste::Paste;
use crate::kinds::{ProblemKind, Stage};

pub enum DrainLine {
    Cordoned { node: Name },
    Evicting { pod: Object },
    Evicted { pod: Object },
    Drained,
}

impl DrainLine {
    pub fn parse(line: &str) -> Option<Self> {
        let words: Vec<_> = line.split_whitespace().take(4).collect();
        match words[..] {
            ["evicting", "pod", word] => {
                let pod = match qualified(word) {
                    Some(pod) => Object::pod(Some(pod.namespace), pod.name),
                    None => Object::pod(None, name(word.trim_matches('"'))?),
                };
                Some(Self::Evicting { pod })
            }
            [word, "evicted" | "deleted"] => {
                Some(Self::Evicted { pod: Object::pod(None, name(word.strip_prefix("pod/")?)?) })
            }
            [word, "cordoned"] | [word, "already", "cordoned"] => {
                Some(Self::Cordoned { node: name(word.strip_prefix("node/")?)? })
            }
            [word, "drained"] if word.strip_prefix("node/").and_then(name).is_some() => {
                Some(Self::Drained)
            }
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Drain {
    node: Option<Name>,
    /// These are the subjects of the Pods that it has tried to evict.
    evicting: BTreeSet<usize>,
    /// The paste had so many entries when its last eviction began.
    entries_before_evicting: usize,
    /// The paste had so many entries when it last ended well.
    entries_before_drained: usize,
}

impl Drain {
    pub fn read(&mut self, line: DrainLine, paste: &mut Paste) {
        paste.is_recognised = true;
        match line {
            DrainLine::Cordoned { node } => self.node = Some(node),
            DrainLine::Evicting { pod } => {
                self.evicting.insert(paste.subject(Some(pod)));
                self.entries_before_evicting = paste.entries.len();
            }
            DrainLine::Evicted { pod } => {
                let subject = paste.subject(Some(pod));
                paste.subjects[subject].reached = Some(Stage::Gone);
            }
            DrainLine::Drained => {
                self.evicting.clear();
                self.entries_before_drained = paste.entries.len();
            }
        }
    }

    pub fn finish(self, paste: &mut Paste) {
        for subject in self.evicting {
            if paste.subjects[subject].reached != Some(Stage::Gone) {
                let pod = paste.names(subject).pod.unwrap_or_default();
                paste.add_status(subject, ProblemKind::DrainWaits, &format!("evicting pod {pod}"));
            }
        }
        for (index, entry) in paste.entries.iter_mut().enumerate() {
            let reason = &mut entry.reason;
            if reason.kind.stage() != Stage::Drain {
                continue;
            }
            let has_started_since =
                is_refusal_to_start(reason.kind) && index < self.entries_before_evicting;
            reason.past |= has_started_since || index < self.entries_before_drained;
            reason.about.names.node = reason.about.names.node.or(self.node);
        }
    }
}

fn is_refusal_to_start(kind: ProblemKind) -> bool {
    matches!(
        kind,
        ProblemKind::DrainRefusesDaemonSet
            | ProblemKind::DrainRefusesEmptyDir
            | ProblemKind::DrainRefusesBarePod
    )
}

//! Follows the progress that `kubectl drain` prints, which tells which of its errors are over.

use model::cluster::Name;

use super::mentions::{name, qualified};
use super::paste::{Object, Paste};
use crate::command::Names;
use crate::kinds::Stage;

pub enum Step {
    Cordoned(Name),
    Evicting(Option<Name>, Name),
    Evicted(Name),
    Drained,
}

#[derive(Default)]
pub struct Drain {
    node: Option<Name>,
    /// The subjects of the Pods that it has tried to evict, once for each try.
    evicting: Vec<usize>,
    /// How many of the paste's entries came before its last eviction began, and before it ended well.
    before_evicting: usize,
    before_drained: usize,
}

impl Drain {
    pub fn step(line: &str) -> Option<Step> {
        let words: Vec<_> = line.split_whitespace().take(4).collect();
        let named = |word: &str, kind: &str| name(word.strip_prefix(kind)?);
        match words[..] {
            ["evicting", "pod", pod] => match qualified(pod) {
                Some((namespace, pod)) => Some(Step::Evicting(Some(namespace), pod)),
                None => Some(Step::Evicting(None, name(pod.trim_matches('"'))?)),
            },
            [pod, "evicted" | "deleted"] => named(pod, "pod/").map(Step::Evicted),
            [node, "cordoned"] | [node, "already", "cordoned"] => {
                named(node, "node/").map(Step::Cordoned)
            }
            [node, "drained"] => named(node, "node/").map(|_| Step::Drained),
            _ => None,
        }
    }

    pub fn read(&mut self, step: Step, paste: &mut Paste) {
        paste.is_recognised = true;
        let mut pod = |namespace, name| paste.subject(Some(Object::new("pod", namespace, name)));
        match step {
            Step::Cordoned(node) => self.node = Some(node),
            Step::Evicting(namespace, name) => {
                self.evicting.push(pod(namespace, name));
                self.before_evicting = paste.entries.len();
            }
            Step::Evicted(name) => {
                let subject = pod(None, name);
                paste.subjects[subject].reached = Some(Stage::Gone);
            }
            Step::Drained => {
                self.evicting.clear();
                self.before_drained = paste.entries.len();
            }
        }
    }

    pub fn finish(mut self, paste: &mut Paste) {
        self.evicting.sort_unstable();
        self.evicting.dedup();
        for subject in self.evicting {
            let pod = paste.subjects[subject].about.names.pod.unwrap_or_default();
            if paste.subjects[subject].reached != Some(Stage::Gone) {
                paste.state(subject, "drain/Waiting", &format!("evicting pod {pod}"));
            }
        }
        let entries = paste.entries.iter_mut().enumerate();
        for (index, entry) in entries.filter(|(_, entry)| entry.reason.kind.stage == Stage::Drain) {
            let reason = &mut entry.reason;
            let has_started = reason.kind.name == "drain-refused" && index < self.before_evicting;
            reason.past |= has_started || index < self.before_drained;
            reason.about.names =
                reason.about.names.or(Names { node: self.node, ..Names::default() });
        }
    }
}

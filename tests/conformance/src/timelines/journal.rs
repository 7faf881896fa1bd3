//! Milestones and Warning events, from the times at which the watches delivered them.

use std::collections::BTreeMap;
use std::rc::Rc;

use model::cluster::UNREACHABLE;
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::api::{Seen, condition, is_deleting, list, name, text, uid};

pub struct Journal {
    zero: Instant,
    prefix: String,
    /// How many Pods there were at time zero.
    old_pods: usize,
    /// Each story's milestones are among these.
    first: BTreeMap<&'static str, f64>,
    warnings: Vec<Value>,
}

impl Journal {
    pub fn new(zero: Instant, prefix: &str, pods: &[&Rc<Value>]) -> Self {
        let (prefix, old_pods) = (prefix.into(), pods.len());
        Self { zero, prefix, old_pods, first: BTreeMap::new(), warnings: Vec::new() }
    }

    pub fn note(&mut self, seen: &Seen, pods: &[&Rc<Value>]) {
        let (object, at) =
            (&seen.object, ((seen.at - self.zero).as_secs_f64() * 100.0).round() / 100.0);
        if object["type"] == "Warning" && object["involvedObject"]["kind"] == "Pod" {
            let message = text(&object["message"]).replace(&self.prefix, "");
            self.warnings.push(json!({"t": at, "reason": object["reason"], "message": message}));
        }
        let facts = match pods.iter().position(|pod| uid(pod) == uid(object)) {
            Some(index) => pod_facts(seen, index.checked_sub(self.old_pods)),
            None => other_facts(seen),
        };
        for (milestone, _) in facts.into_iter().filter(|(_, holds)| *holds) {
            self.first.entry(milestone).or_insert(at);
        }
    }

    pub fn write_into(self, recording: &mut Value) {
        for (milestone, at) in recording["milestones"].as_object_mut().into_iter().flatten() {
            *at = self.first.get(milestone.as_str()).copied().into();
        }
        recording["warnings"] = self.warnings.into();
    }
}

/// `new` numbers the Pods made since time zero, from 0.
fn pod_facts(seen: &Seen, new: Option<usize>) -> Vec<(&'static str, bool)> {
    let pod = &seen.object;
    let (first, bound) = (new == Some(0), pod["spec"]["nodeName"].is_string());
    let running = new.is_some() && pod["status"]["phase"] == "Running";
    vec![
        ("pod-terminating", new.is_none() && is_deleting(pod)),
        ("pod-gone", new.is_none() && seen.deleted),
        ("replacement-created", first),
        ("replacement-scheduled", first && bound),
        ("replacement-running", running),
        ("web-created", first),
        ("web-unschedulable", first && condition(pod, "PodScheduled")["reason"] == "Unschedulable"),
        ("web-bound", first && bound),
        ("web-running", running),
    ]
}

fn other_facts(seen: &Seen) -> Vec<(&'static str, bool)> {
    let object = &seen.object;
    match text(&object["kind"]) {
        "Node" if name(object).ends_with("node-1") => {
            let evicts =
                |taint: &Value| taint["key"] == UNREACHABLE && taint["effect"] == "NoExecute";
            vec![
                ("node-not-ready", condition(object, "Ready")["status"] != "True"),
                ("unreachable-taint", list(&object["spec"]["taints"]).iter().any(evicts)),
            ]
        }
        "VolumeAttachment" => vec![
            ("detach-started", is_deleting(object)),
            ("detached", seen.deleted),
            ("attached", object["status"]["attached"] == true && !is_deleting(object)),
        ],
        "CSINode" => vec![("ceiling-changed", !list(&object["spec"]["drivers"]).is_empty())],
        "Deployment" => {
            let reason = &condition(object, "Progressing")["reason"];
            vec![("progress-deadline-exceeded", reason == "ProgressDeadlineExceeded")]
        }
        _ => Vec::new(),
    }
}

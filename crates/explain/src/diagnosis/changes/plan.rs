//! Edits to one Node and to the waiting Pod, which together may let the Pod go there.

use std::mem::discriminant;
use std::rc::Rc;

use model::cluster::{HOSTNAME, Name, Node, Pod};
use model::scheduler::NodeInfo;
use model::sim::SpecEdit;

use super::respec::Change;
use super::step::PlanStep;
use super::trial;
use crate::advice::{Fix, STOPPING_RISK};
use crate::kinds::ProblemKind;
use crate::pod::full_name;

#[derive(Clone)]
pub struct PlacementPlan<'a> {
    pub node: Node,
    pub pod: Pod,
    /// This is the index of the Node that it changes, or of which it adds a copy.
    pub index: usize,
    pub is_new: bool,
    pub gone: Vec<&'a Pod>,
    /// This says whether the attachments that no remaining Pod uses have gone.
    pub drained: bool,
    pub steps: Vec<PlanStep>,
    pub commands: Vec<String>,
    pub uncordons: Option<Name>,
    /// These lines carry out its steps in a rehearsal, less the edits.
    trial: Vec<String>,
    edits: Vec<SpecEdit>,
}

impl<'a> PlacementPlan<'a> {
    pub fn new(pod: &Pod, node: &Node, index: usize) -> Self {
        Self {
            node: node.clone(),
            pod: pod.clone(),
            index,
            is_new: false,
            gone: Vec::new(),
            drained: false,
            steps: Vec::new(),
            commands: Vec::new(),
            uncordons: None,
            trial: Vec::new(),
            edits: Vec::new(),
        }
    }

    pub fn on_a_new_node(mut self, name: Name, slots: Option<u32>) -> Self {
        let trial = trial::add_node_like(name, &self.node, slots, &self.pod.spec.requests);
        self.is_new = true;
        self.drained = true;
        self.node.taints.retain(|taint| !ProblemKind::of_taint(&taint.key).is_passing_taint());
        self.node.unschedulable = false;
        // Its own hostname makes it a new domain, and one that no local volume is tied to.
        self.node.labels.0.retain(|(key, _)| **key != *HOSTNAME);
        self.node.labels.0.push((HOSTNAME.into(), "(new)".into()));
        let like = self.node.name;
        self.step(PlanStep::AddNode { like }, trial)
    }

    pub fn weight(&self) -> usize {
        self.steps.iter().map(PlanStep::weight).sum()
    }

    pub fn step(mut self, step: PlanStep, trial: Vec<String>) -> Self {
        self.steps.push(step);
        self.trial.extend(trial);
        self
    }

    pub fn edit(mut self, step: PlanStep, edits: impl IntoIterator<Item = SpecEdit>) -> Self {
        for edit in edits {
            edit.apply(Rc::make_mut(&mut self.pod.spec));
            self.edits.push(edit);
        }
        self.step(step, Vec::new())
    }

    /// A sibling that is stopped is made again, and would only wait in the Pod's place.
    pub fn is_sibling(&self, other: &Pod) -> bool {
        !other.terminating && other.owner.is_some() && other.owner == self.pod.owner
    }

    pub fn keeps(&self, pod: &Pod) -> bool {
        !self.gone.iter().any(|gone| std::ptr::eq(*gone, pod))
    }

    pub fn moving(mut self, pods: Vec<&'a Pod>) -> Self {
        let (leaving, running): (Vec<&Pod>, Vec<_>) = pods.iter().partition(|pod| pod.terminating);
        if !leaving.is_empty() {
            let names = leaving.into_iter().map(full_name).collect();
            self = self.step(PlanStep::AwaitPods(names), Vec::new());
        }
        if !running.is_empty() {
            let deletes = running.iter().copied().map(trial::delete).collect();
            let names = running.into_iter().map(full_name).collect();
            self = self.step(PlanStep::MovePods(names), deletes);
        }
        self.gone.extend(pods);
        self
    }

    /// Returns whether the two take the same kinds of step, if with other Nodes or Pods.
    pub fn is_like(&self, other: &Self) -> bool {
        self.steps.iter().map(discriminant).eq(other.steps.iter().map(discriminant))
    }

    /// Returns whether this takes every step of the other plan, and more.
    pub fn goes_beyond(&self, other: &Self) -> bool {
        other.steps.len() < self.steps.len()
            && other.steps.iter().all(|step| self.steps.contains(step))
    }

    fn action(&self, certain: bool) -> String {
        let clauses: Vec<_> = self.steps.iter().map(PlanStep::words).collect();
        let mut steps = clauses.join(", and ");
        if let Some(first_letter) = steps.get_mut(..1) {
            first_letter.make_ascii_uppercase();
        }
        let sure = if certain { "Confirmed:" } else { "As far as the snapshot shows," };
        let place = if self.is_new { "there".into() } else { format!("on {}", self.node.name) };
        format!("{steps}. {sure} it then fits {place}.")
    }

    pub fn into_change(self, certain: bool) -> Change {
        let action = self.action(certain);
        let command =
            if self.commands.is_empty() { None } else { Some(self.commands.join(" && ")) };
        let is_all_printed =
            command.is_some() && self.edits.is_empty() && self.trial == self.commands;
        let trial = if is_all_printed { None } else { Some(self.trial) };
        let mut fix = Fix { command, trial, uncordons: self.uncordons, ..Fix::new(action) };
        if self.gone.iter().any(|pod| !pod.terminating) {
            fix = fix.weighed("What is stopped needs room of its own elsewhere.", STOPPING_RISK);
        }
        Change { fix, edits: self.edits }
    }
}

/// Returns the Node as it is once these Pods have gone.
/// With `drained`, only its Pods hold slots.
pub fn remains<'a>(info: &NodeInfo<'a>, gone: &[&Pod], drained: bool) -> NodeInfo<'a> {
    let stays = |pod: &&Pod| !gone.iter().any(|gone| std::ptr::eq(*gone, *pod));
    NodeInfo {
        node: info.node,
        pods: info.pods.iter().copied().filter(stays).collect(),
        attachments: if drained { Vec::new() } else { info.attachments.clone() },
    }
}

//! Edits to one Node and to the waiting Pod, with their words and how disruptive they are.

use std::rc::Rc;

use model::cluster::{HOSTNAME, Name, Node, Pod};
use model::scheduler::NodeInfo;
use model::sim::SpecEdit;

use super::respec::Change;
use super::trial;
use crate::advice::{Fix, STOPPING_RISK, some_of};
use crate::kinds::Kind;
use crate::pod::full_name;

/// What each edit weighs against the others. Moving a Pod weighs that much for each one.
pub const WAIT: usize = 1;
pub const EDIT_NODE: usize = 2;
pub const EDIT_POD: usize = 3;
pub const MOVE_POD: usize = 4;
pub const DROP_RULE: usize = 6;
pub const NEW_NODE: usize = 9;

#[derive(Clone)]
pub struct Plan<'a> {
    pub node: Node,
    pub pod: Pod,
    /// The index of the Node that it changes, or of which it adds a copy.
    pub index: usize,
    pub is_new: bool,
    pub gone: Vec<&'a Pod>,
    /// Whether the attachments that no remaining Pod uses have gone.
    pub drained: bool,
    pub steps: Vec<String>,
    pub commands: Vec<String>,
    pub uncordons: Option<Name>,
    /// What carries out its steps in a rehearsal, less the edits.
    trial: Vec<String>,
    edits: Vec<SpecEdit>,
    pub weight: usize,
}

impl<'a> Plan<'a> {
    /// With no step yet.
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
            weight: 0,
        }
    }

    pub fn on_a_new_node(mut self, name: Name, slots: Option<u32>) -> Self {
        let trial = trial::add_node_like(name, &self.node, slots, &self.pod.spec.requests);
        (self.is_new, self.drained) = (true, true);
        self.node.taints.retain(|taint| !Kind::of_taint(&taint.key).is_passing_taint());
        self.node.unschedulable = false;
        // Its own hostname makes it a new domain, and one that no local volume is tied to.
        self.node.labels.0.retain(|(key, _)| **key != *HOSTNAME);
        self.node.labels.0.push((HOSTNAME.into(), "(new)".into()));
        let words = format!("add a Node like {}", self.node.name);
        self.step(NEW_NODE, words, trial)
    }

    pub fn step(mut self, weight: usize, words: String, trial: Vec<String>) -> Self {
        self.weight += weight;
        self.steps.push(words);
        self.trial.extend(trial);
        self
    }

    pub fn edit(
        mut self,
        weight: usize,
        words: String,
        edits: impl IntoIterator<Item = SpecEdit>,
    ) -> Self {
        for edit in edits {
            edit.apply(Rc::make_mut(&mut self.pod.spec));
            self.edits.push(edit);
        }
        self.step(weight, words, Vec::new())
    }

    /// A sibling that is stopped is made again, and would only wait in the Pod's place.
    pub fn is_sibling(&self, other: &Pod) -> bool {
        !other.terminating && other.owner.is_some() && other.owner == self.pod.owner
    }

    pub fn keeps(&self, pod: &Pod) -> bool {
        !self.gone.iter().any(|gone| std::ptr::eq(*gone, pod))
    }

    pub fn moving(mut self, pods: Vec<&'a Pod>) -> Self {
        let (leaving, staying): (Vec<&Pod>, Vec<_>) = pods.iter().partition(|pod| pod.terminating);
        for (pods, weight, verb, end) in
            [(leaving, WAIT, "wait for", " to go"), (staying, MOVE_POD, "stop or move", "")]
        {
            if !pods.is_empty() {
                let names = some_of(pods.iter().map(|pod| full_name(pod)));
                let running = pods.iter().filter(|pod| !pod.terminating);
                let trial = running.map(|pod| trial::delete(pod)).collect();
                self = self.step(weight * pods.len(), format!("{verb} {names}{end}"), trial);
            }
        }
        self.gone.extend(pods);
        self
    }

    /// Whether the two do the same things, if to other Nodes or Pods.
    pub fn is_like(&self, other: &Plan) -> bool {
        self.verbs().eq(other.verbs())
    }

    fn verbs(&self) -> impl Iterator<Item = Option<&str>> {
        self.steps.iter().map(|step| step.split(' ').next())
    }

    pub fn into_change(self, certain: bool) -> Change {
        let (words, name) = (self.steps.join(", and "), &self.node.name);
        let mut letters = words.chars();
        let first: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
        let sure = if certain { "Confirmed:" } else { "As far as the snapshot shows," };
        let place = if self.is_new { "there".into() } else { format!("on {name}") };
        let action = format!("{first}{}. {sure} it then fits {place}.", letters.as_str());
        let command = (!self.commands.is_empty()).then(|| self.commands.join(" && "));
        let is_all_printed =
            command.is_some() && self.edits.is_empty() && self.trial == self.commands;
        let trial = (!is_all_printed).then_some(self.trial);
        let mut fix = Fix { command, trial, uncordons: self.uncordons, ..Fix::new(action) };
        if self.gone.iter().any(|pod| !pod.terminating) {
            fix = fix.weighed("What is stopped needs room of its own elsewhere.", STOPPING_RISK);
        }
        Change { fix, edits: self.edits }
    }
}

/// A Node once these Pods have gone. With `drained`, only its Pods hold slots.
pub fn remains<'a>(info: &NodeInfo<'a>, gone: &[&Pod], drained: bool) -> NodeInfo<'a> {
    let stays = |pod: &&Pod| !gone.iter().any(|gone| std::ptr::eq(*gone, *pod));
    NodeInfo {
        node: info.node,
        pods: info.pods.iter().copied().filter(stays).collect(),
        attachments: if drained { Vec::new() } else { info.attachments.clone() },
    }
}

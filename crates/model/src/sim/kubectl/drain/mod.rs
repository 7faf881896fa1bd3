//! This is `kubectl drain` (`cmd/drain/drain.go`), which works through its Nodes one at a time.

mod error;
mod filters;
mod node_drain;

use std::collections::VecDeque;

pub use error::{DrainError, DrainRefusal};
pub use node_drain::EVICTION_RETRY;
use node_drain::NodeDrain;

use super::edit::{self, Edit};
use super::error::aggregate;
use super::selection::Selection;
use super::{ClientError, Terminal};
use crate::cluster::{LabelSelector, Name, Time};
use crate::sim::World;

#[derive(Clone, Debug, PartialEq)]
pub struct DrainOptions {
    pub ignores_daemon_sets: bool,
    pub deletes_empty_dirs: bool,
    pub force: bool,
    /// False is `--disable-eviction`.
    pub evicts: bool,
    /// This takes the place of each Pod's own.
    pub grace_period: Option<Time>,
    /// Each Node gets this long.
    pub timeout: Option<Time>,
    /// This is `--skip-wait-for-delete-timeout`, in seconds.
    pub skips_after: Option<u32>,
    pub pods: LabelSelector,
}

pub struct Drain {
    options: DrainOptions,
    /// These Nodes have yet to be begun.
    pending: VecDeque<Name>,
    current: Option<NodeDrain>,
    /// These Nodes could not be drained, because of the errors that follow.
    failed: Vec<Name>,
    errors: Vec<DrainError>,
}

/// Every Node is cordoned before anything is refused. Returns `None` if one of them is missing.
pub fn start(
    world: &mut World,
    terminal: Terminal,
    selection: &Selection,
    options: &DrainOptions,
) -> Option<Drain> {
    let mut pending = VecDeque::new();
    for found in selection.resolve(&world.cluster) {
        match found {
            Ok(node) => pending.push_back(node.name),
            Err(error) => {
                terminal.fail(world, error);
                return None;
            }
        }
    }
    let has_pods = |node: &Name| options.selected(&world.cluster, *node).next().is_some();
    if !options.pods.0.is_empty() && !pending.iter().any(has_pods) {
        terminal.invocation(world).matched_nothing = true;
    }
    edit::run(world, terminal, selection, &Edit::Cordon(true));
    let options = options.clone();
    Some(Drain { options, pending, current: None, failed: Vec::new(), errors: Vec::new() })
}

impl Drain {
    /// Returns true when it has ended.
    pub fn advance(&mut self, world: &mut World, terminal: Terminal) -> bool {
        loop {
            if let Some(mut current) = self.current.take() {
                if !current.advance(world, terminal, &self.options) {
                    self.current = Some(current);
                    return false;
                }
                self.report_node(world, terminal, current.node, current.errors);
            }
            let Some(node) = self.pending.pop_front() else {
                self.report_failures(world, terminal);
                return true;
            };
            match NodeDrain::begin(world, terminal, &self.options, node) {
                Ok(current) => self.current = Some(current),
                Err(refusals) => self.report_node(world, terminal, node, refusals),
            }
        }
    }

    fn report_node(
        &mut self,
        world: &mut World,
        terminal: Terminal,
        node: Name,
        errors: Vec<DrainError>,
    ) {
        if errors.is_empty() {
            terminal.print(world, format!("node/{node} drained"));
            return;
        }
        let line = format!(
            "error: unable to drain node \"{node}\" due to error: {}, continuing command...",
            aggregate(&errors)
        );
        terminal.print(world, line);
        for error in errors {
            terminal.invocation(world).errors.push(ClientError::Drain(error.clone()).into());
            self.errors.push(error);
        }
        self.failed.push(node);
    }

    fn report_failures(&self, world: &mut World, terminal: Terminal) {
        if self.failed.is_empty() {
            return;
        }
        terminal.print(world, "There are pending nodes to be drained:");
        for node in &self.failed {
            terminal.print(world, format!(" {node}"));
        }
        // kubectl's prefix is for a lone error, and all but this one come as lists.
        let prefix = if self.errors == [DrainError::TimedOut] { "error: " } else { "" };
        for error in &self.errors {
            terminal.print(world, format!("{prefix}{error}"));
        }
    }
}

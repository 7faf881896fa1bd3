//! These are the API server's writes to Nodes, each of which the scheduler hears of.

use crate::cluster::{Node, OUT_OF_SERVICE};
use crate::scheduler::ClusterEvent;
use crate::sim::{About, What, World};

impl World {
    /// Writes only if there is such a Node, and the edit changes something.
    pub fn update_node(&mut self, name: &str, edit: impl FnOnce(&mut Node)) {
        let Some(old) = self.cluster.nodes.get(name) else { return };
        let mut node = Node::clone(old);
        edit(&mut node);
        if node != **old {
            self.cluster.nodes.put(node);
            self.queue.notify(ClusterEvent::NodeUpdated);
        }
    }

    /// Writes a user's edit, with a record of what it changed.
    pub(super) fn replace_node(&mut self, old: &Node, new: Node) {
        self.record(change_between(old, &new), About::node(&old.name), None);
        self.update_node(&old.name, |node| *node = new);
    }

    pub(super) fn delete_node(&mut self, node: &Node) {
        let name = node.name;
        self.cluster.nodes.remove("", &name);
        // The garbage collector follows the CSINode's owner reference.
        self.cluster.csi_nodes.remove("", &name);
        self.record(What::NodeDeleted, About::node(&name), None);
        let message = format!("Node {name} event: Removing Node {name} from Controller");
        self.event(node.reference(), "RemovingNode", message);
        self.queue.notify(ClusterEvent::NodeDeleted);
    }
}

fn change_between(old: &Node, new: &Node) -> What {
    if new.unschedulable && !old.unschedulable {
        What::Cordoned
    } else if old.unschedulable && !new.unschedulable {
        What::Uncordoned
    } else if new.has_taint(OUT_OF_SERVICE) && !old.has_taint(OUT_OF_SERVICE) {
        What::TaintedOutOfService
    } else if new.taints.iter().any(|taint| !old.taints.contains(taint)) {
        What::Tainted
    } else if new.taints.len() < old.taints.len() {
        What::Untainted
    } else {
        What::NodeUpdated
    }
}

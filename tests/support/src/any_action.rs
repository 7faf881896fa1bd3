//! This makes random things to do to a story's cluster.

use model::cluster::OUT_OF_SERVICE;
use model::sim::Action;
use proptest::prelude::*;
use proptest::strategy::Strategy;
use stories::web_app::{HOME_ZONE, add_node};

pub const ROLL_OUT: &str = "kubectl rollout restart deployment web";

pub fn any_action() -> impl Strategy<Value = Action> {
    let pods = prop::sample::select(
        &["web", "db", "app-1", "web-a", "web-b", "web-c", "web-0", "db-0", "db-1", "db-2"][..],
    );
    (0..13, 1..=4, pods).prop_map(|(choice, node, pod)| {
        let command = match choice {
            0 => format!("cut-off node-{node}"),
            1 => format!("power-off node-{node}"),
            2 | 3 => format!("bring-back node-{node}"),
            4 => format!("kubectl cordon node-{node}"),
            5 => format!("kubectl uncordon node-{node}"),
            6 => format!("kubectl taint node node-{node} {OUT_OF_SERVICE}=nodeshutdown:NoExecute"),
            7 => format!("kubectl taint node node-{node} {OUT_OF_SERVICE}-"),
            8 => format!("kubectl delete node node-{node}"),
            9 => return add_node(&format!("node-{node}"), HOME_ZONE),
            10 => format!("kubectl delete pod {pod}"),
            11 => ROLL_OUT.into(),
            _ => format!("kubectl delete pod {pod} --force"),
        };
        stories::run(&command)
    })
}

//! Commands that carry a change out in a rehearsal, where its advice has no command to print.

use serde_json::json;

use crate::cluster::{CPU, HOSTNAME, MEMORY, Node, Pod, Taint, ZONE};
use crate::sim::NodeSize;

const NEW_NODE: &str = "new-node";
/// `add-node` has no way to say that there is no limit.
const PLENTY_OF_SLOTS: u32 = 256;

fn line(words: &[String]) -> Option<String> {
    shlex::try_join(words.iter().map(String::as_str)).ok()
}

/// `None` if the Pod needs a resource that `add-node` can't give.
pub fn add_node_like(node: &Node, slots: Option<u32>, pod: &Pod) -> Option<Vec<String>> {
    let usual = NodeSize::default().node(NEW_NODE.into());
    if pod.spec.requests.0.iter().any(|(name, _)| usual.allocatable.get(name) == 0) {
        return None;
    }
    let (cpu, memory) = (node.allocatable.get(CPU), node.allocatable.get(MEMORY));
    let slots = slots.unwrap_or(PLENTY_OF_SLOTS);
    let zone = shlex::try_quote(node.labels.get(ZONE).or(usual.labels.get(ZONE))?).ok()?;
    let add =
        format!("add-node {NEW_NODE} --zone={zone} --cpu={cpu}m --memory={memory} --slots={slots}");
    let labels = node
        .labels
        .0
        .iter()
        .filter(|pair| ![HOSTNAME, ZONE].contains(&&*pair.0) && !usual.labels.0.contains(pair));
    let labels: Vec<_> = labels.map(|(key, value)| format!("{key}={value}")).collect();
    let label = format!("kubectl label node {NEW_NODE} --overwrite {}", line(&labels)?);
    Some([add].into_iter().chain((!labels.is_empty()).then_some(label)).collect())
}

pub fn tolerate(pod: &Pod, taint: &Taint) -> Option<Vec<String>> {
    let toleration =
        json!({"key": *taint.key, "value": *taint.value, "effect": format!("{:?}", taint.effect)});
    let patch = json!([{"op": "add", "path": "/spec/tolerations/-", "value": toleration}]);
    let words =
        ["pod", &pod.name, "-n", &pod.namespace, "--type", "json", "-p", &patch.to_string()];
    Some(vec![format!("kubectl patch {}", line(&words.map(String::from))?)])
}

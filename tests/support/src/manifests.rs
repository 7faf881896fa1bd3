//! Short ways to write a scenario file, and to read its run.

use std::rc::Rc;

use import::Source;
use import::scenario::{self, Error, publish};
use model::cluster::{Pod, Time};
use model::sim::Trace;
use stories::Script;

pub const CLAIM: &str = "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}";

/// `spec` and `pod` are further entries of the two specs, in flow style. Each Pod requests one CPU.
pub fn workload(kind: &str, name: &str, spec: &str, pod: &str) -> String {
    let container = "{name: app, image: 'app:1', resources: {requests: {cpu: 1}}}";
    format!(
        "{{apiVersion: apps/v1, kind: {kind}, metadata: {{name: {name}}}, spec: {{selector: \
         {{matchLabels: {{app: {name}}}}}, template: {{metadata: {{labels: {{app: {name}}}}}, \
         spec: {{containers: [{container}], {pod}}}}}, {spec}}}}}"
    )
}

pub fn with_claims(spec: &str) -> String {
    format!("volumeClaimTemplates: [{{metadata: {{name: data}}, spec: {{{CLAIM}}}}}], {spec}")
}

pub fn budget(name: &str, spec: &str) -> String {
    format!(
        "{{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {{name: {name}}}, \
         spec: {{selector: {{matchLabels: {{app: {name}}}}}, {spec}}}}}"
    )
}

/// A step is a command, or else a step in flow style.
pub fn file(nodes: &str, steps: &[&str], objects: &[String]) -> String {
    let step = |step: &&str| {
        if step.starts_with('{') {
            format!("- {step}\n")
        } else {
            format!("- run: |-\n    {step}\n")
        }
    };
    let steps: String = steps.iter().map(step).collect();
    let objects: String = objects.iter().map(|object| format!("---\n{object}\n")).collect();
    format!("apiVersion: stuckpod/v1\nkind: Scenario\nnodes: [{nodes}]\nsteps:\n{steps}{objects}")
}

pub fn try_play(text: &str) -> Result<Trace, Error> {
    scenario::read(vec![Source { name: "in.yaml".into(), text: text.into() }])?.play()
}

pub fn play(nodes: &str, steps: &[&str], objects: &[String]) -> Trace {
    try_play(&file(nodes, steps, objects)).unwrap()
}

/// As in `web-a Running n1, web-b Pending`.
pub fn pods_at(trace: &Trace, time: Time) -> String {
    let row = |pod: &Rc<Pod>| {
        format!("{} {} {}", pod.name, pod.shown_status(), pod.node_name.unwrap_or_default())
    };
    let rows: Vec<_> = trace.state(trace.at(time)).cluster.pods.iter().map(row).collect();
    rows.iter().map(|row| row.trim_end()).collect::<Vec<_>>().join(", ")
}

pub fn pods(trace: &Trace) -> String {
    pods_at(trace, trace.end().time)
}

pub fn tell(text: &str) -> Script {
    publish(Source { name: "in.yaml".into(), text: text.into() }).unwrap().script
}

//! Writes a story's run as a scenario file, for a reader to go on with in the lab.
//!
//! The objects are in the namespace `default`, which keeps the manifests and the commands short.

mod manifests;
mod yaml;

use manifests::{created_by, manifest, named};
use model::cluster::{Kind, Time, ZONE};
use model::file_layout::{FileLayout, ListedNode};
use model::sim::{Action, Config, DRIVER, MachineType, Scenario, Step};
use yaml::{Yaml, bare, list, map, optional, text, under, when};

/// Returns `None` if the format can't express the run. `settings` are the names and values of
/// those that the reader has changed, which a comment lists.
pub fn write(title: &str, settings: &[(&str, &str)], scenario: &Scenario) -> Option<String> {
    let layout = FileLayout::of(scenario)?;
    let mut documents = vec![heading(settings) + &scenario_document(title, scenario, &layout)?];
    for node in layout.nodes.iter().filter(|node| node.joins_late) {
        documents.push(cordoned_node(node)?);
    }
    if !scenario.config.attach_required {
        let spec = ("spec", under("attachRequired", bare(false)));
        documents.push(manifest(Kind::CsiDriver, named(DRIVER), vec![spec]).document());
    }
    for action in &layout.setup {
        documents.extend(created_by(action)?.iter().map(Yaml::document));
    }
    Some(documents.join("---\n"))
}

fn heading(settings: &[(&str, &str)]) -> String {
    if settings.is_empty() {
        return "# This is the story's main run, with its default settings.\n".into();
    }
    let mut heading = "# This is the story's main run, with these settings:\n".to_string();
    for (name, value) in settings {
        heading += &format!("#   {name}={value}\n");
    }
    heading
}

fn scenario_document(title: &str, scenario: &Scenario, layout: &FileLayout) -> Option<String> {
    let mut nodes = Vec::new();
    let mut steps = Vec::new();
    for node in &layout.nodes {
        if node.joins_late {
            steps.push(uncordon_step(&node.name));
        } else {
            nodes.push(listed_node(node));
        }
    }
    for planned in &layout.steps {
        steps.push(step(planned)?);
    }
    let Config { version, attach_takes, detach_takes, .. } = scenario.config;
    let usual = Config::default();
    let document = map([
        ("apiVersion", text("stuckpod/v1")),
        ("kind", text("Scenario")),
        ("title", text(title)),
        ("kubernetes", when(version != usual.version, text(version.name))),
        ("attach-takes", when(attach_takes != usual.attach_takes, time(attach_takes))),
        ("detach-takes", when(detach_takes != usual.detach_takes, time(detach_takes))),
        ("nodes", list(nodes)),
        ("steps", list(steps)),
    ]);
    Some(document.document())
}

fn time(time: Time) -> Yaml {
    match time.as_seconds() {
        0 => bare(0),
        seconds if seconds % 60 == 0 => bare(format!("{}m", time.as_minutes())),
        seconds => bare(format!("{seconds}s")),
    }
}

fn listed_node(ListedNode { name, zone, machine, .. }: &ListedNode) -> Yaml {
    let usual = MachineType::default();
    let memory = bare(format!("{}Gi", machine.memory_gib));
    let taint = |key| map([("key", text(key)), ("effect", text("NoSchedule"))]);
    map([
        ("name", text(name)),
        ("zone", text(zone)),
        ("cpu", when(machine.cpus != usual.cpus, bare(machine.cpus))),
        ("memory", when(machine.memory_gib != usual.memory_gib, memory)),
        ("pods", when(machine.max_pods != usual.max_pods, bare(machine.max_pods))),
        ("slots", when(machine.max_volumes != usual.max_volumes, bare(machine.max_volumes))),
        ("labels", map(machine.labels.iter().map(|(key, value)| (*key, text(value))))),
        ("taints", list(machine.taint.map(taint))),
    ])
}

/// Only a manifest can make a Node cordoned from the start, and it can't give one other slots.
fn cordoned_node(ListedNode { name, zone, machine, .. }: &ListedNode) -> Option<String> {
    if *machine != MachineType::default() {
        return None;
    }
    let metadata = map([("name", text(name)), ("labels", under(ZONE, text(zone)))]);
    let spec = ("spec", under("unschedulable", bare(true)));
    Some(manifest(Kind::Node, metadata, vec![spec]).document())
}

fn uncordon_step(node: &str) -> Yaml {
    let reason = format!("{node} was cordoned only to start the first Pods elsewhere.");
    let command = format!("kubectl uncordon {node}");
    map([("at", time(Time::ZERO)), ("say", text(&reason)), ("run", text(&command))])
}

fn step(step: &Step) -> Option<Yaml> {
    let at = ("at", optional(step.at.map(time)));
    if let [Action::Run(command)] = &step.actions[..] {
        return Some(map([at, ("run", text(&command.text))]));
    }
    let mut objects = Vec::new();
    for action in &step.actions {
        objects.extend(created_by(action)?);
    }
    Some(map([at, ("apply", list(objects))]))
}

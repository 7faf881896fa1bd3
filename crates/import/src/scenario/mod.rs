//! A scenario file: ordinary manifests and at most one `Scenario` document (`docs/scenarios.md`).

mod caveats;
mod document;
pub mod harmless;
mod limits;
mod manifests;
mod marks;
mod objections;
mod parts;
mod place;
mod play;
pub mod secrets;
pub mod share;
mod strip;
mod tell;
mod writer;

use std::collections::BTreeSet;

use caveats::Caveats;
pub use caveats::{UNMODELLED_KINDS, patch_caveats, silent_nodes};
use document::Document;
pub use limits::MOST_BYTES;
use limits::{Gathered, HORIZON, MOST_DOCUMENTS, check_nodes, check_pods, most_wanted};
use manifests::Manifest;
use model::cluster::{AnyObject, Node, Time};
use model::phrases::{excerpt, list};
use model::sim::{Action, Limits, NodeSize, Scenario};
use objections::MOST_OBJECTIONS;
pub use place::Error;
use place::Place;
use serde_json::Value;
pub use strip::Stripper;
pub use tell::{Published, Told, publish};
use writer::Writer;

use super::{Source, parse};

/// The lab's gallery: an id and a text for each.
pub const EXAMPLES: [(&str, &str); 5] = [
    ("drain", include_str!("../../../../docs/examples/drain.yaml")),
    ("node-failure", include_str!("../../../../docs/examples/node-failure.yaml")),
    ("rollout", include_str!("../../../../docs/examples/rollout.yaml")),
    ("zone", include_str!("../../../../docs/examples/zone.yaml")),
    ("preemption", include_str!("../../../../docs/examples/preemption.yaml")),
];

pub struct ScenarioFile {
    pub title: Option<String>,
    /// Those that are there from the start.
    pub nodes: Vec<FileNode>,
    /// What is applied before time zero, of every kind. Each batch comes to rest before the next.
    pub setup: Vec<Vec<Value>>,
    /// In step with those of `scenario`, and of its trace.
    pub steps: Vec<FileStep>,
    /// The kinds that are not modelled.
    pub skipped: Vec<String>,
    pub caveats: Vec<String>,
    /// Those of the skipped kinds that could change the result.
    left_out: Vec<String>,
    has_default_nodes: bool,
    /// The first few things in it that kubectl would refuse. Only `read_leniently` lets any by.
    pub objections: Vec<Error>,
    /// It has the settings too.
    pub scenario: Scenario,
    /// Of the last object of each batch of `setup`.
    setup_places: Vec<Place>,
    whole: Place,
}

pub struct FileNode {
    pub node: Node,
    /// For each driver.
    pub slots: u32,
    place: Place,
}

pub struct FileStep {
    pub at: Option<Time>,
    pub title: Option<String>,
    pub say: Option<String>,
    pub then: Option<String>,
    pub narrate: bool,
    pub run: Option<String>,
    pub apply: Vec<Value>,
    /// Names, and the status of each.
    pub expect: Vec<(String, String)>,
    place: Place,
}

impl FileStep {
    /// Of a file that has no steps of its own.
    fn applying(batch: Vec<Manifest>, whole: &Place) -> (Self, Vec<Manifest>) {
        let step = Self {
            at: None,
            title: None,
            say: None,
            then: None,
            narrate: true,
            run: None,
            apply: values(&batch),
            expect: Vec::new(),
            place: batch.last().map_or(whole, |last| &last.place).clone(),
        };
        (step, batch)
    }
}

fn values(batch: &[Manifest]) -> Vec<Value> {
    batch.iter().filter(|it| !it.is_idle_hook()).map(|it| it.value.clone()).collect()
}

/// Reads the files as one, as strictly as kubectl would.
pub fn read(sources: Vec<Source>) -> Result<ScenarioFile, Error> {
    let file = read_leniently(sources)?;
    match file.objections.first() {
        Some(objection) => Err(objection.clone()),
        None => Ok(file),
    }
}

/// For a page, which plays whatever the model can make sense of, and shows the objections.
pub fn read_leniently(sources: Vec<Source>) -> Result<ScenarioFile, Error> {
    let names: Vec<_> = sources.iter().map(|source| source.name.clone()).collect();
    let whole = Place::of(&list(&names));
    if sources.iter().map(|source| source.text.len()).sum::<usize>() > MOST_BYTES {
        return Err(
            whole.error(format!("it is larger than the limit of {} MB", MOST_BYTES / 1_000_000))
        );
    }
    let mut gathered = Gathered::default();
    sources.iter().try_for_each(|source| read_source(source, &mut gathered))?;
    let all = gathered.manifests;
    if all.is_empty() {
        return Err(whole.error("it holds no Kubernetes objects and no Scenario"));
    }
    let (documents, manifests): (Vec<_>, Vec<_>) = all.into_iter().partition(Manifest::is_scenario);
    let document = match &documents[..] {
        [] => None,
        [only] => Some(document::read(&only.value, &only.place)?),
        [_, second, ..] => {
            return Err(second.place.error("this is a second Scenario, and there can be only one"));
        }
    };
    assemble(document, manifests, whole)
}

fn read_source(source: &Source, into: &mut Gathered) -> Result<(), Error> {
    let (place, text) = (Place::of(&source.name), &source.text);
    if text.chars().take(1000).any(|c| c == '\0') {
        return Err(place.error("it is not text. If it is compressed, unpack it first"));
    }
    if text.matches("\n---").count() > MOST_DOCUMENTS {
        return Err(
            place.error(format!("it has more than the limit of {MOST_DOCUMENTS} documents"))
        );
    }
    let refuse = |broken: parse::Broken| {
        let hint = if text.contains("{{") {
            ". If it is a template, fill it in first. Of a Helm chart, give what `helm template` prints"
        } else if text.contains('\u{a0}') {
            ". The file has a no-break space, which YAML does not take for a space"
        } else if broken.cause.starts_with("duplicate") {
            ". Is a `---` missing between two objects?"
        } else {
            ""
        };
        place.error(broken.cause + hint)
    };
    for part in parts::split(&parse::bare(text)) {
        let place = place.in_part(&part);
        for (index, value) in part.parse().map_err(refuse)?.into_iter().enumerate() {
            manifests::collect(value, &place.at(index), into)?;
        }
    }
    Ok(())
}

fn assemble(
    document: Option<Document>,
    mut manifests: Vec<Manifest>,
    whole: Place,
) -> Result<ScenarioFile, Error> {
    let has_document = document.is_some();
    let Document { title, config, nodes, running, mut steps } = document.unwrap_or_default();
    let mut caveats = Caveats::default();
    let applied = steps.iter_mut().flat_map(|(_, applied)| applied);
    let mut objections = Vec::new();
    for manifest in manifests.iter_mut().chain(applied) {
        let room = MOST_OBJECTIONS - objections.len();
        objections.extend(manifest.faults.iter().take(room).map(|fault| manifest.error(fault)));
        if !config.version.pod_level_resources && manifest.drop_pod_level_resources()? {
            let words = "its Pod-level resources are dropped, as this release has that gate off";
            caveats.add(&caveats::subject_of(manifest), words);
        }
    }
    caveats.add_manifests(&Vec::from_iter(manifests.iter().filter(|it| it.kind() == "Node")));
    let has_node_manifests = manifests.iter().any(|it| it.kind() == "Node");
    let has_default_nodes = nodes.is_none() && running.is_none() && !has_node_manifests;
    let (nodes, mut setup) = match (&running, manifests.first()) {
        (None, _) => {
            let (nodes, manifests) = gather_nodes(nodes, manifests, &whole)?;
            (nodes, batches(manifests, &whole)?)
        }
        (Some(_), None) if nodes.is_none() => Default::default(),
        (Some(_), first) => {
            return Err(first.map_or(&whole, |it| &it.place).error(
                "with a `snapshot`, a step has to add any other Node or object, by `add-node` or `apply`",
            ));
        }
    };
    check_pods(&nodes, &setup)?;
    if !has_document {
        steps = setup.drain(..).map(|batch| FileStep::applying(batch, &whole)).collect();
    }
    if steps.is_empty() {
        steps.push(FileStep::applying(Vec::new(), &whole));
    }
    let all: Vec<_> =
        setup.iter().chain(steps.iter().map(|(_, applied)| applied)).flatten().collect();
    caveats.add_manifests(&all);
    for (index, (step, _)) in steps.iter().enumerate() {
        if let Some(run) = &step.run {
            caveats.add_patch(&format!("The patch of step {}", index + 1), run);
        }
    }
    let left_out = caveats::left_out(&all);
    let (skipped, mut caveats) = (caveats::skipped(&all), caveats.sentences());
    caveats.extend(running.as_ref().and_then(silent_nodes));

    let start = if running.is_some() { Time::ZERO } else { Time::ZERO - HORIZON };
    let mut scenario = Scenario::running(config, running.unwrap_or_default(), start);
    let pods = most_wanted(&scenario.cluster);
    scenario.limits = Limits { horizon: HORIZON, pods, ..Limits::default() };
    let drivers = all.iter().filter_map(|manifest| match &manifest.object {
        Some(AnyObject::StorageClass(class)) => class.driver(),
        _ => None,
    });
    scenario.drivers = Vec::from_iter(BTreeSet::from_iter(drivers.chain(scenario.drivers)));
    let present = scenario.cluster.nodes.iter().map(|node| node.name);
    let mut writer = Writer::new(nodes.iter().map(|it| it.node.name).chain(present).collect());
    let joins = nodes.iter().map(|it| Action::Join { node: it.node.clone(), slots: it.slots });
    scenario.setup.extend((start < Time::ZERO).then(|| joins.collect()));
    for batch in &setup {
        scenario.setup.push(vec![writer.apply(batch)?]);
    }
    for (step, applied) in &steps {
        scenario.steps.push(writer.step(step, applied)?);
    }
    objections.extend(writer.objections);
    objections.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    objections.truncate(MOST_OBJECTIONS);
    Ok(ScenarioFile {
        title,
        objections,
        left_out,
        has_default_nodes,
        nodes,
        setup_places: setup.iter().filter_map(|batch| Some(batch.last()?.place.clone())).collect(),
        setup: setup.iter().map(|batch| values(batch)).collect(),
        steps: steps.into_iter().map(|(step, _)| step).collect(),
        skipped,
        caveats,
        scenario,
        whole,
    })
}

/// Node manifests join with the Scenario's Nodes. With neither, there are three.
fn gather_nodes(
    listed: Option<Vec<FileNode>>,
    manifests: Vec<Manifest>,
    whole: &Place,
) -> Result<(Vec<FileNode>, Vec<Manifest>), Error> {
    let (usual, is_listed) = (NodeSize::default(), listed.is_some());
    let (mut nodes, mut others) = (listed.unwrap_or_default(), Vec::new());
    for manifest in manifests {
        match manifest.object {
            Some(AnyObject::Node(node)) => {
                nodes.push(FileNode { node, slots: usual.slots, place: manifest.place })
            }
            _ => others.push(manifest),
        }
    }
    if nodes.is_empty() && !is_listed {
        for (name, zone) in [("node-1", "zone-a"), ("node-2", "zone-b"), ("node-3", "zone-c")] {
            let node = NodeSize { zone: zone.into(), ..usual }.node(name.into());
            nodes.push(FileNode { node, slots: usual.slots, place: whole.clone() });
        }
    }
    let mut names = BTreeSet::new();
    for FileNode { node, place, .. } in &nodes {
        if !names.insert(node.name) {
            return Err(place.error(format!("there are two Nodes named {}", excerpt(&node.name))));
        }
        check_nodes(names.len(), place)?;
    }
    Ok((nodes, others))
}

/// Classes and volumes first, and then the rest in order, up to each workload.
fn batches(mut manifests: Vec<Manifest>, whole: &Place) -> Result<Vec<Vec<Manifest>>, Error> {
    if !manifests.iter().any(|it| matches!(it.object, Some(AnyObject::StorageClass(_)))) {
        manifests.insert(0, Manifest::default_class(whole)?);
    }
    manifests.sort_by_key(|manifest| !manifest.comes_first());
    let mut batches: Vec<Vec<Manifest>> = Vec::new();
    for manifest in manifests {
        match batches.last_mut().filter(|batch| !batch.last().is_some_and(Manifest::makes_pods)) {
            Some(batch) => batch.push(manifest),
            None => batches.push(vec![manifest]),
        }
    }
    Ok(batches)
}

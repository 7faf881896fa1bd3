//! Classes, claims, StatefulSets and commands, for the stories whose volumes are provisioned.

use std::rc::Rc;

use model::cluster::{
    AnyObject, Kind, Labels, MIB, Meta, PersistentVolumeClaim, PodSpec, Storage, StorageClass,
    Template, Time, Workload,
};
use model::sim::{Action, Command, DRIVER, Dialect, NAMESPACE, Scenario};

use super::settings::{Choices, Typed};

pub const CLASS: &str = "standard";
pub const ZONES: [&str; 3] = ["zone-a", "zone-b", "zone-c"];
pub const BUILT_AT: Time = Time::seconds(-600);

#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    Immediate,
    WaitForFirstConsumer,
}

const BINDINGS: Choices<Binding, 2> = Choices::new([
    (Binding::Immediate, "immediate", "Immediate"),
    (Binding::WaitForFirstConsumer, "wait", "WaitForFirstConsumer"),
]);
const SPARES: Choices<Option<&str>, 3> = Choices::new([
    (None, "none", "No zone"),
    (Some(ZONES[0]), ZONES[0], ZONES[0]),
    (Some(ZONES[1]), ZONES[1], ZONES[1]),
]);

pub const BINDING: Typed<Binding> =
    Typed::choice("binding", "Binding mode", &BINDINGS, "immediate");
pub const SPARE: Typed<Option<&str>> = Typed::choice("spare", "A spare Node in", &SPARES, "none");

pub fn create(object: AnyObject) -> Action {
    Action::Create(Rc::new(object))
}

/// As a reader would type it.
pub fn run(command: &str) -> Action {
    let dialect = Dialect { namespace: NAMESPACE.into(), read_patch: None };
    Action::Run(Rc::new(Command::parse(command, dialect).expect("a story's commands are valid")))
}

/// node-1 to node-3.
pub fn add_a_node_to_each_zone(scenario: &mut Scenario) {
    for (zone, number) in ZONES.into_iter().zip(1..) {
        scenario.at(BUILT_AT, super::web_app::add_node(&format!("node-{number}"), zone));
    }
}

pub fn default_class(binding: Binding) -> StorageClass {
    StorageClass {
        meta: Meta::named(CLASS),
        provisioner: DRIVER.into(),
        is_default: true,
        waits_for_first_consumer: binding == Binding::WaitForFirstConsumer,
        ..StorageClass::default()
    }
}

pub fn ten_gib(class: &str) -> Storage {
    let (class, access_modes) = (class.into(), vec!["ReadWriteOnce".into()]);
    Storage { class, bytes: 10 * 1024 * MIB, access_modes, ..Storage::default() }
}

/// Without a class, it takes the default one.
pub fn claim(name: &str, class: Option<&str>) -> PersistentVolumeClaim {
    PersistentVolumeClaim {
        meta: Meta::namespaced(NAMESPACE, name),
        takes_default_class: class.is_none(),
        wants: ten_gib(class.unwrap_or_default()),
        ..PersistentVolumeClaim::default()
    }
}

pub fn app_label(name: &str) -> Labels {
    Labels::of(&[("app", name)])
}

/// Gives a spec its one container, which is named after the app.
pub fn running(app: &str, spec: PodSpec) -> PodSpec {
    PodSpec { images: vec![format!("{app}:1").into()], container_names: vec![app.into()], ..spec }
}

/// Each replica gets a claim named `data-POD`, of the default class.
pub fn stateful_set(name: &str, replicas: u32, spec: PodSpec) -> Workload {
    let template = Template::new(app_label(name), Vec::new(), running(name, spec), "".into());
    let mut set = Workload::new(Kind::StatefulSet, NAMESPACE.into(), name.into(), template);
    set.stateful.claim_templates.push(Rc::new(claim("data", None)));
    Workload { replicas, ..set }
}

//! One claim and one Pod, both made at time zero. Each setting breaks or mends one link between
//! them.

use std::rc::Rc;

use model::cluster::{AnyObject, StorageClass, Time};
use model::sim::{Action, DRIVER, Scenario, Trace, What};

use crate::objects::{self, BINDING, BUILT_AT, Binding, CLASS, create, run};
use crate::settings::{Choices, Typed};
use crate::web_app::{self, HOME_ZONE, NODE_1, NODE_2, WORKLOAD, add_node, small_pod};
use crate::{Milestones, Setting, Settings, milestones};

const CLAIM: &str = "data";
pub const UNKNOWN_CLASS: &str = "fast";

const CLASSES: Choices<Option<&str>, 3> = Choices::new([
    (None, "none", "No class"),
    (Some(CLASS), CLASS, CLASS),
    (Some(UNKNOWN_CLASS), UNKNOWN_CLASS, "fast (missing)"),
]);
const POLICIES: Choices<bool, 2> =
    Choices::new([(false, "delete", "Delete"), (true, "retain", "Retain")]);

pub const NAMED_CLASS: Typed<Option<&str>> =
    Typed::choice("class", "The claim names", &CLASSES, "none");
pub const HAS_DEFAULT: Typed<bool> =
    Typed::flag("default-class", "standard is the default", "false");
pub const PROVISIONER: Typed<bool> = Typed::switch("provisioner", "Provisioner", "on");
pub const PLUGIN: Typed<bool> = Typed::flag("plugin-survives", "node-1's plugin survives", "true");
pub const RETAINS: Typed<bool> = Typed::choice("reclaim", "Reclaim policy", &POLICIES, "delete");

pub const SETTINGS: &[Setting] = &[
    NAMED_CLASS.setting,
    HAS_DEFAULT.setting,
    PROVISIONER.setting,
    BINDING.setting,
    PLUGIN.setting,
    RETAINS.setting,
];

/// The volume is being attached at this time, in either binding mode.
const PLUGIN_STOPS_AT: Time = Time::seconds(7);
/// This is when someone does something about a broken link.
pub const MENDED_AT: Time = Time::seconds(40);
pub const POD_DELETED_AT: Time = Time::seconds(80);

const MAKE_DEFAULT: &str =
    "kubectl annotate storageclass standard storageclass.kubernetes.io/is-default-class=true";
pub const DELETE_CLAIM: &str = "kubectl delete pvc data";

/// Returns settings with every link whole, and the reader's reclaim policy.
pub fn healthy(settings: &Settings) -> Settings {
    settings
        .with(NAMED_CLASS, Some(CLASS))
        .with(HAS_DEFAULT, false)
        .with(PROVISIONER, true)
        .with(PLUGIN, true)
        .with(BINDING, Binding::Immediate)
}

fn with_pod_at(settings: &Settings, pod_at: Time) -> Scenario {
    let mut scenario = Scenario::new(settings.config());
    let class = StorageClass {
        is_default: settings.get(HAS_DEFAULT),
        retains: settings.get(RETAINS),
        ..objects::default_class(settings.get(BINDING))
    };
    scenario.at(BUILT_AT, add_node(NODE_1, HOME_ZONE));
    scenario.at(BUILT_AT, add_node(NODE_2, HOME_ZONE));
    scenario.at(BUILT_AT, create(AnyObject::StorageClass(class)));
    if !settings.get(PROVISIONER) {
        scenario.at(BUILT_AT, Action::StopProvisioner(DRIVER.into()));
    }
    let claim = objects::claim(CLAIM, settings.get(NAMED_CLASS));
    let spec = Rc::new(small_pod(vec![CLAIM.into()]));
    scenario.at(Time::ZERO, create(AnyObject::Claim(claim)));
    scenario.at(pod_at, web_app::bare_pod(WORKLOAD.into(), spec, None));
    if !settings.get(PLUGIN) {
        scenario.at(PLUGIN_STOPS_AT, Action::StopPlugin(NODE_1.into()));
    }
    scenario
}

pub fn scenario(settings: &Settings) -> Scenario {
    with_pod_at(settings, Time::ZERO)
}

/// Each link that the settings break is mended, but for a class that does not exist.
pub fn mended(settings: &Settings) -> Scenario {
    let mut scenario = scenario(settings);
    if settings.get(NAMED_CLASS).is_none() && !settings.get(HAS_DEFAULT) {
        scenario.at(MENDED_AT, run(MAKE_DEFAULT));
    }
    scenario.at(MENDED_AT, Action::StartProvisioner(DRIVER.into()));
    scenario.at(MENDED_AT, Action::StartPlugin(NODE_1.into()));
    scenario
}

/// The claim waits for a Pod, which comes later.
pub fn claim_first(settings: &Settings) -> Scenario {
    with_pod_at(&settings.with(BINDING, Binding::WaitForFirstConsumer), MENDED_AT)
}

/// The claim is deleted while it is in use, and then the Pod is.
pub fn torn_down(settings: &Settings) -> Scenario {
    let mut scenario = scenario(settings);
    scenario.at(MENDED_AT, run(DELETE_CLAIM));
    scenario.at(POD_DELETED_AT, run("kubectl delete pod web"));
    scenario
}

pub fn milestones(trace: &Trace) -> Milestones {
    let mut all = milestones::of(&[
        ("claim-bound", trace.any(What::ClaimBound)),
        ("attached", trace.any(What::Attached)),
    ]);
    all.extend(milestones::of_new_pod(trace));
    all
}

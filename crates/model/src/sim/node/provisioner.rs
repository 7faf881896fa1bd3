//! A class's provisioner, such as a CSI driver behind the external-provisioner.

use crate::cluster::{
    Cluster, Kind, Meta, Name, NodeSelectorTerm, PersistentVolume, PersistentVolumeClaim,
    Reference, StorageClass, Time, VolumePhase, ZONE,
};
use crate::sim::api_server::Cascade;
use crate::sim::{About, Actor, Key, Wait, What, World};

pub const PROVISION_TAKES: Time = Time::seconds(3);

/// One that starts begins afresh on every claim that has been handed to it.
pub fn set_running(world: &mut World, name: Name, is_running: bool) {
    if world.stopped_provisioners.contains(&name) != is_running {
        return;
    }
    world.stopped_provisioners.retain(|stopped| *stopped != name);
    world.stopped_provisioners.extend((!is_running).then_some(name));
    let (cluster, now) = (world.cluster.clone(), world.now);
    for claim in cluster.claims.iter().filter(|claim| claim.provisioning_since.is_some()) {
        if is_running && cluster.class_of(claim).is_some_and(|class| class.provisioner == name) {
            world.update_claim(claim, |claim| claim.provisioning_since = Some(now));
        }
    }
    let what = if is_running { What::ProvisionerStarted } else { What::ProvisionerStopped };
    world.record(what, About::default(), None);
    world.wake(Actor::Provisioner);
}

pub fn sync(world: &mut World) {
    let cluster = world.cluster.clone();
    for claim in cluster.claims.iter().filter(|claim| claim.volume_name.is_none()) {
        if let Some((since, class)) = claim.provisioning_since.zip(cluster.class_of(claim)) {
            provision(world, claim, class, since);
        }
    }
    for volume in cluster.volumes.iter().filter(|it| it.phase == VolumePhase::Released) {
        let is_running = !world.stopped_provisioners.contains(&volume.driver);
        if is_running
            && volume.deleted_on_release
            && cluster.attachments.within(&volume.name).is_empty()
        {
            let cause =
                world.latest(&[What::VolumeReleased, What::Detached], Key::Volume(&volume.name));
            world.delete(
                Reference::global(Kind::PersistentVolume, volume.name),
                Cascade::Background,
                cause,
            );
        }
    }
}

fn provision(world: &mut World, claim: &PersistentVolumeClaim, class: &StorageClass, since: Time) {
    let (name, about) =
        (Name::from(format!("pvc-{}", claim.uid)), About::object(claim.reference()));
    if world.cluster.volumes.get(&name).is_some()
        || world.stopped_provisioners.contains(&class.provisioner)
    {
        return;
    }
    if !claim.selector.0.is_empty() {
        if world.starts_waiting(Wait::Provision, &about) {
            let message = format!(
                "failed to provision volume with StorageClass \"{}\": claim Selector is not supported",
                class.name
            );
            world.warn(claim.reference(), "ProvisioningFailed", message);
        }
        return;
    }
    if !world.has_reached(Wait::Provision, &about, since + PROVISION_TAKES) {
        return;
    }
    if claim.selected_node.is_some_and(|node| world.cluster.nodes.get(&node).is_none()) {
        // Taking the annotation off tells the scheduler to choose again.
        return world
            .update_claim(claim, |it| (it.selected_node, it.provisioning_since) = (None, None));
    }
    let zone = zone_for(&world.cluster, claim, class);
    world.cluster.volumes.put(PersistentVolume {
        meta: Meta::named(name),
        driver: class.driver().unwrap_or_default(),
        handle: name,
        multi_attach: claim.wants.access_modes.iter().any(|mode| mode.ends_with("Many")),
        node_affinity: zone.map(|zone| vec![NodeSelectorTerm::label_is(ZONE, &zone)]),
        offers: claim.wants.clone(),
        claim_ref: Some(claim.claim_ref()),
        deleted_on_release: !class.retains,
        provisioned: true,
        ..PersistentVolume::default()
    });
    let cause = world.latest(&[What::Created], Key::Object(claim.reference()));
    world.record(What::Provisioned, About { volume: Some(name), ..about }, cause);
}

/// The selected Node's, or else the first by name that the class allows or that a Node is in.
fn zone_for(
    cluster: &Cluster,
    claim: &PersistentVolumeClaim,
    class: &StorageClass,
) -> Option<Name> {
    if let Some(node) = claim.selected_node {
        return cluster.nodes.get(&node)?.labels.get(ZONE).map(Name::from);
    }
    let rules = class.allowed_topologies.iter().flat_map(|term| &term.match_expressions);
    let allowed = rules.filter(|rule| rule.key.ends_with("zone")).flat_map(|rule| &rule.values);
    let present = || cluster.nodes.iter().filter_map(|node| node.labels.get(ZONE)).min();
    allowed.min().copied().or_else(|| present().map(Name::from))
}

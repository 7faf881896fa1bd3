//! The volume binder (`pkg/controller/volume/persistentvolume/pv_controller.go`).

use std::rc::Rc;

use crate::cluster::{
    Cluster, NO_PROVISIONER, Name, PersistentVolume, PersistentVolumeClaim, Time, VolumePhase,
};
use crate::sim::api_server::admission;
use crate::sim::{About, Key, Wait, What, World};

/// `--pvclaimbinder-sync-period`. A new volume or class does not wake a claim: only this does.
const RESYNC: Time = Time::seconds(15);

pub fn sync(world: &mut World) {
    // Only a claim that has gone or was bound elsewhere can change a volume that has not changed.
    let claims = world.cluster.claims.changes_since(&world.seen().claims);
    let former =
        claims.iter().filter_map(|(was, _)| world.cluster.volumes.get(&(*was)?.volume_name?));
    let volumes = world.cluster.volumes.changes_since(&world.seen().volumes);
    let is_unsettled = |volume: &&Rc<PersistentVolume>| volume.phase != VolumePhase::Bound;
    let changed = volumes.iter().filter_map(|(_, is)| *is);
    let stale = changed.chain(former).chain(world.cluster.volumes.iter().filter(is_unsettled));
    let stale: Vec<_> = stale.map(|volume| volume.name).collect();
    let has_lost =
        volumes.iter().any(|(was, is)| was.is_some() && is.is_none_or(|it| it.claim_ref.is_none()));
    for name in stale {
        sync_volume(world, name);
    }
    let unbound: Vec<_> = world.cluster.volumes.iter().filter(is_unsettled).cloned().collect();
    let mut claims: Vec<_> = world
        .cluster
        .claims
        .iter()
        .filter(|it| has_lost || !it.is_bound() || is_news(world, it))
        .cloned()
        .collect();
    claims.sort_by_key(|claim| claim.created_at);
    for claim in claims {
        sync_claim(world, &claim, &unbound);
    }
}

fn is_news(world: &World, claim: &Rc<PersistentVolumeClaim>) -> bool {
    match claim.is_bound() {
        // A bound claim needs a look when it is first seen, which is when it is made.
        true => claim.created_at == world.now,
        false => {
            let seen = world.seen().claims.get_in(&claim.namespace, &claim.name);
            seen.is_none_or(|seen| !Rc::ptr_eq(seen, claim))
        }
    }
}

fn sync_volume(world: &mut World, name: Name) {
    let Some(old) = world.cluster.volumes.get(&name).cloned() else { return };
    let mut volume = PersistentVolume::clone(&old);
    let claim = old.claim_ref.and_then(|it| world.cluster.claims.get_in(&it.namespace, &it.name));
    let claim = claim.filter(|claim| old.is_reserved_for(claim));
    let is_taken = old.claim_ref.is_some_and(|claim| claim.uid.is_some());
    volume.phase = match claim.map(|claim| claim.volume_name) {
        _ if !is_taken => VolumePhase::Available,
        Some(None) => return,
        Some(Some(bound)) if bound == name => VolumePhase::Bound,
        // Its claim took another volume first.
        Some(_) if !(old.provisioned && old.deleted_on_release) => {
            volume.claim_ref = None;
            VolumePhase::Available
        }
        // No plugin can delete it.
        _ if old.deleted_on_release && !old.provisioned && old.driver.is_empty() => {
            VolumePhase::Failed
        }
        _ => VolumePhase::Released,
    };
    if volume != *old {
        if matches!(volume.phase, VolumePhase::Released | VolumePhase::Failed) {
            let claim = old.claim_ref.map(|claim| Key::Object(claim.reference()));
            let cause = claim.and_then(|claim| world.latest(&[What::Gone], claim));
            world.record(What::VolumeReleased, About::volume(&name), cause);
        }
        world.cluster.volumes.put(volume);
    }
}

/// What a sync of a claim comes to.
enum Plan {
    Bind(Rc<PersistentVolume>),
    TakeDefaultClass,
    Provision(Name),
    /// With the reason and the message of its Event.
    Lose(&'static str, &'static str),
    /// With an Event: whether it is a warning, its reason and its message.
    Wait(bool, &'static str, String),
    Nothing,
}

fn sync_claim(
    world: &mut World,
    claim: &Rc<PersistentVolumeClaim>,
    unbound: &[Rc<PersistentVolume>],
) {
    let plan = match claim.volume_name {
        Some(volume) => plan_for_named_volume(&world.cluster, claim, volume),
        None => plan_for_unbound(&world.cluster, claim, unbound),
    };
    let (reference, about) = (claim.reference(), About::object(claim.reference()));
    let is_prompt = match &plan {
        Plan::Bind(volume) => claim.is_bound() || volume.claim_ref == Some(claim.claim_ref()),
        Plan::Lose(..) => true,
        _ => false,
    };
    if !is_prompt && !is_news(world, claim) {
        let next = (world.now + Time(1)).next_tick(RESYNC, Time::ZERO);
        if matches!(plan, Plan::Wait(..) | Plan::Nothing)
            || !world.wait(Wait::Resync, &about, Some(next))
        {
            return;
        }
    }
    match plan {
        Plan::Bind(volume) => bind(world, claim, &volume),
        Plan::TakeDefaultClass => {
            let cluster = world.cluster.clone();
            world.update_claim(claim, |claim| admission::admit_claim(&cluster, claim));
        }
        Plan::Provision(provisioner) => {
            let now = Some(world.now);
            world.update_claim(claim, |claim| claim.provisioning_since = now);
            let message = format!(
                "Waiting for a volume to be created either by the external provisioner \
                 '{provisioner}' or manually by the system administrator. If volume creation is \
                 delayed, please verify that the provisioner is running and correctly registered."
            );
            world.event(reference, "ExternalProvisioning", message);
        }
        Plan::Lose(reason, message) => {
            world.update_claim(claim, |claim| claim.lost = true);
            world.record(What::ClaimLost, about, None);
            world.warn(reference, reason, message.into());
        }
        Plan::Wait(true, reason, message) => world.warn(reference, reason, message),
        Plan::Wait(false, reason, message) => world.event(reference, reason, message),
        Plan::Nothing => {}
    }
}

/// `syncUnboundClaim`. A claim that waits for its first consumer takes only a volume that is
/// reserved for it, which is how the scheduler makes its choice known.
fn plan_for_unbound(
    cluster: &Cluster,
    claim: &PersistentVolumeClaim,
    unbound: &[Rc<PersistentVolume>],
) -> Plan {
    let class = cluster.class_of(claim);
    let delays = class.is_some_and(|class| class.waits_for_first_consumer);
    // An earlier claim of this pass may have taken one since they were listed.
    let likely =
        unbound.iter().filter(|it| it.is_reserved_for(claim) || !delays && it.is_free_for(claim));
    let volumes = || likely.clone().filter_map(|volume| cluster.volumes.get(&volume.name));
    let reserved = volumes().find(|it| {
        it.is_reserved_for(claim) && it.is_big_enough_for(claim) && it.has_access_modes_of(claim)
    });
    let free = || {
        let free = volumes().filter(|volume| !delays && volume.is_free_for(claim));
        free.min_by_key(|volume| (volume.offers.access_modes.len(), volume.offers.bytes))
    };
    if let Some(volume) = reserved.or_else(free) {
        return Plan::Bind(volume.clone());
    }
    let failed = |message| Plan::Wait(true, "ProvisioningFailed", message);
    match class {
        _ if claim.takes_default_class && cluster.default_class().is_some() => {
            Plan::TakeDefaultClass
        }
        _ if delays && claim.selected_node.is_none() => {
            let message = "waiting for first consumer to be created before binding";
            Plan::Wait(false, "WaitForFirstConsumer", message.into())
        }
        _ if claim.provisioning_since.is_some() => Plan::Nothing,
        Some(class) if *class.provisioner == *NO_PROVISIONER => {
            failed(format!("no volume plugin matched name: {NO_PROVISIONER}"))
        }
        Some(class) => Plan::Provision(class.provisioner),
        None if claim.wants.class.is_empty() => {
            let message =
                "no persistent volumes available for this claim and no storage class is set";
            Plan::Wait(false, "FailedBinding", message.into())
        }
        None => failed(format!("storageclass.storage.k8s.io \"{}\" not found", claim.wants.class)),
    }
}

/// `syncBoundClaim`, and the part of `syncUnboundClaim` for a claim that asks for one volume.
fn plan_for_named_volume(cluster: &Cluster, claim: &PersistentVolumeClaim, name: Name) -> Plan {
    let volume = cluster.volumes.get(&name);
    match volume.filter(|volume| volume.claim_ref.is_none() || volume.is_reserved_for(claim)) {
        Some(volume) if claim.is_bound() && !claim.lost && volume.phase == VolumePhase::Bound => {
            Plan::Nothing
        }
        Some(volume) => match volume.mismatch(claim) {
            Some(why) if !claim.is_bound() && volume.claim_ref.is_none() => {
                let which = if volume.terminating { format!(" \"{name}\"") } else { String::new() };
                let message = format!("Cannot bind to requested volume \"{name}\": {why}{which}");
                Plan::Wait(true, "VolumeMismatch", message)
            }
            _ => Plan::Bind(volume.clone()),
        },
        None if claim.is_bound() && !claim.lost => match volume {
            Some(_) => Plan::Lose(
                "ClaimMisbound",
                "Two claims are bound to the same volume, this one is bound incorrectly",
            ),
            None => Plan::Lose(
                "ClaimLost",
                "Bound claim has lost its PersistentVolume. Data on the volume is lost!",
            ),
        },
        None if volume.is_some() && !claim.lost => {
            let message = format!("volume \"{name}\" already bound to a different claim.");
            Plan::Wait(true, "FailedBinding", message)
        }
        None => Plan::Nothing,
    }
}

fn bind(world: &mut World, claim: &PersistentVolumeClaim, volume: &PersistentVolume) {
    let (claim_ref, phase) = (Some(claim.claim_ref()), VolumePhase::Bound);
    world.cluster.volumes.put(PersistentVolume { claim_ref, phase, ..volume.clone() });
    world.update_claim(claim, |claim| {
        (claim.volume_name, claim.bind_pending, claim.lost) = (Some(volume.name), false, false);
        claim.provisioning_since = None;
    });
    let cause = world.latest(&[What::Provisioned], Key::Volume(&volume.name));
    let about = About { object: Some(claim.reference()), ..About::volume(&volume.name) };
    world.record(What::ClaimBound, about, cause);
}

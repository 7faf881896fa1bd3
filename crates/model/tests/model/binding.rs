//! These test why a claim can't bind to the volume that it names, as data and as the binder's
//! Event.

use model::cluster::{BindingObstacle, binding_obstacle};
use model::sim::Trace;
use testing::manifests::{claim, play};

const SUITABLE: &str = "accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}";

/// Plays a claim that names a volume with this spec.
fn play_with_volume(spec: &str) -> Trace {
    let volume = format!(
        "{{apiVersion: v1, kind: PersistentVolume, metadata: {{name: disk}}, spec: {{{spec}}}}}"
    );
    play("{name: n1}", &[], &[volume, claim("data", "storageClassName: '', volumeName: disk")])
}

fn obstacle(trace: &Trace) -> Option<BindingObstacle> {
    let cluster = &trace.state(trace.end()).cluster;
    let obstacle = binding_obstacle(&cluster.claims[0], &cluster.volumes[0]);
    assert_eq!(cluster.claims[0].is_bound(), obstacle.is_none());
    obstacle
}

#[test]
fn a_suitable_volume_has_no_obstacle() {
    assert_eq!(obstacle(&play_with_volume(SUITABLE)), None);
}

#[test]
fn each_mismatch_is_named_and_posted() {
    let cases = [
        (
            "accessModes: [ReadWriteOnce], capacity: {storage: 1Mi}",
            BindingObstacle::TooSmall,
            "requested PV is too small",
        ),
        (
            "accessModes: [ReadOnlyMany], capacity: {storage: 1Gi}",
            BindingObstacle::AccessMode,
            "incompatible accessMode",
        ),
        (
            &format!("{SUITABLE}, storageClassName: fast"),
            BindingObstacle::StorageClass,
            "storageClassName does not match",
        ),
        (
            &format!("{SUITABLE}, volumeAttributesClassName: gold"),
            BindingObstacle::AttributesClass,
            "volumeAttributesClassName does not match",
        ),
        (
            &format!("{SUITABLE}, volumeMode: Block"),
            BindingObstacle::VolumeMode,
            "incompatible volumeMode",
        ),
    ];
    for (spec, expected, words) in cases {
        let trace = play_with_volume(spec);
        assert_eq!(obstacle(&trace), Some(expected));
        let message = format!("Cannot bind to requested volume \"disk\": {words}");
        assert_eq!(trace.events.last().unwrap().message, message);
    }
}

#[test]
fn a_volume_of_another_claim_names_that_claim() {
    let trace =
        play_with_volume(&format!("{SUITABLE}, claimRef: {{namespace: default, name: other}}"));
    let Some(BindingObstacle::BoundToAnotherClaim(other)) = obstacle(&trace) else {
        panic!("the volume is not seen to be taken");
    };
    assert_eq!(other.name.as_str(), "other");
    let message = "volume \"disk\" already bound to a different claim.";
    assert_eq!(trace.events.last().unwrap().message, message);
}

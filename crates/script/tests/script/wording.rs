//! The narrator's words for cases that are easy to put wrongly.

use testing::assert_has;
use testing::manifests::{CLAIM, file, tell, with_claims, workload};

use crate::narrator::{check, plain_beats};
use crate::truth::Reached;

const SINGULAR_VERBS: [&str; 8] =
    ["is", "has", "waits", "stays", "starts", "goes", "gets", "tolerates"];
const PLURAL_VERBS: [&str; 8] = ["are", "have", "wait", "stay", "start", "go", "get", "tolerate"];

/// Checks that a noun agrees with its number, and that a verb agrees with the subject just before
/// it, where a sentence starts with that subject.
pub fn check_grammar(beat: &str, context: &str) {
    for sentence in beat.split(". ").filter(|sentence| !sentence.contains('“')) {
        let words: Vec<_> = sentence.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        for pair in words.windows(2) {
            let noun = pair[1].trim_end_matches('.');
            let is_plural = ["Pods", "Nodes", "replicas", "things", "disks"].contains(&noun);
            assert!(!(pair[0] == "1" && is_plural), "{beat}\n{context}");
        }
        let is_name = |word: &str| word.contains('-') || word.ends_with(char::is_numeric);
        let is_wrong = match words[..] {
            [first, "and", _, verb, ..] if is_name(first) => SINGULAR_VERBS.contains(&verb),
            [_, second, "and", _, verb, ..] if is_name(second) && is_name(words[0]) => {
                SINGULAR_VERBS.contains(&verb)
            }
            [name, verb, ..] if is_name(name) => PLURAL_VERBS.contains(&verb),
            ["It", verb, ..] => PLURAL_VERBS.contains(&verb),
            _ => false,
        };
        assert!(!is_wrong, "{beat}\n{context}");
    }
}

/// Returns each beat on a line, after its time.
fn narration(nodes: &str, steps: &[&str], objects: &[String]) -> String {
    let text = file(nodes, steps, objects);
    let script = tell(&text);
    check(&script, &Reached::default(), &text);
    let mut lines = String::new();
    for (beat, words) in script.beats.iter().zip(plain_beats(&script)) {
        lines += &format!("{} {words}\n", beat.shot.moment.time);
    }
    lines
}

fn claim(name: &str, spec: &str) -> String {
    format!(
        "{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: {name}}}, \
         spec: {{{CLAIM}, {spec}}}}}"
    )
}

const TWO_ZONES: &str = "{name: n1, zone: a}, {name: n2, zone: b}";
const DRAIN: &str = "kubectl drain n1";

#[test]
fn disks_are_as_many_as_the_pods_have() {
    let one_each = workload("StatefulSet", "db", &with_claims("replicas: 2"), "");
    let parallel = one_each.replace("replicas: 2", "replicas: 2, podManagementPolicy: Parallel");
    let steps = ["add-node n2 --zone=b", DRAIN];
    let words = narration("{name: n1, zone: a}", &steps, &[parallel]);
    assert_has(&words, &["each with its own disk", "are Pending: their disks are in a"]);

    let mount = "volumes: [{name: v, persistentVolumeClaim: {claimName: files}}]";
    let objects = [claim("files", ""), workload("StatefulSet", "web", "replicas: 2", mount)];
    assert!(!narration(TWO_ZONES, &[DRAIN], &objects).contains("own disk"));
    let objects = [claim("files", ""), workload("Deployment", "web", "replicas: 2", mount)];
    assert_has(&narration(TWO_ZONES, &[DRAIN], &objects), &["are Pending: the disk files is in a"]);

    let objects = [claim("files", ""), workload("StatefulSet", "db", &with_claims(""), mount)];
    let words = narration(TWO_ZONES, &[DRAIN], &objects);
    assert_has(&words, &["with 2 disks", "is Pending: its disks are in a"]);
}

#[test]
fn a_clock_agrees_with_the_pods_that_share_it() {
    let steps = ["kubectl delete pod --all --wait=false", "{at: 1}"];
    let words =
        narration("{name: n1}", &steps, &[workload("Deployment", "web", "replicas: 2", "")]);
    assert_has(&words, &["web-a and web-b are Terminating. They stop in 1 s."]);
}

#[test]
fn a_beat_is_shown_at_the_time_that_it_speaks_of() {
    let set = workload("StatefulSet", "db", &with_claims(""), "");
    let words = narration(TWO_ZONES, &[DRAIN], &[set]);
    assert_has(&words, &["0:02 After 2 s, db-0 has stopped", "\n0:12 StatefulSet db has no ready"]);
}

#[test]
fn a_claim_that_a_new_volume_fits_is_not_said_to_have_none() {
    let volume = "{apply: [{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: \
                  {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], \
                  hostPath: {path: /a}}}]}";
    let words =
        narration("{name: n1}", &[volume, "{at: 1}"], &[claim("data", "storageClassName: ''")]);
    assert_has(
        &words,
        &["the claim data has no volume yet. The volume binder looks again in 14 s"],
    );
}

#[test]
fn a_workload_that_is_deleted_in_the_foreground_is_told_of_though_it_has_no_pods() {
    let steps = ["kubectl delete deploy web --cascade=foreground"];
    let words =
        narration("{name: n1}", &steps, &[workload("Deployment", "web", "replicas: 0", "")]);
    assert_has(&words, &["Deployment web is deleted."]);
}

#[test]
fn a_replica_set_that_outlives_its_deployment_is_named_in_its_place() {
    let steps = ["kubectl delete deploy web --cascade=orphan", DRAIN];
    let words = narration("{name: n1}", &steps, &[workload("Deployment", "web", "", "")]);
    let (_, afterwards) = words.split_once("left as they are").unwrap();
    assert!(
        !afterwards.contains("Deployment") && afterwards.contains("ReplicaSet web-"),
        "{words}"
    );
}

#[test]
fn a_pod_that_waits_for_storage_for_good_is_given_the_reason() {
    let mount = "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]";
    let picky = claim("data", "selector: {matchLabels: {a: b}}");
    let words = narration("{name: n1}", &[], &[picky, workload("Deployment", "web", "", mount)]);
    assert_has(&words, &["waits for storage", "data has a selector", "No clock will end this."]);
}

#[test]
fn a_deleted_node_is_not_expected_to_confirm_an_unmount() {
    let steps =
        ["kubectl delete node n1", "{at: 1, run: kubectl delete pod db-0 --force}", "{at: 2}"];
    let objects = [workload("StatefulSet", "db", &with_claims(""), "")];
    let words = narration("{name: n1}, {name: n2}", &steps, &objects);
    assert_has(&words, &["whose unmount n1 has not confirmed. The force-detach clock ends in"]);
}

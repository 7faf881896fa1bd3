//! The picture of a run that no story has staged.

use std::rc::Rc;

use import::{Source, scenario};
use model::sim::{DRIVER, Trace};
use scene::{Card, Form, Layout, Shot, Tone};
use testing::drawn;

fn play(text: String) -> Trace {
    scenario::read(vec![Source { name: "test.yaml".into(), text }]).unwrap().play().unwrap()
}

#[test]
fn every_state_of_every_recorded_scenario_is_drawn_truly() {
    let folder = format!("{}/scenarios", testing::recorded::FOLDER);
    let paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    assert!(paths.len() >= 45);
    for path in paths {
        let trace = play(std::fs::read_to_string(&path).unwrap());
        drawn::check_run(trace, usize::MAX, &path.display().to_string());
    }
}

#[test]
fn a_large_cluster_with_long_names_is_drawn_or_counted() {
    let long = "a-name-as-long-as-a-cloud-provider-makes-them";
    let node = |number| format!("- {{name: {long}-{number}, zone: {long}-{}}}\n", number % 4);
    let nodes: String = (1..=50).map(node).collect();
    let text = format!(
        "apiVersion: stuckpod/v1
kind: Scenario
nodes:
{nodes}steps:
- run: kubectl drain {long}-7
- run: power-off {long}-8
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{name: {long}}}
spec:
  replicas: 150
  podManagementPolicy: Parallel
  selector: {{matchLabels: {{app: db}}}}
  template:
    metadata: {{labels: {{app: db}}}}
    spec: {{containers: [{{name: db, image: db}}]}}
  volumeClaimTemplates:
  - metadata: {{name: data}}
    spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: 1Gi}}}}}}
"
    );
    drawn::check_run(play(text), 12, "50 Nodes");
}

#[test]
fn a_disk_that_needs_no_attach_is_not_left_waiting_in_its_slot() {
    let text = format!(
        "apiVersion: stuckpod/v1
kind: Scenario
nodes:
- {{name: node-1}}
steps:
- run: kubectl cordon node-1
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {{name: {DRIVER}}}
spec: {{attachRequired: false}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {{name: data}}
spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: 1Gi}}}}}}
---
apiVersion: v1
kind: Pod
metadata: {{name: db}}
spec:
  containers: [{{name: db, image: db}}]
  volumes: [{{name: data, persistentVolumeClaim: {{claimName: data}}}}]
"
    );
    let trace = Rc::new(play(text));
    let cluster = &trace.state(trace.end()).cluster;
    assert!(cluster.pods[0].ready && cluster.attachments.is_empty());

    let layout = Layout { card: Card::Slots, ..Layout::of(&trace) };
    let scene = Shot { moment: trace.end(), ..Shot::new(&trace, layout) }.scene(874.0);
    let disks = scene.shapes.iter().filter(|shape| shape.form == Form::Cylinder);
    assert_eq!(disks.map(|disk| disk.tone).collect::<Vec<_>>(), [Tone::Disk]);
}

//! What the model can't make sense of is refused at the line of its field, which the error names.

use testing::assert_has;
use testing::manifests::try_play;

const FILE: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  selector: {matchLabels: {app: web}}
  template:
    metadata:
      labels: {app: web}
      annotations: {stuckpod/ready-after: 5s}
    spec:
      containers: [{name: app, image: app}]
      tolerations:
      - key: a
        effect: NoSchedule
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  selector: {}
  minAvailable: 1
";

#[test]
fn a_slip_is_placed_at_its_field() {
    try_play(FILE).unwrap();
    for (right, wrong, line, field) in [
        ("replicas: 2", "replicas: -2", 5, "spec.replicas"),
        ("type: RollingUpdate", "type: Rolling", 7, "spec.strategy.type"),
        ("type: RollingUpdate", "type: Recreate", 8, "spec.strategy.rollingUpdate"),
        ("maxSurge: 1", "maxSurge: one", 9, "rollingUpdate.maxSurge"),
        ("maxSurge: 1", "maxSurge: 0", 10, "rollingUpdate.maxUnavailable"),
        ("labels: {app: web}", "labels: {app: wbe}", 14, "spec.template.metadata.labels"),
        ("after: 5s", "after: soon", 15, "stuckpod/ready-after"),
        ("effect: NoSchedule", "effect: Never", 20, "spec.tolerations[0].effect"),
        ("minAvailable: 1", "minAvailable: '1'", 27, "spec.minAvailable"),
        ("minAvailable: 1", "minAvailable: 1\n  maxUnavailable: 1", 28, "spec.maxUnavailable"),
    ] {
        let error = try_play(&FILE.replace(right, wrong)).unwrap_err();
        assert_eq!(error.at_line(), Some(line), "{error}");
        assert_has(&error.cause, &[field]);
    }
}

#[test]
fn text_that_does_not_parse_has_its_line_too() {
    let error = try_play(&FILE.replace("{name: app,", "{name: app,,")).unwrap_err();
    assert_eq!(error.at_line(), Some(17), "{error}");
}

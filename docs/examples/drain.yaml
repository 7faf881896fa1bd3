apiVersion: stuckpod/v1
kind: Scenario
title: Draining the Nodes under a database
steps:
- run: kubectl drain node-1 --ignore-daemonsets
  say: "Each replica has a disk in its own zone."
  expect: {pg-0: Pending}
- title: The budget says no
  run: kubectl drain node-2 --ignore-daemonsets
  then: "[pg-1] stays up for as long as [pg-0] is down."
- run: kubectl uncordon node-1
  expect: {pg-0: Running, pg-1: Pending}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: pg}
spec:
  replicas: 3
  selector: {matchLabels: {app: pg}}
  template:
    metadata: {labels: {app: pg}}
    spec:
      containers: [{name: pg, image: "postgres:17"}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 10Gi}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: pg}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: pg}}

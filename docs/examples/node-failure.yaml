apiVersion: stuckpod/v1
kind: Scenario
title: A Node fails under a Pod with a disk
nodes:
- {name: node-1}
- {name: node-2}
steps:
# Try cut-off in place of power-off.
- run: power-off node-1
  then: "A StatefulSet makes no second [kv-0] while the first may still run."
  expect: {kv-0: Terminating}
- title: Declare the Node out of service
  say: "Do this only for a machine that you know is off, or two writers may share one disk."
  run: kubectl taint node node-1 node.kubernetes.io/out-of-service=nodeshutdown:NoExecute
  expect: {kv-0: Running}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: kv}
spec:
  selector: {matchLabels: {app: kv}}
  template:
    metadata: {labels: {app: kv}}
    spec:
      containers: [{name: kv, image: "valkey:8"}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 1Gi}}

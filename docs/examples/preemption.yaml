apiVersion: stuckpod/v1
kind: Scenario
title: A Pod of high priority takes another's place
nodes:
- {name: node-1, cpu: 4}
- {name: node-2, cpu: 4}
steps:
- say: "The batch work fills both Nodes, and has no priority."
  run: kubectl scale deployment api --replicas=1
  expect: {api: Running}
- run: add-node node-3 --cpu=4
  expect: {batch: Running}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: serving}
value: 1000
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: batch}
spec:
  replicas: 2
  selector: {matchLabels: {app: batch}}
  template:
    metadata: {labels: {app: batch}}
    spec:
      containers:
      - {name: batch, image: "batch:1", resources: {requests: {cpu: 3}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  replicas: 0
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      priorityClassName: serving
      containers:
      - {name: api, image: "api:1", resources: {requests: {cpu: 2}}}

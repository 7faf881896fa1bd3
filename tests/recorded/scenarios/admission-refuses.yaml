apiVersion: stuckpod/v1
kind: Scenario
title: What the API server refuses to create
nodes:
- {name: node-1}
steps:
- at: 0
  apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: urgent}
    spec:
      containers: [{name: app, image: "app:1"}]
      priorityClassName: high
- at: 1
  apply:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: pg}
    spec:
      selector: {matchLabels: {app: pg}}
      template:
        metadata: {labels: {app: pg}}
        spec:
          containers: [{name: pg, image: "pg:1"}]
          priorityClassName: high
- at: 2
  apply:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: web, image: "web:1"}]
          priorityClassName: high
- at: 3
  apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: critical}
    spec:
      containers: [{name: app, image: "app:1"}]
      priorityClassName: system-node-critical
- at: 4
  apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: forged}
    spec:
      containers: [{name: app, image: "app:1"}]
      priority: 7
- at: 5
  apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: meek}
    spec:
      containers: [{name: app, image: "app:1"}]
      preemptionPolicy: Never
- at: 6
  apply:
  - apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: {name: usual}
    value: 5
    globalDefault: true
- at: 7
  apply:
  - apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: {name: rival}
    value: 6
    globalDefault: true
- {at: 8, run: kubectl delete namespace shop --wait=false}
- at: 9
  apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: late, namespace: shop}
    spec:
      containers: [{name: app, image: "app:1"}]
- at: 38
  apply:
  - apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: {name: high}
    value: 100
- at: 90
  run: >-
    kubectl patch pod held -n shop -p '{"metadata":{"finalizers":null}}'
---
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cart, namespace: shop}
spec:
  selector: {matchLabels: {app: cart}}
  template:
    metadata: {labels: {app: cart}}
    spec:
      containers: [{name: cart, image: "cart:1"}]
---
apiVersion: v1
kind: Pod
metadata: {name: held, namespace: shop, finalizers: [example.com/hold]}
spec:
  containers: [{name: app, image: "app:1"}]

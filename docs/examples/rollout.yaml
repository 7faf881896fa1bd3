apiVersion: stuckpod/v1
kind: Scenario
title: A rollout with no room for its extra Pod
nodes:
- {name: node-1, cpu: 2}
- {name: node-2, cpu: 2}
steps:
- say: "With two replicas, the default strategy stops no old Pod until a new one is ready."
  run: kubectl set image deployment/web web=web:2
- title: Let one Pod go first
  run: >-
    kubectl patch deployment web
    -p '{"spec":{"strategy":{"rollingUpdate":{"maxUnavailable":1}}}}'
  expect: {web: Running}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: web
        image: "web:1"
        resources: {requests: {cpu: 1500m}}
        readinessProbe:
          httpGet: {path: /, port: 8080}
          initialDelaySeconds: 15

apiVersion: stuckpod/v1
kind: Scenario
title: A disk holds its Pod in one zone
nodes:
- {name: node-1, zone: zone-a}
- {name: node-2, zone: zone-b}
steps:
- run: kubectl drain node-1 --ignore-daemonsets
  expect: {files: Pending}
- title: Add a Node in the other zone
  run: add-node node-3 --zone=zone-b
  expect: {files: Pending}
- title: Add a Node in the disk's zone
  run: add-node node-4 --zone=zone-a
  expect: {files: Running}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: uploads}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 50Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: files}
spec:
  selector: {matchLabels: {app: files}}
  template:
    metadata: {labels: {app: files}}
    spec:
      containers: [{name: files, image: "nginx:1.29"}]
      volumes:
      - name: uploads
        persistentVolumeClaim: {claimName: uploads}

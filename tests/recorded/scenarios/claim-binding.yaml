apiVersion: stuckpod/v1
kind: Scenario
title: Which volume a claim takes, and why it takes none
nodes:
- {name: node-1}
steps:
- at: 0
  apply:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: fits}
    spec:
      storageClassName: ""
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 2Gi}}
- at: 1
  apply:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: second}
    spec:
      storageClassName: ""
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 2Gi}}
- at: 2
  apply:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: third}
    spec:
      storageClassName: ""
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 2Gi}}
- at: 3
  apply:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: picky}
    spec:
      storageClassName: ""
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 1Gi}}
      selector: {matchLabels: {disk: ssd}}
- at: 4
  apply:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: too-big}
    spec:
      storageClassName: ""
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 9Gi}}
      volumeName: small
- at: 5
  apply:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: other-mode}
    spec:
      storageClassName: ""
      accessModes: [ReadWriteMany]
      resources: {requests: {storage: 1Gi}}
      volumeName: small
- at: 6
  apply:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: other-class}
    spec:
      storageClassName: fast
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 1Gi}}
      volumeName: small
- at: 7
  apply:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: block}
    spec:
      storageClassName: ""
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 1Gi}}
      volumeName: small
      volumeMode: Block
- at: 8
  apply:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: taken}
    spec:
      storageClassName: ""
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 1Gi}}
      volumeName: medium
- at: 9
  apply:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: heir}
    spec:
      storageClassName: fast
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 1Gi}}
- at: 10
  apply:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: early}
    spec:
      storageClassName: ""
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 1Gi}}
      volumeName: late
- at: 11
  apply:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: greedy}
    spec:
      storageClassName: ""
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 9Gi}}
- at: 12
  apply:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: owner}
    spec:
      storageClassName: other
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 7Gi}}
- at: 13
  apply:
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: late}
    spec:
      capacity: {storage: 1Gi}
      accessModes: [ReadWriteOnce]
      hostPath: {path: /mnt/late}
      storageClassName: ""
- {at: 70, run: kubectl delete pvc second}
- {at: 72, run: kubectl delete pv medium --wait=false}
- {at: 74, run: kubectl delete pvc owner}
- at: 110
  run: >-
    kubectl patch pv large -p '{"spec":{"claimRef":null}}'
- at: 112
  run: >-
    kubectl patch pv medium -p '{"metadata":{"finalizers":null}}'
- {at: 114, run: kubectl delete pvc too-big other-mode other-class block taken}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: small}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  hostPath: {path: /mnt/small}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: medium}
spec:
  capacity: {storage: 3Gi}
  accessModes: [ReadWriteOnce]
  hostPath: {path: /mnt/medium}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: large}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  hostPath: {path: /mnt/large}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: shared}
spec:
  capacity: {storage: 2Gi}
  accessModes: [ReadWriteOnce, ReadWriteMany]
  hostPath: {path: /mnt/shared}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: labelled, labels: {disk: ssd}}
spec:
  capacity: {storage: 6Gi}
  accessModes: [ReadWriteOnce]
  hostPath: {path: /mnt/labelled}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: promised}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  hostPath: {path: /mnt/promised}
  claimRef: {namespace: default, name: heir}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: doomed}
spec:
  capacity: {storage: 7Gi}
  accessModes: [ReadWriteOnce]
  hostPath: {path: /mnt/doomed}
  storageClassName: other
  persistentVolumeReclaimPolicy: Delete

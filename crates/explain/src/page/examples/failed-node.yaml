# A made-up cluster, cut down to the fields that matter.
kind: List
items:
- kind: CSIDriver
  metadata: {name: disk.csi.example.com}
  spec: {attachRequired: true}
- kind: StorageClass
  metadata: {name: disk}
  provisioner: disk.csi.example.com
- kind: Node
  metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1, topology.kubernetes.io/zone: zone-a}}
  spec: {taints: [{key: node.kubernetes.io/unreachable, effect: NoExecute, timeAdded: '2026-03-01T14:01:00Z'}]}
  status:
    allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
    conditions: [{type: Ready, status: Unknown, lastTransitionTime: '2026-03-01T14:01:00Z'}]
    volumesInUse: [kubernetes.io/csi/disk.csi.example.com^vol-shop]
- kind: CSINode
  metadata: {name: node-1}
  spec: {drivers: [{name: disk.csi.example.com, nodeID: node-1, allocatable: {count: 8}}]}
- kind: Node
  metadata: {name: node-2, labels: {kubernetes.io/hostname: node-2, topology.kubernetes.io/zone: zone-a}}
  spec: {}
  status:
    allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
    conditions: [{type: Ready, status: 'True'}]
- kind: CSINode
  metadata: {name: node-2}
  spec: {drivers: [{name: disk.csi.example.com, nodeID: node-2, allocatable: {count: 8}}]}
- kind: PersistentVolume
  metadata: {name: pv-shop}
  spec: {accessModes: [ReadWriteOnce], csi: {driver: disk.csi.example.com, volumeHandle: vol-shop}}
- kind: PersistentVolumeClaim
  metadata: {name: data-shop, namespace: demo, annotations: {pv.kubernetes.io/bind-completed: 'yes'}}
  spec: {volumeName: pv-shop}
- kind: VolumeAttachment
  metadata: {name: csi-shop, creationTimestamp: '2026-03-01T09:00:00Z'}
  spec: {attacher: disk.csi.example.com, nodeName: node-1, source: {persistentVolumeName: pv-shop}}
  status: {attached: true}
- kind: Pod
  metadata:
    name: shop-7c9d5b6f4-m5t7w
    namespace: demo
    creationTimestamp: '2026-03-01T09:00:00Z'
    ownerReferences: [{kind: ReplicaSet, name: shop-7c9d5b6f4, controller: true}]
    deletionTimestamp: '2026-03-01T14:06:30Z'
    deletionGracePeriodSeconds: 30
  spec:
    nodeName: node-1
    containers: [{name: app, resources: {requests: {cpu: 500m, memory: 2Gi}, limits: {cpu: '3', memory: 4Gi}}}]
    volumes: [{name: data, persistentVolumeClaim: {claimName: data-shop}}]
  status: {phase: Running, containerStatuses: [{name: app, state: {running: {}}}]}
- kind: Pod
  metadata:
    name: shop-7c9d5b6f4-k2x8q
    namespace: demo
    creationTimestamp: '2026-03-01T14:06:00Z'
    ownerReferences: [{kind: ReplicaSet, name: shop-7c9d5b6f4, controller: true}]
  spec:
    nodeName: node-2
    containers: [{name: app, resources: {requests: {cpu: 500m, memory: 2Gi}, limits: {cpu: '3', memory: 4Gi}}}]
    volumes: [{name: data, persistentVolumeClaim: {claimName: data-shop}}]
  status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: ContainerCreating}}}]}
- kind: Event
  involvedObject: {kind: Pod, namespace: demo, name: shop-7c9d5b6f4-k2x8q}
  type: Warning
  reason: FailedAttachVolume
  message: Multi-Attach error for volume "pv-shop" Volume is already used by pod(s) shop-7c9d5b6f4-m5t7w
  lastTimestamp: '2026-03-01T14:06:00Z'

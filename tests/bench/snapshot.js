// A made-up cluster with 30 Pods a Node, printed as `kubectl get -o json` prints one.

import { closeSync, openSync, writeSync } from "node:fs";

export const NOW = "2026-03-01T14:10:00Z";
const [BORN, LOST] = ["2026-02-20T08:00:00Z", "2026-03-01T14:01:00Z"];
const DRIVER = "ebs.csi.aws.com";
const PODS_PER_NODE = 30;
const ZONE = "topology.kubernetes.io/zone";

const range = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const hex = (number, length) => (Math.imul(number + 1, 2654435761) >>> 0).toString(16).padStart(8, "0").repeat(8).slice(0, length);
export const nodeName = (n) => `ip-10-${n >> 8}-${n & 255}-17.eu-west-1.compute.internal`;
const zone = (n) => `eu-west-1${"abc"[n % 3]}`;
const isLost = (n) => n % 250 === 7;
const condition = (type, status, more) => ({ lastTransitionTime: BORN, status, type, ...more });

let objects = 0;
function object(apiVersion, kind, metadata, rest) {
  const uid = `${hex(++objects, 8)}-0000-4000-8000-${hex(objects, 12)}`;
  return { apiVersion, kind, metadata: { creationTimestamp: BORN, resourceVersion: `${objects}`, uid, ...metadata }, ...rest };
}

function* node(n) {
  const name = nodeName(n);
  const size = { cpu: n % 10 ? "15890m" : "31850m", "ephemeral-storage": "95491281146", memory: "63395240Ki", pods: "110" };
  const labels = { "kubernetes.io/arch": "amd64", "kubernetes.io/hostname": name, "kubernetes.io/os": "linux", "node.kubernetes.io/instance-type": "m6i.4xlarge", [ZONE]: zone(n) };
  const taints = ["NoSchedule", "NoExecute"].map((effect) => ({ effect, key: "node.kubernetes.io/unreachable", timeAdded: LOST }));
  const pressures = ["Memory", "Disk", "PID"].map((kind) => condition(`${kind}Pressure`, "False", { message: `kubelet has no ${kind} pressure` }));
  yield object("v1", "Node", { labels, name }, {
    spec: { providerID: `aws:///${zone(n)}/i-${hex(n, 17)}`, ...(isLost(n) && { taints }) },
    status: {
      allocatable: size,
      capacity: size,
      conditions: [...pressures, condition("Ready", isLost(n) ? "Unknown" : "True", { lastHeartbeatTime: LOST, lastTransitionTime: isLost(n) ? LOST : BORN })],
      images: range(30, (i) => ({ names: [`registry.example.com/app-${n + i}@sha256:${hex(n + i, 64)}`, `registry.example.com/app-${n + i}:1.4.2`], sizeBytes: 9e7 + i })),
      nodeInfo: { architecture: "amd64", containerRuntimeVersion: "containerd://2.1.4", kubeletVersion: "v1.33.4", operatingSystem: "linux" },
    },
  });
  yield object("storage.k8s.io/v1", "CSINode", { name }, { spec: { drivers: [{ allocatable: { count: 8 }, name: DRIVER, nodeID: `i-${hex(n, 17)}` }] } });
}

function* disk(claim, namespace, number, n, attached) {
  const name = `pvc-${hex(number, 32)}`;
  const storage = { accessModes: ["ReadWriteOnce"], storageClassName: "gp3", volumeMode: "Filesystem" };
  const nodeAffinity = { required: { nodeSelectorTerms: [{ matchExpressions: [{ key: ZONE, operator: "In", values: [zone(n)] }] }] } };
  const csi = { driver: DRIVER, fsType: "ext4", volumeHandle: `vol-${hex(number, 17)}` };
  yield object("v1", "PersistentVolume", { finalizers: ["kubernetes.io/pv-protection"], name }, {
    spec: { ...storage, capacity: { storage: "50Gi" }, claimRef: { kind: "PersistentVolumeClaim", name: claim, namespace }, csi, nodeAffinity },
    status: { phase: "Bound" },
  });
  yield object("v1", "PersistentVolumeClaim", { annotations: { "pv.kubernetes.io/bind-completed": "yes" }, name: claim, namespace }, {
    spec: { ...storage, resources: { requests: { storage: "50Gi" } }, volumeName: name },
    status: { capacity: { storage: "50Gi" }, phase: "Bound" },
  });
  if (!attached) return;
  yield object("storage.k8s.io/v1", "VolumeAttachment", { name: `csi-${hex(number, 64)}` }, {
    spec: { attacher: DRIVER, nodeName: nodeName(n), source: { persistentVolumeName: name } },
    status: { attached: true, attachmentMetadata: { devicePath: "/dev/xvdaa" } },
  });
}

/** What the ten Pods of one application have in common. One in five keeps them on separate Nodes. */
function application(number, nodes) {
  const index = Math.floor(number / 10);
  // Half are in one namespace, where work for each pair of a workload and a Pod would show.
  const [app, namespace, hash] = [`app-${index}`, index % 2 ? "shop" : `team-${index % 80}`, hex(index, 10)];
  const hasDisk = Math.floor(number / nodes) >= 22;
  const matchLabels = { "app.kubernetes.io/name": app };
  const labels = { ...matchLabels, "app.kubernetes.io/part-of": namespace };
  const apart = { labelSelector: { matchLabels }, topologyKey: "kubernetes.io/hostname" };
  const probe = { failureThreshold: 3, httpGet: { path: "/healthz", port: 8080, scheme: "HTTP" }, periodSeconds: 10 };
  const spec = (cpu = 200 + (index % 7) * 90) => ({
    ...(index % 5 === 0 && { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [apart] } } }),
    containers: [{
      env: range(5, (i) => ({ name: `SETTING_${i}`, value: hex(index + i, 20) })),
      image: `registry.example.com/${app}:1.4.2`,
      livenessProbe: probe,
      name: "app",
      ports: [{ containerPort: 8080, name: "http", protocol: "TCP" }],
      readinessProbe: probe,
      resources: { limits: { cpu: "1", memory: "2Gi" }, requests: { cpu: `${cpu}m`, memory: "1Gi" } },
      volumeMounts: [{ mountPath: "/var/run/secrets/kubernetes.io/serviceaccount", name: "kube-api-access", readOnly: true }],
    }],
    schedulerName: "default-scheduler",
  });
  return { app, namespace, hash, hasDisk, matchLabels, labels, spec };
}

const ownedBy = (kind, name) => ({ ownerReferences: [{ apiVersion: "apps/v1", controller: true, kind, name, uid: name }] });

/** A StatefulSet, or a Deployment with its ReplicaSet and two older ones; and a budget. */
function* workload(number, nodes) {
  const { app, namespace, hash, hasDisk, matchLabels, labels, spec } = application(number, nodes);
  const metadata = { name: app, namespace };
  const common = (more = {}, cpu = undefined) => ({ replicas: 10, selector: { matchLabels: { ...matchLabels, ...more } }, template: { metadata: { labels: { ...labels, ...more } }, spec: spec(cpu) } });
  yield object("policy/v1", "PodDisruptionBudget", metadata, { spec: { maxUnavailable: 3, selector: { matchLabels } } });
  if (hasDisk) {
    const claim = { metadata: { name: "data" }, spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "50Gi" } } } };
    yield object("apps/v1", "StatefulSet", metadata, { spec: { ...common(), volumeClaimTemplates: [claim] }, status: { currentRevision: hash, updateRevision: hash } });
    return;
  }
  yield object("apps/v1", "Deployment", metadata, { spec: common(), status: { conditions: [condition("Progressing", "True", { reason: "NewReplicaSetAvailable" })] } });
  for (const revision of [1, 2, 3]) {
    const [own, annotations] = [revision === 3 ? hash : `old${revision}`, { "deployment.kubernetes.io/revision": `${revision}` }];
    const set = common({ "pod-template-hash": own }, revision === 3 ? undefined : revision);
    yield object("apps/v1", "ReplicaSet", { annotations, name: `${app}-${own}`, namespace, ...ownedBy("Deployment", app) }, { spec: { ...set, replicas: revision === 3 ? 10 : 0 } });
  }
}

/**
 * One in 100 has no Node, each for a reason of its own, and one in 500 waits for its image.
 * With `allPending`, none has a Node or a condition, as when the scheduler is down.
 */
function* pod(number, nodes, allPending, isReplacement = false) {
  const [n, seat] = [(number + (isReplacement ? 10 + 10 * (Math.floor(number / nodes) % 4) : 0)) % nodes, Math.floor(number / nodes)];
  const [pending, pulling] = [allPending || number % 100 === 99, number % 500 === 3];
  const { app, namespace, hash, hasDisk, spec, ...own } = application(number, nodes);
  const name = hasDisk ? `${app}-${number % 10}` : `${app}-${hash}-${hex(number, 8)}${isReplacement ? "r" : ""}`;
  const image = `registry.example.com/${app}:1.4.2`;
  const labels = { ...own.labels, [hasDisk ? "controller-revision-hash" : "pod-template-hash"]: hash };
  const message = `0/${nodes} nodes are available: ${nodes} Insufficient cpu.`;
  const state = pulling ? { waiting: { message: `Back-off pulling image "${image}"`, reason: "ImagePullBackOff" } } : { running: { startedAt: BORN } };
  const owner = hasDisk ? ownedBy("StatefulSet", app) : ownedBy("ReplicaSet", `${app}-${hash}`);
  const deletion = isLost(n) && !pending && { deletionGracePeriodSeconds: 30, deletionTimestamp: "2026-03-01T14:06:30Z" };
  if (hasDisk) yield* disk(`data-${name}`, namespace, number, n, !pending);
  yield object("v1", "Pod", { annotations: { "prometheus.io/scrape": "true" }, labels, name, namespace, ...owner, ...deletion }, {
    spec: {
      ...spec(pending ? 32000 + (number % 7001) : undefined),
      ...(!pending && { nodeName: nodeName(n) }),
      tolerations: ["not-ready", "unreachable"].map((key) => ({ effect: "NoExecute", key: `node.kubernetes.io/${key}`, operator: "Exists", tolerationSeconds: 300 })),
      volumes: [
        { name: "kube-api-access", projected: { sources: [{ serviceAccountToken: { expirationSeconds: 3607, path: "token" } }, { configMap: { name: "kube-root-ca.crt" } }] } },
        ...(hasDisk ? [{ name: "data", persistentVolumeClaim: { claimName: `data-${name}` } }] : []),
      ],
    },
    status: pending
      ? { ...(!allPending && { conditions: [condition("PodScheduled", "False", { message, reason: "Unschedulable" })] }), phase: "Pending" }
      : {
          conditions: ["PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled"].map((type) => condition(type, pulling || deletion ? "False" : "True")),
          containerStatuses: [{ containerID: `containerd://${hex(number, 64)}`, image, imageID: `sha256:${hex(number, 64)}`, name: "app", ready: !pulling, restartCount: 0, state }],
          phase: pulling ? "Pending" : "Running",
          podIP: `10.64.${n & 255}.${seat}`,
        },
  });
  if (deletion && !hasDisk) yield* pod(number, nodes, allPending, true);
  if (number % 10 !== 9) return;
  const event = pending ? { message, reason: "FailedScheduling", type: "Warning" } : { message: "Started container app", reason: "Started", type: "Normal" };
  yield object("v1", "Event", { name: `${name}.${hex(number, 16)}`, namespace }, { involvedObject: { kind: "Pod", name, namespace }, lastTimestamp: LOST, ...event });
}

function* items(nodes, allPending) {
  yield object("storage.k8s.io/v1", "CSIDriver", { name: DRIVER }, { spec: { attachRequired: true } });
  yield object("storage.k8s.io/v1", "StorageClass", { name: "gp3" }, { provisioner: DRIVER, volumeBindingMode: "WaitForFirstConsumer" });
  for (let n = 0; n < nodes; n++) yield* node(n);
  for (let number = 0; number < nodes * PODS_PER_NODE; number++) yield* pod(number, nodes, allPending);
  for (let number = 0; number < nodes * PODS_PER_NODE; number += 10) yield* workload(number, nodes);
}

export function writeSnapshot(path, nodes, allPending = false) {
  const file = openSync(path, "w");
  let before = '{\n    "apiVersion": "v1",\n    "items": [\n';
  for (const item of items(nodes, allPending)) {
    writeSync(file, before + JSON.stringify(item, null, 4).replace(/^/gm, "        "));
    before = ",\n";
  }
  writeSync(file, '\n    ],\n    "kind": "List"\n}\n');
  closeSync(file);
}

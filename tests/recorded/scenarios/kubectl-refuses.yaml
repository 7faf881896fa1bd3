apiVersion: stuckpod/v1
kind: Scenario
title: What kubectl says when it can't do a thing, or has nothing to do
nodes:
- {name: node-1}
steps:
- {at: 0, run: kubectl cordon node-9}
- {at: 2, run: kubectl cordon -l disk=none}
- {at: 4, run: kubectl uncordon node-1}
- {at: 6, run: kubectl drain node-9}
- {at: 8, run: kubectl drain -l disk=none}
- {at: 10, run: 'kubectl taint node node-1 team=a:PreferNoSchedule'}
- {at: 12, run: 'kubectl taint node node-1 team=b:PreferNoSchedule'}
- {at: 14, run: 'kubectl taint node node-1 team=b:PreferNoSchedule --overwrite'}
- {at: 16, run: 'kubectl taint node node-1 tier=b:PreferNoSchedule --overwrite'}
- {at: 18, run: kubectl taint node node-1 tier- --overwrite}
- {at: 20, run: kubectl taint node node-1 other-}
- {at: 22, run: 'kubectl taint node node-1 other:NoSchedule-'}
- {at: 24, run: 'kubectl taint node node-1 other=a:NoSchedule-'}
- {at: 26, run: kubectl taint node node-1 team-}
- {at: 28, run: kubectl taint node -l disk=none team-}
- {at: 30, run: kubectl label node node-1 disk=ssd}
- {at: 32, run: kubectl label node node-1 disk=ssd}
- {at: 34, run: kubectl label node node-1 disk=hdd}
- {at: 36, run: kubectl label node node-1 other-}
- {at: 38, run: kubectl label node node-1 disk- rack=a}
- {at: 40, run: kubectl label node node-1 rack-}
- {at: 42, run: kubectl label pod -l app=none a=b}
- {at: 44, run: kubectl scale deploy none --replicas=2}
- {at: 46, run: kubectl scale deploy -l app=none --replicas=2}
- {at: 48, run: kubectl scale deploy web --replicas=2 --current-replicas=5}
- {at: 50, run: 'kubectl set image deploy/web none=web:2'}
- {at: 52, run: 'kubectl set image deploy/web web=web:1'}
- {at: 54, run: 'kubectl set image deploy/none web=web:2'}
- {at: 56, run: 'kubectl set image deploy -l app=none web=web:2'}
- {at: 58, run: kubectl rollout undo deploy/web}
- {at: 60, run: kubectl rollout undo sts/pg}
- {at: 62, run: kubectl rollout undo deploy/web --to-revision=1}
- {at: 64, run: kubectl rollout undo deploy/web --to-revision=7}
- {at: 66, run: kubectl rollout undo sts/pg --to-revision=7}
- {at: 68, run: kubectl rollout undo sts/pg --to-revision=1}
- {at: 70, run: kubectl rollout undo deploy -l app=none}
- {at: 72, run: kubectl rollout restart deploy -l app=none}
- {at: 74, run: kubectl rollout restart deploy/none}
- at: 76
  run: >-
    kubectl patch deploy web -p '{"spec":{"paused":true}}'
- at: 78
  run: >-
    kubectl patch deploy web -p '{"spec":{"paused":true}}'
- {at: 80, run: kubectl rollout restart deploy/web}
- {at: 82, run: kubectl rollout undo deploy/web}
- at: 84
  run: >-
    kubectl patch pdb none -p '{"spec":{"minAvailable":1}}'
- {at: 86, run: kubectl delete pod none}
- {at: 88, run: kubectl delete pod none --ignore-not-found}
- {at: 90, run: kubectl delete pod -l app=none}
- {at: 92, run: kubectl delete pod -l app=none --force}
- {at: 94, run: kubectl delete namespace default}
- {at: 96, run: kubectl delete pod held --timeout=1s}
- {at: 98, run: 'kubectl set image deploy/web none=web:2 web=web:2'}
- {at: 110, run: kubectl drain node-1 --force --pod-selector=app=held --timeout=4s}
- {at: 120, run: kubectl drain node-1 --force --pod-selector=app=held --timeout=4s --disable-eviction}
- {at: 130, run: kubectl drain node-1 --force --pod-selector=app=held --skip-wait-for-delete-timeout=1}
- {at: 134, run: kubectl delete pod held none --timeout=2s}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: "web:1"}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: pg}
spec:
  selector: {matchLabels: {app: pg}}
  template:
    metadata: {labels: {app: pg}}
    spec:
      containers: [{name: pg, image: "pg:1"}]
---
apiVersion: v1
kind: Pod
metadata: {name: held, labels: {app: held}, finalizers: [example.com/hold]}
spec:
  containers: [{name: app, image: "app:1"}]

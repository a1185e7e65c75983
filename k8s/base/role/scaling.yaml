apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: shorthop
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: shorthop }
  minReplicas: 2
  # As many as the topic has partitions, which is the most analytics instances that can count.
  maxReplicas: 12
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 60 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: shorthop
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: shorthop }

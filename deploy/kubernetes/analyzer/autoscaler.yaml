apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: assay
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: assay
  minReplicas: 1
  maxReplicas: 16
  metrics:
    - type: Resource
      resource:
        name: cpu
        # A saturated pod shows 100% however long its queue, so a round can at most double them.
        target: { type: Utilization, averageUtilization: 50 }
  behavior:
    scaleDown:
      # A pod that goes takes its warm compilers and fetched libraries with it.
      stabilizationWindowSeconds: 600

# What every language has. Each gives it a name, a label to select by, and an image.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - autoscaler.yaml
  - disruption-budget.yaml
  - network-policy.yaml
labels:
  - pairs:
      app.kubernetes.io/name: assay

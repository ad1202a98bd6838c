apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: assay
resources:
  - job.yaml
  - network-policy.yaml
labels:
  - pairs:
      app.kubernetes.io/name: assay

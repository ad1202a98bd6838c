# The three analyzers. The Job in score/ is applied by itself, once for each run.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: assay
resources:
  - namespace.yaml
  - python
  - java
  - go

apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../analyzer
nameSuffix: -go
labels:
  - pairs:
      app.kubernetes.io/instance: assay-go
    includeSelectors: true
images:
  - name: assay-analyzer
    newName: assay-go

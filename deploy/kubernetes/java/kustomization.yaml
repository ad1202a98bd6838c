apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../analyzer
nameSuffix: -java
labels:
  - pairs:
      app.kubernetes.io/instance: assay-java
    includeSelectors: true
images:
  - name: assay-analyzer
    newName: assay-java

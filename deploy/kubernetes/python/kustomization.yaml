apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../analyzer
nameSuffix: -python
labels:
  - pairs:
      app.kubernetes.io/instance: assay-python
    includeSelectors: true
images:
  - name: assay-analyzer
    newName: assay-python

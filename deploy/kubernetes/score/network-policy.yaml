apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: assay-score
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: score
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
      ports:
        - { port: 53, protocol: UDP }
        - { port: 53, protocol: TCP }
    - to:
        - podSelector:
            matchLabels:
              app.kubernetes.io/component: analyzer
      ports:
        - port: 7700

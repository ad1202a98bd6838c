# Answers share the pod's network, though the sandbox lets them open no socket. This is the second
# barrier: nothing in the cluster or on a private network can be reached, but for DNS.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: assay
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: analyzer
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        # Not matchLabels, to which kustomize would add the analyzer's own label.
        - podSelector:
            matchExpressions:
              - { key: assay-client, operator: In, values: ["true"] }
      ports:
        - port: 7700
    - from:
        - namespaceSelector:
            matchLabels:
              assay-metrics: "true"
      ports:
        - port: 7701
  egress:
    - to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
      ports:
        - { port: 53, protocol: UDP }
        - { port: 53, protocol: TCP }
    # For the libraries of tasks, where the image lacks them.
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
      ports:
        - port: 443

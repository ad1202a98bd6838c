# Headless, so that a client sees every pod and balances calls rather than connections.
apiVersion: v1
kind: Service
metadata:
  name: assay
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: analyzer
  ports:
    - { name: grpc, port: 7700, targetPort: grpc }
    - { name: metrics, port: 7701, targetPort: metrics }

apiVersion: apps/v1
kind: Deployment
metadata:
  name: assay
spec:
  # No `replicas`: each apply would undo the autoscaler's work.
  selector:
    matchLabels:
      app.kubernetes.io/component: analyzer
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: assay
        app.kubernetes.io/component: analyzer
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Longer than --drain-seconds, so that the analyzer ends by itself.
      terminationGracePeriodSeconds: 75
      nodeSelector:
        kubernetes.io/os: linux
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/component: analyzer
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      initContainers:
        # The image's cache holds the toolchain, which remembers its path, and tasks add to it.
        # So a copy that can be written is mounted in its place.
        - name: copy-cache
          image: assay-analyzer
          imagePullPolicy: IfNotPresent
          command: [cp, --archive, --force, --no-target-directory, /var/cache/assay, /scratch/cache]
          volumeMounts:
            - { name: cache, mountPath: /scratch }
          resources:
            requests: { cpu: "1", memory: 256Mi }
            limits: { cpu: "1", memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      containers:
        - name: analyzer
          image: assay-analyzer
          imagePullPolicy: IfNotPresent
          args:
            - --listen=0.0.0.0:7700
            - --metrics=0.0.0.0:7701
            - --tls-cert=/run/tls/tls.crt
            - --tls-key=/run/tls/tls.key
            - --jobs=$(JOBS)
            - --drain-seconds=60
          env:
            # It would otherwise count the node's cores.
            - name: JOBS
              valueFrom:
                resourceFieldRef: { resource: limits.cpu }
            - name: ASSAY_TOKEN
              valueFrom:
                secretKeyRef: { name: assay-token, key: token }
          ports:
            - { name: grpc, containerPort: 7700 }
            - { name: metrics, containerPort: 7701 }
          # The kubelet's gRPC probe cannot use TLS.
          startupProbe:
            httpGet: { path: /healthz, port: metrics }
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: { path: /healthz, port: metrics }
            periodSeconds: 5
            timeoutSeconds: 5
          # Patient, since a healthy analyzer keeps all of its cores busy.
          livenessProbe:
            httpGet: { path: /healthz, port: metrics }
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          # The memory limit lies beyond all that two jobs' wardens allow, who decide verdicts.
          resources:
            requests: { cpu: "2", memory: 3Gi, ephemeral-storage: 4Gi }
            limits: { cpu: "2", memory: 10Gi, ephemeral-storage: 20Gi }
          volumeMounts:
            - { name: cache, mountPath: /var/cache/assay, subPath: cache }
            - { name: home, mountPath: /home/assay }
            - { name: tmp, mountPath: /tmp }
            - { name: tls, mountPath: /run/tls, readOnly: true }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      volumes:
        - { name: cache, emptyDir: {} }
        - { name: home, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
        - name: tls
          secret:
            secretName: assay-tls
            defaultMode: 0440
            items:
              - { key: tls.crt, path: tls.crt }
              - { key: tls.key, path: tls.key }

# Scores the two files on the claim assay-data, and leaves the run beside them.
apiVersion: batch/v1
kind: Job
metadata:
  name: assay-score
spec:
  # Each new pod resumes the run, and tries its harness errors again.
  backoffLimit: 4
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
  template:
    metadata:
      labels:
        app.kubernetes.io/name: assay
        app.kubernetes.io/component: score
        assay-client: "true"
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: score
          image: assay-orchestrator
          imagePullPolicy: IfNotPresent
          args:
            - score
            - /work/tasks.jsonl
            - /work/responses.jsonl
            - --out=/work/run
            - --analyzer=python=dns:///assay-python:7700
            - --analyzer=java=dns:///assay-java:7700
            - --analyzer=go=dns:///assay-go:7700
            - --tls-ca=/run/tls/ca.crt
          env:
            # There, results outlive the pod.
            - { name: ASSAY_CACHE_DIR, value: /work/cache }
            - name: ASSAY_TOKEN
              valueFrom:
                secretKeyRef: { name: assay-token, key: token }
          resources:
            requests: { cpu: "1", memory: 512Mi }
            limits: { cpu: "2", memory: 2Gi }
          volumeMounts:
            - { name: data, mountPath: /work }
            - { name: tmp, mountPath: /tmp }
            - { name: tls, mountPath: /run/tls, readOnly: true }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      volumes:
        - name: data
          persistentVolumeClaim: { claimName: assay-data }
        - { name: tmp, emptyDir: {} }
        - name: tls
          secret:
            secretName: assay-tls
            items:
              - { key: ca.crt, path: ca.crt }

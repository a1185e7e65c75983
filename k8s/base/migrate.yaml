apiVersion: batch/v1
kind: Job
metadata:
  name: shorthop-migrate
  labels: { app.kubernetes.io/name: shorthop, app.kubernetes.io/component: migrate }
spec:
  # On a first install it fails until the data servers are up.
  backoffLimit: 20
  # A Job cannot be changed, so it makes way for the next one.
  ttlSecondsAfterFinished: 600
  template:
    metadata:
      labels: { app.kubernetes.io/name: shorthop, app.kubernetes.io/component: migrate }
    spec:
      restartPolicy: OnFailure
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: shorthop
          image: shorthop
          args: [migrate]
          envFrom:
            - configMapRef: { name: shorthop }
            - secretRef: { name: shorthop }
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }

apiVersion: batch/v1
kind: CronJob
metadata:
  name: shorthop-backup
  labels: { app.kubernetes.io/name: shorthop, app.kubernetes.io/component: backup }
spec:
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 1800
  jobTemplate:
    spec:
      backoffLimit: 2
      template:
        metadata:
          labels: { app.kubernetes.io/name: shorthop, app.kubernetes.io/component: backup }
        spec:
          restartPolicy: Never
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
              args: [backup, $(BACKUP_TO)]
              envFrom:
                - configMapRef: { name: shorthop }
                - secretRef: { name: shorthop }
              resources:
                requests: { cpu: 250m, memory: 256Mi }
                limits: { memory: 1Gi }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }

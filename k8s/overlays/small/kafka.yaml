apiVersion: v1
kind: Service
metadata:
  name: kafka
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/name: kafka }
  ports: [{ name: kafka, port: 9092 }]
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: kafka
spec:
  serviceName: kafka
  selector:
    matchLabels: { app.kubernetes.io/name: kafka }
  template:
    metadata:
      labels: { app.kubernetes.io/name: kafka }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      initContainers:
        - name: format
          image: apache/kafka:4.1.0
          command:
            - /opt/kafka/bin/kafka-storage.sh
            - format
            - --ignore-formatted
            - --cluster-id=c2hvcnRob3AtY2xpY2tzAA
            - --config=/config/kafka.properties
          env: &env
            - { name: LOG_DIR, value: /tmp }
            - { name: KAFKA_HEAP_OPTS, value: -Xmx512m }
          resources: &resources
            requests: { cpu: 250m, memory: 768Mi }
            limits: { memory: 1Gi }
          securityContext: &locked
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts: &mounts
            - { name: data, mountPath: /var/lib/kafka/data }
            - { name: config, mountPath: /config }
            - { name: tmp, mountPath: /tmp }
      containers:
        - name: kafka
          image: apache/kafka:4.1.0
          # The image's own start script writes to its root file system.
          command: [/opt/kafka/bin/kafka-server-start.sh, /config/kafka.properties]
          ports: [{ containerPort: 9092 }]
          readinessProbe: { tcpSocket: { port: 9092 } }
          env: *env
          resources: *resources
          securityContext: *locked
          volumeMounts: *mounts
      volumes:
        - { name: config, configMap: { name: kafka } }
        - { name: tmp, emptyDir: {} }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: 20Gi } }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: kafka
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: kafka }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: shorthop }
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [redirect, analytics, migrate] }
      ports: [{ port: 9092 }]

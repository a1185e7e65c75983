# One MongoDB, one Redis and one Kafka beside Shorthop, with backups on a volume.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shorthop
resources: [../../base, mongo.yaml, redis.yaml, kafka.yaml, backups.yaml]
images:
  - { name: shorthop, newName: registry.example.com/shorthop, newTag: 0.1.0 }
configMapGenerator:
  - name: shorthop
    behavior: merge
    literals:
      - SHORTHOP_PUBLIC_URL=https://go.example.com
      - SHORTHOP_MONGO_URL=mongodb://mongo-0.mongo:27017/shorthop?replicaSet=shorthop
      - SHORTHOP_REDIS_URL=redis://redis:6379
      - SHORTHOP_KAFKA_BROKERS=kafka-0.kafka:9092
      - BACKUP_TO=/backups/shorthop
  - name: kafka
    files: [kafka.properties]
patches:
  - target: { kind: Ingress }
    patch: |
      - { op: replace, path: /spec/rules/0/host, value: go.example.com }
      - { op: replace, path: /spec/tls/0/hosts, value: [go.example.com] }
  - target: { kind: HorizontalPodAutoscaler }
    patch: |
      - { op: replace, path: /spec/minReplicas, value: 1 }
      - { op: replace, path: /spec/maxReplicas, value: 3 }
  - target: { kind: CronJob }
    patch: |
      - op: add
        path: /spec/jobTemplate/spec/template/spec/volumes
        value: [{ name: backups, persistentVolumeClaim: { claimName: shorthop-backups } }]
      - op: add
        path: /spec/jobTemplate/spec/template/spec/containers/0/volumeMounts
        value: [{ name: backups, mountPath: /backups }]

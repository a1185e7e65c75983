apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../job]
nameSuffix: -incremental
patches:
  - target: { kind: CronJob }
    patch: |
      - { op: add, path: /spec/schedule, value: '45 * * * *' }
      - { op: add, path: /spec/jobTemplate/spec/template/spec/containers/0/args/-, value: --incremental }

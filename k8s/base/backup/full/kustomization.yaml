apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../job]
nameSuffix: -full
patches:
  - target: { kind: CronJob }
    patch: |
      - { op: add, path: /spec/schedule, value: '0 3 * * *' }

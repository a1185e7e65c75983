apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../role]
nameSuffix: -analytics
labels:
  - pairs: { app.kubernetes.io/component: analytics }
    includeSelectors: true
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: add, path: /spec/template/spec/containers/0/args, value: [serve, --role, analytics] }
      - { op: replace, path: /spec/template/spec/containers/0/resources/limits/memory, value: 1Gi }

apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../role, ingress.yaml]
nameSuffix: -gateway
labels:
  - pairs: { app.kubernetes.io/component: gateway }
    includeSelectors: true
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: add, path: /spec/template/spec/containers/0/args, value: [serve, --role, gateway] }
  # Its caller is the ingress controller, and not all of those take a headless Service.
  - target: { kind: Service }
    patch: |
      - { op: remove, path: /spec/clusterIP }

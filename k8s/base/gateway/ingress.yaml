apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shorthop
  # For a controller that reads these: a long Location, and imports of up to 256 MiB.
  annotations:
    nginx.ingress.kubernetes.io/proxy-buffer-size: 32k
    nginx.ingress.kubernetes.io/proxy-body-size: 256m
    nginx.ingress.kubernetes.io/proxy-request-buffering: 'off'
    nginx.ingress.kubernetes.io/proxy-read-timeout: '330'
spec:
  tls:
    - { hosts: [go.example.com], secretName: shorthop-tls }
  rules:
    - host: go.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: shorthop, port: { name: http } }

apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: $NAME, namespace: $NS, labels: {app: $NAME}}
spec:
  selector: {matchLabels: {app: $NAME}}
  endpoints:
    - {port: http, path: /metrics, interval: 30s}

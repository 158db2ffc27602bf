apiVersion: v1
kind: ConfigMap
metadata:
  name: report
  namespace: ${namespace}
data:
  RECIPIENT: team@example.com

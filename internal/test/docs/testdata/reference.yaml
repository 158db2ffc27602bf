# What the examples of the reference pages expect to find in a cluster.
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  labels: {app: shop}
data: {region: north}
---
apiVersion: v1
kind: Secret
metadata: {name: database}
stringData: {password: change-me}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: deployer}
---
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata:
  name: deployer-token
  annotations: {kubernetes.io/service-account.name: deployer}

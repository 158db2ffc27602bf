# The contenders' account. It has a FlowSchema to itself, by which the API server
# counts its requests apart from the controllers'. Like an administrator, it is
# never made to queue.
apiVersion: v1
kind: ServiceAccount
metadata: {name: contender, namespace: default}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: contender}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects:
  - {kind: ServiceAccount, name: contender, namespace: default}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: contender}
spec:
  matchingPrecedence: 2
  priorityLevelConfiguration: {name: exempt}
  rules:
    - subjects:
        - {kind: ServiceAccount, serviceAccount: {name: contender, namespace: default}}
      resourceRules:
        - {verbs: ["*"], apiGroups: ["*"], resources: ["*"], namespaces: ["*"], clusterScope: true}
      nonResourceRules:
        - {verbs: ["*"], nonResourceURLs: ["*"]}

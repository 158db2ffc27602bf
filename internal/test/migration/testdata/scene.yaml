# The objects that the estate patches.
{apiVersion: v1, kind: Node, metadata: {name: patched, labels: {estate: "yes"}}, status: {conditions: [{type: Ready, status: Unknown}]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: patched, labels: {estate: "yes"}}, data: {own: a}}
---
{apiVersion: v1, kind: Secret, metadata: {name: patched, labels: {estate: "yes"}}, stringData: {own: a}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: patched, labels: {estate: "yes"}}
spec:
  schedule: 0 0 1 1 *
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: a}], initContainers: [{name: init, image: a}]}}}}

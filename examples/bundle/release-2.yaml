# The order does not matter: the namespace and the definition are created first.
apiVersion: greeter.example.com/v1
kind: Greeting
metadata:
  name: morning
spec:
  text: Good morning
  language: en
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: greeter
spec:
  selector:
    matchLabels: {app: greeter}
  template:
    metadata:
      labels: {app: greeter}
    spec:
      containers:
        - name: greeter
          image: example.com/greeter:2.0
---
apiVersion: v1
kind: Secret
metadata:
  name: greeter
stringData:
  password: change-me
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: greetings.greeter.example.com
spec:
  group: greeter.example.com
  scope: Namespaced
  names:
    kind: Greeting
    plural: greetings
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                text: {type: string}
                language: {type: string}
---
apiVersion: v1
kind: Namespace
metadata:
  name: greeter

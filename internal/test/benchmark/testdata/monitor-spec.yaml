# What monitor.yaml uses of a ServiceMonitor's spec, for a run without the corpus.
selector:
  type: object
  properties:
    matchLabels: {type: object, additionalProperties: {type: string}}
endpoints:
  type: array
  items:
    type: object
    properties:
      port: {type: string}
      path: {type: string}
      interval: {type: string}

# Helm would draw another password in every upgrade. A bundle keeps the first.
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
stringData:
  PASSWORD: {{ randAlphaNum 24 | quote }}

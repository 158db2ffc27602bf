# Helm would generate another password in every upgrade. In a bundle, the first one stays.
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
stringData:
  PASSWORD: {{ randAlphaNum 24 | quote }}

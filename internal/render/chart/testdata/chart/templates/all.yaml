{{- range .Values.users }}
---
apiVersion: v1
kind: Secret
metadata: {name: {{ . }}}
stringData:
  word: "{{ randAlphaNum 16 }}"
  cut: "{{ uuidv4 | replace "-" "" }}"
{{- end }}
{{- $ca := genCA "ca" 36500 }}{{ $cert := genSignedCert "web" nil (list "web") 36500 $ca }}
---
apiVersion: v1
kind: Secret
metadata: {name: shared}
stringData:
  ca.crt: {{ quote $ca.Cert }}
  tls.crt: {{ quote $cert.Cert }}
  login: {{ htpasswd "me" (randAlpha 12) | quote }}
  app.ini: |
    server = host-{{ .Values.host }}
    key = {{ randAlphaNum 32 | b64enc }}
    {{- range .Values.users }}
    token.{{ . }} = {{ randAlphaNum 20 | sha256sum | trunc 16 }}
    {{- end }}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: web}
template:
  spec:
    containers:
    - name: web
      image: web
      env:
      {{- range .Values.users }}
      - {name: TOKEN_{{ . }}, value: "{{ randAlphaNum 24 }}"}
      {{- end }}

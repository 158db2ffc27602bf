package stream_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-kubernetes/payload/stream"
)

const deployment = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web-%[1]d
  labels: {app: web-%[1]d, tier: front}
spec:
  replicas: 2
  selector:
    matchLabels: {app: web-%[1]d}
  template:
    metadata:
      labels: {app: web-%[1]d}
    spec:
      containers:
        - name: web
          image: example.com/web:1.%[1]d
          args: ["--port", "8080"]
          ports:
            - {name: http, containerPort: 8080}
          resources:
            requests: {cpu: 100m, memory: 64Mi}
`

func BenchmarkRead3000Objects(b *testing.B) {
	var text strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&text, deployment, i)
	}
	b.ReportAllocs()
	for b.Loop() {
		if documents, err := stream.ReadStream(text.String()); len(documents) != 3000 {
			b.Fatal(len(documents), err)
		}
	}
}

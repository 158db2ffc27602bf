package cluster

import (
	"net/http"
	"os"

	"k8s.io/client-go/rest"
)

// keepAlive has a connection that died without a word closed within 20 s, so
// that a plan's patience leaves time to try a new one. client-go's default is
// 45 s, and it takes another only from these variables.
var keepAlive = map[string]string{
	"HTTP2_READ_IDLE_TIMEOUT_SECONDS": "10",
	"HTTP2_PING_TIMEOUT_SECONDS":      "10",
}

func restClientFor(config *rest.Config) (*rest.RESTClient, error) {
	if err := setDefaults(keepAlive); err != nil {
		return nil, err
	}
	transport, err := rest.TransportFor(config)
	if err != nil {
		return nil, err
	}
	if config.ExecProvider != nil {
		transport = &loginGuard{next: transport, command: config.ExecProvider.Command}
	}
	return rest.UnversionedRESTClientForConfigAndClient(config, &http.Client{Transport: transport})
}

func setDefaults(variables map[string]string) error {
	for name, value := range variables {
		if os.Getenv(name) != "" {
			continue
		}
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}

// Package provider speaks Terraform's plugin protocol. Each RPC decodes its
// request once into plain values, hands the work to another package, and
// encodes the answer once.
package provider

import (
	"cmp"
	"os"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)

// Address is the provider's source address.
const Address = "terraform.local/manifest/kubernetes"

// Options say how to serve the provider.
type Options struct {
	Version string
	// Debug serves the provider on its own, for Terraform and a debugger to attach to.
	Debug bool
}

// Serve runs the plugin until Terraform is done with it.
func Serve(options Options) error {
	var serveOptions []tf6server.ServeOpt
	if options.Debug {
		serveOptions = append(serveOptions, tf6server.WithManagedDebug())
	} else if err := muteUnreadLogs(); err != nil {
		return err
	}
	return tf6server.Serve(Address, func() tfprotov6.ProviderServer { return newServer(options.Version) }, serveOptions...)
}

// muteUnreadLogs stops the plugin library from tracing every RPC for Terraform to parse and discard.
func muteUnreadLogs() error {
	if cmp.Or(os.Getenv("TF_LOG"), os.Getenv("TF_LOG_PROVIDER"), os.Getenv("TF_LOG_SDK")) != "" {
		return nil
	}
	return os.Setenv("TF_LOG_SDK", "OFF")
}

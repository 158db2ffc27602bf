// Package payload reads and writes Terraform's wire format. It is the border
// between Terraform's values and the plain ones of package tree, which the rest
// of the provider works on. Its subpackages do the same for YAML and JSON text.
package payload

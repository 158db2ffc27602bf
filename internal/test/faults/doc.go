// Package faults puts a proxy between the provider and a real API server, and
// breaks its requests. CONTRIBUTING.md lists the faults.
package faults

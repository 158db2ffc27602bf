// Package histories applies random sequences of changes, and checks after each
// step that nothing is lost or printed.
package histories

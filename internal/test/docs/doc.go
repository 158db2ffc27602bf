// Package docs runs the code that the README, the guides, the reference pages and
// the examples show, and follows their links.
package docs

package apply

import (
	"errors"
	"regexp"
	"strconv"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

var (
	// echo matches a whole struct or list in a message, and diff the listing that
	// may follow one. They bury the cause, and may hold values marked sensitive.
	echo = regexp.MustCompile(`^(Invalid value|Duplicate value): [\w.&*\[\]]*[{\[].*[}\]]: `)
	diff = regexp.MustCompile(`(?s)\n.*`)
	// bareKey matches a map key in the server's paths, which does not quote them.
	bareKey = regexp.MustCompile(`\[[^\]]*[^\]\d][^\]]*\]`)
)

// InServersWords splits the server's "invalid" answer into one fault for each field. Any other error
// stays as it is.
func InServersWords(err error) error {
	var faults []error
	if cluster.Reason(err) != cluster.Invalid {
		return err
	}
	for _, cause := range cluster.Causes(err) {
		message := diff.ReplaceAllString(echo.ReplaceAllString(cause.Message, "$1: "), "")
		path := causePath(cause)
		if path == nil {
			message = cause.Field + ": " + message
		}
		faults = append(faults, &report.Fault{Path: path, Message: message})
	}
	if len(faults) == 0 {
		return err
	}
	return errors.Join(faults...)
}

// causePath returns nil for a field that is not written as a path.
func causePath(cause cluster.Cause) tree.Path {
	quoted := bareKey.ReplaceAllStringFunc(cause.Field, func(key string) string {
		return "[" + strconv.Quote(key[1:len(key)-1]) + "]"
	})
	path, _ := tree.ParsePath(quoted)
	return path
}

func causePaths(err error) tree.Paths {
	var paths tree.Paths
	for _, cause := range cluster.Causes(err) {
		if path := causePath(cause); path != nil && !paths.Contain(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

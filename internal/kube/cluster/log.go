package cluster

import (
	"context"
	"errors"
	"io"
	"strconv"

	"terraform-provider-kubernetes/internal/kube/kinds"
)

// A LogQuery selects the end of one container's log.
type LogQuery struct {
	Pod       kinds.Ref
	Container string
	// Previous asks for the run before the present one.
	Previous bool
	Lines    int
}

// longestLog bounds the memory that a log takes. The server's limitBytes would keep its start, and not its end.
const longestLog = 256 << 10

// Log returns the end of a container's log. It makes one try, because a fault
// here is mostly the kubelet's, and says nothing of the API server's health.
func (c *Client) Log(ctx context.Context, query LogQuery) (string, error) {
	stream, err := c.rest.Get().AbsPath("/api/v1").
		Namespace(query.Pod.Namespace).Resource("pods").Name(query.Pod.Name).SubResource("log").
		Param("container", query.Container).
		Param("previous", strconv.FormatBool(query.Previous)).
		Param("tailLines", strconv.Itoa(query.Lines)).
		Stream(ctx)
	var end tail
	if err == nil {
		defer stream.Close()
		_, err = io.Copy(&end, stream)
	}
	if err != nil && ctx.Err() != nil {
		err = errors.New("its node did not answer in time")
	}
	return string(end), c.censor.hideIn(err)
}

// A tail keeps the last bytes that are written to it.
type tail []byte

func (t *tail) Write(more []byte) (int, error) {
	*t = append(*t, more...)
	*t = (*t)[max(0, len(*t)-longestLog):]
	return len(more), nil
}

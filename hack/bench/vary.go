package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync/atomic"
)

// serial stands in a body where each request gets a number of its own.
const serial = "0a0b0c0d"

var requestsSent atomic.Uint32

// varied makes each request about another resource, so that no cache flatters a server: the
// review's uid differs, and so does the resource's name wherever it stands, as in paths and in its image.
func varied(body []byte) ([]byte, error) {
	var review struct {
		Request struct{ UID, Name string }
	}
	if err := json.Unmarshal(body, &review); err != nil {
		return nil, err
	}
	uid, name := review.Request.UID, review.Request.Name
	if len(uid) < len(serial) || name == "" {
		return nil, fmt.Errorf("the review needs a uid and a name, and has %q and %q", uid, name)
	}
	body = bytes.Replace(body, []byte(uid), []byte(serial+uid[len(serial):]), 1)
	return bytes.ReplaceAll(body, []byte(name), []byte(name+"-"+serial)), nil
}

// sequence gives a copy of the call for one connection, and a function that makes it the next request.
func (c call) sequence() (own call, next func()) {
	own = call{c.path, bytes.Clone(c.body), c.answer}
	var places []int
	for at := 0; ; at += len(serial) {
		ahead := bytes.Index(c.body[at:], []byte(serial))
		if ahead < 0 {
			break
		}
		at += ahead
		places = append(places, at)
	}
	return own, func() {
		number := fmt.Appendf(nil, "%08x", requestsSent.Add(1))
		for _, at := range places {
			copy(own.body[at:], number)
		}
	}
}

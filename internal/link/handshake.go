package link

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
)

// handshake proves the key and exchanges hellos.
func (c *Conn) handshake(hello func() []byte) error {
	if err := c.tls.Handshake(); err != nil {
		return explain(err)
	}
	service := c.endpoint.config.Service
	ours := append(greeting(service), hello()...)
	c.mu.Lock()
	c.write(kindHello, ours)
	c.mu.Unlock()
	k, theirs, err := readFrame(c.tls, nil)
	if err != nil {
		return explain(err)
	}
	if k != kindHello {
		return fmt.Errorf("%w: no hello", ErrMalformed)
	}
	c.Hello, err = cutGreeting(theirs, service)
	return err
}

// explain puts a failed handshake in the user's terms.
func explain(err error) error {
	// crypto/tls does not export the type of an alert that it receives.
	if alert, ok := errors.AsType[*net.OpError](err); ok && alert.Err.Error() == "tls: bad certificate" {
		return ErrWrongKey
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return errors.New("the other end is not Primus: it does not speak TLS")
	}
	return err
}

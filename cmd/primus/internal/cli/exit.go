package cli

import "fmt"

// exitError ends the program with a status other than the 1 that any other error gives.
// With no cause, nothing is printed.
type exitError struct {
	status int
	cause  error
}

func (e *exitError) Error() string {
	if e.cause == nil {
		return fmt.Sprintf("exit status %d", e.status)
	}
	return e.cause.Error()
}

func (e *exitError) Unwrap() error { return e.cause }

// usage marks an error as a wrong call, which exits 2. It passes nil through.
func usage(err error) error {
	if err == nil {
		return nil
	}
	return &exitError{status: 2, cause: err}
}

// usagef is a wrong call, told in one line with its cause and its fix.
func usagef(format string, args ...any) error { return usage(fmt.Errorf(format, args...)) }

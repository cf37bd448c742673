package demo

import "context"

// Run refuses on Windows, where no job can be supervised.
func Run(_ context.Context, config Config) (Result, error) {
	_, err := config.Check()
	return Result{}, err
}

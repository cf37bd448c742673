//go:build unix && !linux

package main

import "errors"

func freeze([]string) error { return errors.New("only Linux can freeze a process") }

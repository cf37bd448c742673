package logqueue

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAStalledOutputCostsOneWaitAndKeepsTheOldestLines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, pipe := io.Pipe()
		w, began := New(pipe), time.Now()
		defer close(w.lines)
		var want strings.Builder
		for i := range 2 * capacity {
			if fmt.Fprintln(w, i); i <= capacity {
				fmt.Fprintln(&want, i)
			}
		}
		if waited := time.Since(began); waited != patience {
			t.Errorf("the author waited %v, want %v", waited, patience)
		}
		go func() {
			synctest.Wait()
			fmt.Fprintln(w, "read again")
			w.Flush()
			pipe.Close()
		}()
		if got, _ := io.ReadAll(reader); string(got) != want.String()+"read again\n" {
			t.Errorf("the output is:\n%s", got)
		}
	})
}

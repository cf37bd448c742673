package viewer_test

import (
	"context"
	"fmt"
	"log"
	"regexp"
	"strings"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/viewer"
)

func ExampleWriteReplay() {
	ctx := context.Background()
	run, err := catalogue.Prepare(ctx, catalogue.Spec{Algorithm: "franklin", Topology: "ring:8", Seed: 1}, catalogue.Conditions{})
	if err != nil {
		log.Fatal(err)
	}
	var page strings.Builder
	if err := viewer.WriteReplay(ctx, &page, run, nil); err != nil {
		log.Fatal(err)
	}
	fmt.Println(regexp.MustCompile("<title>.*</title>").FindString(page.String()))
	// Output: <title>franklin on ring:8, random schedule, seed 1</title>
}

package catalogue_test

import (
	"context"
	"fmt"
	"log"

	"github.com/primus-election/primus/catalogue"
)

func Example() {
	ctx := context.Background()
	spec := catalogue.Spec{Algorithm: "franklin", Topology: "ring:64", IDs: "worst"}
	run, err := catalogue.Prepare(ctx, spec, catalogue.Conditions{})
	if err != nil {
		log.Fatal(err)
	}
	report, err := run.Simulate(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(*report.Leader, "leads after", report.Messages, "messages in", len(report.Stages), "stages")
	// Output: 1 leads after 896 messages in 7 stages
}

func ExampleCompare() {
	rows, err := catalogue.Compare(context.Background(), catalogue.Comparison{
		Spec:       catalogue.Spec{Topology: "ring:100", IDs: "worst"},
		Algorithms: []string{"chang-roberts", "peterson"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range rows {
		fmt.Println(row.Algorithm, row.Messages)
	}
	// Output:
	// peterson 1300
	// chang-roberts 5050
}

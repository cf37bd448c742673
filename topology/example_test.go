package topology_test

import (
	"fmt"
	"log"
	"os"

	"github.com/primus-election/primus/topology"
)

func Example() {
	file := []byte("graph { oslo -- bergen -- bodo -- tromso -- oslo; svalbard }")
	network, err := topology.Read("norway.dot", file, topology.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(network.CheckConnected())
	mainland := network.LargestComponent()
	fmt.Println(mainland.Kind)
	if err := mainland.Write(os.Stdout, topology.CSV); err != nil {
		log.Fatal(err)
	}
	// Output:
	// norway.dot is not connected, but has 2 parts: 4 nodes ("oslo", "bergen", "bodo", and 1 more); 1 node ("svalbard")
	// ring
	// source,target
	// oslo,bergen
	// oslo,tromso
	// bergen,bodo
	// bodo,tromso
}

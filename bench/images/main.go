// Command images draws the pictures that the README and the docs show, from generated
// networks and fixed seeds. It needs chromium on PATH.
package main

import (
	"bytes"
	"context"
	"flag"
	"log"
	"os"
	"path/filepath"

	"github.com/chromedp/chromedp"

	"github.com/primus-election/primus/bench/internal/visit"
	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/viewer"
)

func main() {
	dir := flag.String("dir", "../docs/images", "the `folder` for the pictures")
	flag.Parse()
	if err := os.MkdirAll(*dir, 0o777); err != nil {
		log.Fatal(err)
	}
	for name, draw := range map[string]func() ([]byte, error){"lab.png": lab, "messages.svg": messages} {
		picture, err := draw()
		if err == nil {
			err = os.WriteFile(filepath.Join(*dir, name), picture, 0o666)
		}
		if err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
}

func lab() (png []byte, err error) {
	err = visit.Lab(func(open visit.Open) error {
		tab, err := open("algorithm=ghs&topology=random:16,24&seed=3&at=211")
		if err == nil {
			png, err = chromedp.Run(tab, chromedp.CaptureScreenshot())
		}
		return err
	})
	return png, err
}

func messages() ([]byte, error) {
	rows, err := catalogue.Compare(context.Background(), catalogue.Comparison{
		Spec:       catalogue.Spec{Topology: "ring", Seed: 1},
		Algorithms: []string{"lelann", "hirschberg-sinclair", "franklin", "chang-roberts"},
		Sizes:      []int{8, 16, 32, 64, 128, 256, 512, 1024},
	})
	if err != nil {
		return nil, err
	}
	var svg bytes.Buffer
	err = viewer.Plot(&svg, viewer.SVG, rows)
	return svg.Bytes(), err
}

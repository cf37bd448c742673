package viewer

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"path"
)

//go:embed web
var web embed.FS

// page is what web/page.html is filled with.
type page struct {
	Title string
	// Lab adds the controls that need a server.
	Lab bool

	Nonce, Policy string
	Style         template.CSS
	Data          template.JS
	// Imports is JSON, but html/template takes the inside of an import map for HTML.
	Imports template.HTML
}

// writePage writes the page with its style, its modules and some data inside it.
func writePage(w io.Writer, p page, data any) error {
	form, err := template.ParseFS(web, "web/page.html")
	if err != nil {
		return err
	}
	style, err := web.ReadFile("web/page.css")
	if err != nil {
		return err
	}
	imports, err := importMap()
	if err != nil {
		return err
	}
	// Marshal escapes <, > and &, so no name can end the element that holds it.
	text, err := json.Marshal(data)
	if err != nil {
		return err
	}
	// Data cannot hold its own hash, so that is as good as a random nonce, and repeatable.
	p.Nonce = fmt.Sprintf("%.16x", sha256.Sum256(text))
	p.Policy = fmt.Sprintf("default-src 'none'; script-src 'nonce-%s'; style-src 'nonce-%[1]s'; img-src data:; "+
		"base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'", p.Nonce)
	if p.Lab {
		p.Policy += "; connect-src 'self'"
	}
	p.Style, p.Data, p.Imports = template.CSS(style), template.JS(text), template.HTML(imports)
	return form.Execute(w, p)
}

// importMap returns an import map that holds the modules themselves, since a browser loads
// no module from beside a page on disk.
func importMap() ([]byte, error) {
	files, err := fs.Glob(web, "web/*.js")
	if err != nil {
		return nil, err
	}
	modules := map[string]string{}
	for _, file := range files {
		source, err := web.ReadFile(file)
		if err != nil {
			return nil, err
		}
		// Nothing is relative to a data: address, so modules go by their bare names.
		source = bytes.ReplaceAll(source, []byte(" from './"), []byte(" from '"))
		source = fmt.Appendf(source, "//# sourceURL=%s\n", path.Base(file))
		modules[path.Base(file)] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString(source)
	}
	return json.Marshal(map[string]any{"imports": modules})
}

package monitor

import (
	"embed"
	"net/http"
)

//go:embed page
var page embed.FS

// routePage adds the status page at the root, with its files beside it.
func routePage(mux *http.ServeMux) {
	for route, file := range map[string]string{"{$}": "status.html", "status.css": "status.css", "status.js": "status.js"} {
		mux.HandleFunc("GET /"+route, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; "+
				"connect-src 'self'; img-src data:; base-uri 'none'; require-trusted-types-for 'script'")
			http.ServeFileFS(w, r, page, "page/"+file)
		})
	}
}

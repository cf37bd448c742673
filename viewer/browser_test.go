package viewer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/internal/testenv/browser"
)

// visit is a person at the lab.
type visit struct {
	*browser.Page
	t   *testing.T
	lab string
}

func TestInBrowser(t *testing.T) {
	chromium, lab := browser.ForTest(t), startLab(t, time.Minute)
	for name, test := range map[string]func(visit){
		"playing": playing, "every network": everyNetwork, "settings": settings, "pointing": pointing, "adversary": adversary,
		"checker": checker, "files": files, "too much": tooMuch, "leadership": leadership, "looks": looks, "replay": replay,
	} {
		t.Run(name, func(t *testing.T) { test(visit{browser.NewPage(chromium, t), t, lab}) })
	}
}

func (v visit) open(address string) {
	v.t.Helper()
	// A new query makes it a new page, and not a jump within the old one.
	v.Do(chromedp.Navigate(fmt.Sprintf("%s?%d#%s", v.lab, rand.Uint64(), address)), browser.Drawn())
}

func (v visit) click(selector string) {
	v.t.Helper()
	v.Do(chromedp.Click(chromedp.CSS(selector)), browser.Drawn())
}

func (v visit) press(keys string, options ...chromedp.KeyOption) {
	v.t.Helper()
	v.Do(chromedp.KeyEvent(keys, options...), browser.Drawn())
}

func (v visit) set(selector, value string) {
	v.t.Helper()
	v.Do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`for (const field of document.querySelectorAll(%q)) {
		field.value = %q;
		for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, {bubbles: true}));
	}`, selector, value)), browser.Drawn())
}

// want checks the page as it is now.
func (v visit) want(selector, text string) {
	v.t.Helper()
	if got := v.Text(selector); !strings.Contains(got, text) {
		v.t.Errorf("%s shows %q, want %q in it", selector, got, text)
	}
}

// reload opens the page's URL afresh, once it holds the playhead.
func (v visit) reload() {
	v.t.Helper()
	v.Do(chromedp.Poll[chromedp.Void](`(new URLSearchParams(location.hash).get('at') ?? '0') === document.getElementById('scrub').value`))
	v.open(browser.Eval[string](v.Page, "location.hash.slice(1)"))
}

// find returns a point of the page that lies well inside an area which a picture has painted
// in a colour of the theme, or nil.
func (v visit) find(picture, colour string) []float64 {
	v.t.Helper()
	return browser.Eval[[]float64](v.Page, fmt.Sprintf(`import('theme.js').then(({colours}) => {
		const canvas = document.querySelectorAll(%q + ' canvas')[1], box = canvas.getBoundingClientRect();
		const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
		copy.drawImage(canvas, 0, 0);
		const pixels = new Uint32Array(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
		const [r, g, b] = colours[%q].match(/\d+/g).map(Number), wanted = (255 << 24 | b << 16 | g << 8 | r) >>> 0;
		const at = pixels.findIndex((_, i) => [0, 1, -1, canvas.width, -canvas.width].every(by => pixels[i + by] === wanted));
		return at < 0 ? null : [box.left + at %% canvas.width, box.top + Math.floor(at / canvas.width) + 1];
	})`, picture, colour))
}

func playing(v visit) {
	v.open("algorithm=franklin&topology=ring:8&ids=worst&schedule=unit")
	v.want("#explanation", "candidate")
	v.want("#bound", "of at most 64")
	v.want("#position", "step 0 of 80")
	v.press(kb.ArrowRight + kb.ArrowRight)
	v.want("#story", "ID 5 wakes and sends 2 messages")
	v.want("#count", "4")
	v.want("#flight", "Probe(id 5, stage 1)")
	v.want("#node-state", "stage")
	v.click("#back")
	v.want("#position", "step 1 of")
	v.press(kb.ArrowRight, chromedp.KeyModifiers(chromedp.ModifierShift))
	v.want("#stages .current", "2\t4\t2\t16")
	v.click("#mark-forward")
	v.want("#stages .current", "3\t2\t1\t16")
	v.click("#mark-back")
	v.want("#stages .current", "2\t4\t2\t16")
	v.click("#stages tr:last-child")
	v.want("#stages .current", "4\t1\t1\t16")
	v.press(kb.Home)
	v.click("#spacetime")
	v.want("#stages .current", "4\t1\t1\t16")
	v.set("#scrub", "33")
	v.reload()
	v.want("#position", "step 33 of")
	v.press(kb.Home)
	v.set("#speed", "10")
	v.press(" ")
	v.Shows("#position", "step 80 of 80")
	v.want("#count", "64")
	v.want("#announcements", "8 announcements")
}

func everyNetwork(v visit) {
	v.open("")
	for _, text := range append([]string{"ring:200", "tree:120", "complete:40"}, smallNetworks...) {
		report, err := prepared(v.t, catalogue.Spec{Topology: text, Seed: 1}).Simulate(v.t.Context())
		if err != nil {
			v.t.Fatal(err)
		}
		browser.Eval[string](v.Page, fmt.Sprintf(`location.hash = 'topology=%s&at=%d'`, text, report.Messages/2+1))
		v.Shows("#source", text+",")
		v.Do(browser.Drawn())
		v.press(kb.End)
		v.want("#outcome", fmt.Sprintf("ID %d leads", *report.Leader))
		if got := strings.ReplaceAll(v.Text("#count"), ",", ""); got != fmt.Sprint(report.Messages) || v.find("#map", "leader") == nil {
			v.t.Errorf("%s ends with %s messages of %d, and a leader at %v", text, got, report.Messages, v.find("#map", "leader"))
		}
	}
	v.open("algorithm=echo&topology=random:8,12&at=999")
	v.want("#legend", "to parent")
	if v.find("#map", "tree") == nil {
		v.t.Error("the spanning tree is not drawn")
	}
}

func settings(v visit) {
	v.open("")
	v.set("#setup [name=algorithm]", "hypercube")
	v.want("#source", "hypercube:3")
	v.set("#kind", "star")
	v.want("#algorithm", "saturation")
	v.set("#size", "3")
	v.set("[name=ids]", "30, 10, 20")
	v.set("[name=winner]", "max")
	v.set("[name=schedule]", "unit")
	v.set("#setup [name=seed]", "18446744073709551615")
	v.reload()
	v.want("#source", "star:3, unit schedule, seed 18446744073709551615")
	v.want("#outcome", "ID 30 leads")
	v.set("[name=ids]", "1,2")
	v.want("#notice", "2 IDs for 3 nodes")
	browser.Eval[any](v.Page, "history.back()")
	v.Do(chromedp.Poll[chromedp.Void](`document.getElementById('notice').hidden`))
	for address, want := range map[string]string{
		"choices=nonsense": "not of the form", "topology=a.gml&file=AAAA": "damaged", "topology=a.gml": "does not hold it",
		"view=leadership&faults=soon": "not of the form",
	} {
		v.open(address)
		v.want("#notice", want)
	}
}

func pointing(v visit) {
	v.open("algorithm=chang-roberts&topology=ring:3&ids=7,8,9&at=1")
	node, message := v.find("#map", "candidate"), v.find("#map", "message")
	v.Do(chromedp.MouseEvent("mouseMoved", message[0], message[1]))
	v.Shows("#tip", "Nominee(id 7)")
	v.Do(chromedp.MouseClickXY(node[0], node[1]), chromedp.MouseClickXY(message[0], message[1]), browser.Drawn())
	v.want("#story", "ID 8 wakes, receives Nominee(id 7)")
	v.want("#node-name", "ID 7 · undecided")
	v.press("[")
	v.want("#node-name", "ID 9 · asleep")
	for _, keys := range []string{"+", "f"} {
		before := v.find("#map", "candidate")
		if v.press(keys); fmt.Sprint(v.find("#map", "candidate")) == fmt.Sprint(before) {
			v.t.Errorf("the key %s did not change the picture", keys)
		}
	}
}

func adversary(v visit) {
	v.open("algorithm=franklin&topology=ring:4&ids=ascending&schedule=unit&at=4")
	v.click("#flight li:nth-child(5) button")
	v.want("#story", "ID 4 receives Probe(id 3, stage 1) from ID 3")
	v.press("2")
	v.want("#story", "ID 4 receives Probe(id 1, stage 1) from ID 1")
	v.reload()
	v.want("#story", "ID 4 receives Probe(id 1, stage 1) from ID 1")
	v.want("#unchoose", "Undo 2 choices")
	v.click("#unchoose")
	v.click("#forward")
	v.want("#story", "ID 2 receives Probe(id 1, stage 1)")

	// After its own ID, node 2 sends on ID 1, which may overtake it only where links reorder.
	for barred, schedule := range slices.Backward([]string{"unordered", "unit"}) {
		v.open("algorithm=chang-roberts&topology=ring:3&ids=ascending&choices=3:1.1&at=4&schedule=" + schedule)
		if got := browser.Eval[int](v.Page, `document.querySelectorAll('#flight :disabled').length`); got != barred {
			v.t.Errorf("%s: %d messages must wait, want %d", schedule, got, barred)
		}
	}
	v.press("3")
	v.want("#story", "ID 3 receives Nominee(id 1)")
}

func checker(v visit) {
	v.open("algorithm=lamport&topology=complete:2")
	v.click("#check")
	v.Shows("#verdict", "Every schedule ends rightly")
	v.set("[name=schedule]", "unordered")
	v.want("#notice", "needs FIFO links")
	v.click("#check")
	v.Shows("#verdict", "Two leaders")
	v.reload()
	v.want("#outcome", "Two leaders")
	v.want("#story", "becomes the leader")
}

func files(v visit) {
	name := html.EscapeString(hostileName)
	graphml := `<graphml><graph><node id="` + name + `"/><node id="b"/><node id="c"/>
		<edge source="` + name + `" target="b"/><edge source="b" target="c"/></graph></graphml>`
	contents, _ := json.Marshal(graphml)
	v.open("")
	browser.Eval[bool](v.Page, fmt.Sprintf(`{
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([%s], '<i>net.graphml'));
		document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true}));
	}`, contents))
	v.Shows("#source", "<i>net.graphml")
	v.reload()
	v.click("#forward")
	v.want("#story", hostileName)
	v.want("#node-name", hostileName)

	saved := browser.Eval[string](v.Page, `new Promise(resolve => {
		URL.createObjectURL = blob => resolve(blob.text());
		HTMLAnchorElement.prototype.click = () => {};
		document.getElementById('save').click();
	})`)
	if !strings.Contains(saved, "<title>saturation on &lt;i&gt;net.graphml") {
		v.t.Errorf("the saved replay begins %.600q", saved)
	}

	large := filepath.Join(v.t.TempDir(), "large.txt")
	links := []byte("a b\n")
	for range 6000 {
		links = fmt.Appendf(links, "# %x\n", rand.Uint64())
	}
	if err := os.WriteFile(large, links, 0o600); err != nil {
		v.t.Fatal(err)
	}
	v.Do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{large}))
	v.Shows("#notice", "too large for the URL")
	v.want("#source", "large.txt")
}

func tooMuch(v visit) {
	v.open("algorithm=chang-roberts&topology=ring:1000&ids=ascending")
	v.want("#summary", "too large to draw")
	v.want("#summary", "500,500")
	v.set("#size", "100000000")
	v.want("#notice", "try a smaller network")
	v.set("#size", "4")
	v.want("#position", "step 0 of 18")
}

func leadership(v visit) {
	v.open("")
	v.click("#show-leadership")
	v.want("#story", "Nobody leads")
	v.set("#group [name=members]", "3")
	v.click("#mark-forward")
	leader := v.Text("#story")[:1]
	v.want("#story", " leads with token")
	if v.find("#members", "leader") == nil {
		v.t.Error("no leader is drawn")
	}
	v.set("#scrub", "5000")
	v.click(`[aria-label="Freeze ` + leader + `"]`)
	v.want("#story", leader+" is frozen, but its term lasts")
	v.set("#scrub", "12000")
	next := v.Text("#story")[:1]
	if v.want("#story", " leads with token"); next == leader {
		v.t.Errorf("%s still leads", leader)
	}
	v.click(`[aria-label="Thaw ` + leader + `"]`)
	v.click("#forward")
	v.click(`[aria-label="Crash ` + next + `"]`)
	v.click("#links button")
	v.set("#scrub", "20000")
	v.click(`[aria-label="Restart ` + next + `"]`)
	v.click("#links button")
	v.set("#scrub", "29000")
	v.click(`[aria-label="Kill C"]`)
	history := v.Text("#history")
	v.reload()
	v.want("#history", history)
	for _, event := range []string{leader + " thaws", next + " goes down", next + " restarts", "A–B is cut", "A–B heals", "C goes down"} {
		v.want("#history", event)
	}
	v.click("#show-election")
	v.want("#position", "step 0 of")
}

func looks(v visit) {
	background := func() string { return browser.Eval[string](v.Page, "getComputedStyle(document.body).backgroundColor") }
	v.Do(chromedp.EmulateViewport(360, 700))
	for address, picture := range map[string]string{"at=9999": "#map", "view=leadership&members=7&at=9999": "#members"} {
		v.open(address)
		before := background()
		v.click("#theme")
		if background() == before || v.find(picture, "leader") == nil {
			v.t.Errorf("%s: the other theme is not drawn", address)
		}
		if width := browser.Eval[int](v.Page, "document.documentElement.scrollWidth"); width > 360 {
			v.t.Errorf("%s: the page is %d pixels wide in a window of 360", address, width)
		}
	}
}

func replay(v visit) {
	var page bytes.Buffer
	path := filepath.Join(v.t.TempDir(), "run.html")
	if err := cmp.Or(WriteReplay(v.t.Context(), &page, hostileRun(v.t), nil), os.WriteFile(path, page.Bytes(), 0o600)); err != nil {
		v.t.Fatal(err)
	}
	v.Offline()
	v.Do(chromedp.Navigate("file://"+filepath.ToSlash(path)), browser.Drawn())
	v.press(kb.ArrowRight)
	v.want("#story", hostileName+" (ID 1) wakes")
	v.press("1" + kb.End)
	v.want("#outcome", "ID 1 leads")
	if title := browser.Get(v.Page, chromedp.Title()); !strings.Contains(title, hostileName) || v.find("#map", "leader") == nil {
		v.t.Errorf("the title is %q, and the leader at %v", title, v.find("#map", "leader"))
	}
}

//go:build integration

// Package browsertest opens gnaw's report in Chromium. It is apart from the command's other tests, whose binary is also
// the command: the browser's protocol is large, and would be compiled, linked and initialized with it.
package browsertest

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"golang.org/x/tools/txtar"
)

// TestReportInBrowser fuzzes a module, opens its report on a phone's screen, and follows the finding to its line.
func TestReportInBrowser(t *testing.T) {
	page := (&url.URL{Scheme: "file", Path: writeReport(t)}).String()
	ctx := startChromium(t)
	err := chromedp.Listen(ctx, func(event any) {
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if e.Request.URL != page && !strings.HasPrefix(e.Request.URL, "data:") {
				t.Errorf("the page asks for %s", e.Request.URL)
			}
		case *log.EventEntryAdded:
			t.Errorf("the console says: %s", e.Entry.Text)
		case *runtime.EventExceptionThrown, *runtime.EventConsoleAPICalled:
			t.Errorf("the console has %+v", e)
		}
	})
	if err != nil {
		t.Fatal(err)
	}

	do(ctx, t, chromedp.Steps(chromedp.EmulateViewport(360, 740), chromedp.Navigate(page)))
	message := do(ctx, t, chromedp.Text(chromedp.CSS(".finding")))
	do(ctx, t, chromedp.Click(chromedp.CSS(".finding .stack a")))
	line := do(ctx, t, chromedp.Text(chromedp.CSS(":target")))
	inView := do(ctx, t, chromedp.Evaluate[bool](
		`(r => r.height > 0 && r.top >= 0 && r.bottom <= innerHeight)(document.querySelector(":target").getBoundingClientRect())`))
	fits := do(ctx, t, chromedp.Evaluate[bool](`document.documentElement.scrollWidth <= innerWidth`))
	if want := `</pre><img src="missing.png"><script>console.log(1)</script>`; !strings.Contains(message, want) {
		t.Errorf("the finding does not show %s:\n%s", want, message)
	}
	if strings.TrimSpace(line) != "panic(markup)" || !inView || !fits {
		t.Errorf("the link leads to %q; it is in view: %v; the page fits its width: %v", line, inView, fits)
	}
}

func do[T any](ctx context.Context, t *testing.T, action chromedp.Action[T]) T {
	t.Helper()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func writeReport(t *testing.T) string {
	dir := t.TempDir()
	archive, err := txtar.ParseFile("testdata/browser.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range archive.Files {
		if err := os.WriteFile(filepath.Join(dir, f.Name), f.Data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	binary := filepath.Join(t.TempDir(), "gnaw.exe")
	if out, err := exec.Command("go", "build", "-ldflags=-w", "-o", binary, "..").CombinedOutput(); err != nil {
		t.Fatalf("building gnaw: %v\n%s", err, out)
	}
	gnaw := func(want int, args ...string) {
		cmd := exec.Command(binary, args...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != want {
			t.Fatalf("gnaw %s: %v\n%s", args[0], err, out)
		}
	}
	gnaw(1, "run", "--time=5000000x", "--fail-fast")
	gnaw(0, "report", "--html=report.html")
	return filepath.Join(dir, "report.html")
}

func startChromium(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal("this test needs Debian's chromium: ", err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return ctx
}

package browser

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// BenchmarkLargeReport opens a report of 100,000 words, and clicks from its
// overview to a word. The baseline is the same for the 21 words of the vending machine.
//
//	go -C browser test -run '^$' -bench LargeReport -benchtime 1x .
func BenchmarkLargeReport(b *testing.B) {
	const states, events = 100, 10 // so 100 × 10³ words at k=3
	random := rand.New(rand.NewPCG(1, 1))
	var model, suite strings.Builder
	fmt.Fprintln(&model, "stateDiagram-v2\n[*] --> s0")
	for from := range states {
		fmt.Fprintf(&model, "s%d --> s%d : event0\n", from, (from+1)%states)
		for event := 1; event < events; event++ {
			fmt.Fprintf(&model, "s%d --> s%d : event%d\n", from, random.IntN(states), event)
		}
	}
	fmt.Fprintln(&suite, "tests:")
	for i := range 200 {
		fmt.Fprintf(&suite, "- {name: walk %d, stream: [event0", i)
		for range 200 {
			fmt.Fprintf(&suite, ", event%d", random.IntN(events))
		}
		fmt.Fprintln(&suite, "]}")
	}
	large := report(b, "cover", writeFile(b, "large.mmd", model.String()), "-s", writeFile(b, "walks.yaml", suite.String()), "-k", "3")
	small := report(b, vending...)
	info, err := os.Stat(large)
	require.NoError(b, err)

	openAndClick(b, small) // the browser's first page is slow
	var baseline, wall, cpu float64
	for b.Loop() {
		baseline += openAndClick(b, small).wall
		took := openAndClick(b, large)
		wall, cpu = wall+took.wall, cpu+took.cpu
		require.Equal(b, "100,000", took.words)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(info.Size())/(1<<20), "MiB")
	b.ReportMetric(wall/float64(b.N), "s")
	b.ReportMetric(cpu/float64(b.N), "cpu-s")
	b.ReportMetric(wall/baseline, "x-small-report")
}

type visit struct {
	wall, cpu float64 // in seconds; the second is of the page's process
	words     string
}

func openAndClick(b *testing.B, file string) visit {
	p := newPage(b)
	chromium, ok := p.tab.(chromiumTab)
	if !ok {
		b.Skip("only Chromium tells the time of a page's process")
	}
	_, err := chromedp.Call(chromium.ctx, performance.Enable, performance.EnableParams{})
	require.NoError(b, err)
	start := time.Now()
	p.visit(address(file))
	p.click(".action")
	v := visit{wall: time.Since(start).Seconds(), words: p.text("[data-show=all] .tally")}
	require.NotEmpty(b, p.texts(".detail .witness"))

	result, err := chromedp.Call(chromium.ctx, performance.GetMetrics, cdp.Empty{})
	require.NoError(b, err)
	for _, metric := range result.Metrics {
		if metric.Name == "ProcessTime" {
			v.cpu = metric.Value
		}
	}
	return v
}

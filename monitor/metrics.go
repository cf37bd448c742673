package monitor

import (
	"net/http"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// maxScrapes is how many requests for /metrics are served at once.
const maxScrapes = 16

// metric is one series, computed when it is scraped so that it is never stale.
type metric struct {
	desc  *prometheus.Desc
	kind  prometheus.ValueType
	value func(snapshot) float64
}

func (m *Monitor) defineMetrics() []metric {
	labels := prometheus.Labels{
		"election": strings.ToValidUTF8(m.election, "\uFFFD"),
		"name":     strings.ToValidUTF8(m.store.Name(), "\uFFFD"),
	}
	desc := func(name, help string) *prometheus.Desc { return prometheus.NewDesc(name, help, nil, labels) }
	const gauge, counter = prometheus.GaugeValue, prometheus.CounterValue
	return []metric{
		{desc("primus_leader", "1 if this process holds a valid term."), gauge,
			func(s snapshot) float64 { return oneIf(s.remaining > 0) }},
		{desc("primus_has_leader", "1 if this process knows of a leader."), gauge,
			func(s snapshot) float64 { return oneIf(s.leader.Name != "") }},
		{desc("primus_ready", "1 if this process can take part in the election."), gauge,
			func(snapshot) float64 { return oneIf(m.store.Ready() == nil) }},
		{desc("primus_token", "The fencing token of the leader, or 0 without one."), gauge,
			func(s snapshot) float64 { return float64(s.leader.Token) }},
		{desc("primus_term_remaining_seconds", "How long this process's term holds without a renewal."), gauge,
			func(s snapshot) float64 { return s.remaining.Seconds() }},
		{desc("primus_lease_seconds", "How long a silent leader keeps its term."), gauge,
			func(snapshot) float64 { return m.store.Lease().Seconds() }},
		{desc("primus_terms_total", "Terms that this process has won."), counter,
			func(s snapshot) float64 { return float64(s.terms) }},
		{desc("primus_leader_changes_total", "Terms of any member that this process has seen begin."), counter,
			func(s snapshot) float64 { return float64(s.leaders) }},
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// Describe implements [prometheus.Collector].
func (m *Monitor) Describe(descs chan<- *prometheus.Desc) {
	for _, metric := range m.metrics {
		descs <- metric.desc
	}
}

// Collect implements [prometheus.Collector].
func (m *Monitor) Collect(metrics chan<- prometheus.Metric) {
	now := m.snapshot()
	for _, metric := range m.metrics {
		metrics <- prometheus.MustNewConstMetric(metric.desc, metric.kind, metric.value(now))
	}
}

func (m *Monitor) metricsHandler() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(m, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapes})
}

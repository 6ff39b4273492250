"""Prometheus metrics, for the whole store or for one org. They hold counts, and no name of any tenant's."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from prometheus_client import Histogram, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

from quoth.records import StoreStatus

BUCKETS = (0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


def _latency() -> Histogram:
    labels = ("method", "route", "status")
    return Histogram("quoth_request_seconds", "Time to answer a request.", labels, buckets=BUCKETS, registry=None)


class Metrics:
    def __init__(self) -> None:
        self._latency: dict[str | None, Histogram] = defaultdict(_latency)  # by org; under None, all requests

    def observe(self, org: str | None, method: str, route: str, status: int, seconds: float) -> None:
        for whose in {None, org}:
            self._latency[whose].labels(method, route, status).observe(seconds)

    def render(self, org: str | None, status: StoreStatus) -> bytes:
        return generate_latest(_Snapshot(status, self._latency[org]))


@dataclass(frozen=True)
class _Snapshot:
    status: StoreStatus
    latency: Histogram

    def collect(self) -> Iterator[Metric]:
        status, calls = self.status, self.status.calls
        waited = time.time() - status.oldest_queued_at.timestamp() if status.oldest_queued_at else 0
        yield GaugeMetricFamily("quoth_backlog_jobs", "Jobs that are queued or running.", status.jobs["queued"])
        yield GaugeMetricFamily("quoth_oldest_job_seconds", "The age of the oldest of those.", max(0, waited))
        yield GaugeMetricFamily("quoth_paused", "1 if jobs wait for something that is down.", int(bool(status.paused)))
        yield _by_label(GaugeMetricFamily, "quoth_jobs", "Jobs in the ledger.", "outcome", status.jobs)
        yield GaugeMetricFamily("quoth_spaces", "Spaces.", status.spaces)
        yield GaugeMetricFamily("quoth_messages", "Stored messages.", status.messages)
        yield _by_label(GaugeMetricFamily, "quoth_memories", "Memories.", "status", status.memories)
        yield CounterMetricFamily("quoth_model_calls", "Calls to a language model.", calls["calls"])
        yield CounterMetricFamily("quoth_model_seconds", "Time spent in those calls.", calls["latency_ms"] / 1000)
        used = {"input": calls["input_tokens"], "output": calls["output_tokens"]}
        yield _by_label(CounterMetricFamily, "quoth_model_tokens", "Tokens in those calls.", "direction", used)
        yield from self.latency.collect()


def _by_label(
    family: type[GaugeMetricFamily | CounterMetricFamily], name: str, text: str, label: str, counts: Mapping[str, int]
) -> Metric:
    metric = family(name, text, labels=[label])
    for value, count in counts.items():
        metric.add_metric([value], count)
    return metric

-- Ends wrk's output with one line of JSON for load.py. Every workload requires this file.
function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"microseconds": %d, "answers": %d, "bytes": %d, "refused": %d, "broken": %d, "p50": %d, "p99": %d}',
    summary.duration, summary.requests, summary.bytes, errors.status,
    errors.connect + errors.read + errors.write + errors.timeout,
    latency:percentile(50), latency:percentile(99)))
end

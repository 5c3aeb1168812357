# Prometheus alert rules for Weir, whether it is scraped on its admin port or through Micrometer.
# They take the servers of one job for one application. The thresholds are a place to start.
# After an edit, run: promtool test rules alerts-test.yaml
groups:
  - name: weir
    rules:
      - alert: WeirRulesRejected
        expr: weir_rules_valid == 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} keeps its old rules."
          description: Its log and its admin page say what is wrong with the file. Mend it before the server restarts.

      # The wait leaves time for a new file to reach every server.
      - alert: WeirRulesDiffer
        expr: min by (job) (weir_rules_digest) != max by (job) (weir_rules_digest)
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "The servers of {{ $labels.job }} have different rules."
          description: Compare weir_rules_digest by instance, and give them all the same file and variables.

      - alert: WeirNeedsRestart
        expr: weir_rules_awaiting_restart > 0
        for: 1h
        labels:
          severity: info
        annotations:
          summary: "{{ $labels.instance }} has edits that wait for a restart."
          description: Its log names them. Restart it, or take the edits back.

      - alert: WeirLimitNotApplied
        expr: weir_unapplied_limits > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} has limits that cannot apply."
          description: Its log and its admin page name them, and say why.

      - alert: WeirRedisUnreachable
        expr: weir_redis_breaker_open == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot reach Redis."
          description: Each limit does what its on-outage says until Redis answers. Check Redis and the network.

      # This catches a Redis that fails too seldom to keep the breaker open.
      # The wait is longer than the range, so one short outage does not set it off.
      - alert: WeirDecidesWithoutRedis
        expr: |
          sum by (job, instance) (rate(weir_degraded_decisions_total[5m]))
            / sum by (job, instance) (rate(weir_decisions_total[5m])) > 0.01
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} makes over 1% of its decisions without Redis."
          description: Those decisions are not exact across servers. Check Redis's load and the store's timeout.

      # The admin port gives the first of these names, and Micrometer the second.
      - alert: WeirRedisSlow
        expr: |
          max by (job, instance) (
            weir_redis_latency_seconds{quantile="0.99"} or weir_redis_latency_percentile_seconds{phi="0.99"}
          ) > 0.025
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Over 1% of the calls from {{ $labels.instance }} to Redis take more than 25 ms."
          description: Requests wait for these calls. Check Redis's load and the network.

      # Blocked addresses and shed requests are left out, since only their refusals are counted.
      - alert: WeirRefusesMany
        expr: |
          sum by (job, limit) (rate(weir_decisions_total{outcome="refused", limit!="(blocked)", limit!="(overload)"}[5m]))
            / sum by (job, limit) (rate(weir_decisions_total[5m])) > 0.25
          and sum by (job, limit) (rate(weir_decisions_total{outcome="refused"}[5m])) > 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Limit {{ $labels.limit }} of {{ $labels.job }} refuses over a quarter of its requests."
          description: See on the admin page whether one client is refused, or the limit is too low for many.

      - alert: WeirOverloaded
        expr: weir_overload_limit > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} has more requests than it can carry."
          description: Look for a slow dependency or a heavy client, or add servers.

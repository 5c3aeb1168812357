# Cases for alerts.yaml. Run them with: promtool test rules alerts-test.yaml
# Each series has one value a minute.
rule_files: [alerts.yaml]
tests:
  # A broken file fires until it is mended.
  - interval: 1m
    input_series:
      - series: 'weir_rules_valid{job="shop", instance="a"}'
        values: 1 0x5 1x5
      - series: 'weir_rules_valid{job="shop", instance="b"}'
        values: 1x12
    alert_rule_test:
      - {alertname: WeirRulesRejected, eval_time: 2m, exp_alerts: []}
      - alertname: WeirRulesRejected
        eval_time: 4m
        exp_alerts:
          - exp_labels: {job: shop, instance: a, severity: warning}
            exp_annotations:
              summary: a keeps its old rules.
              description: Its log and its admin page say what is wrong with the file. Mend it before the server restarts.
      - {alertname: WeirRulesRejected, eval_time: 8m, exp_alerts: []}

  # Digests that differ by one fire within a job, and never between jobs.
  - interval: 1m
    input_series:
      - series: 'weir_rules_digest{job="shop", instance="a"}'
        values: 4294967295x30
      - series: 'weir_rules_digest{job="shop", instance="b"}'
        values: 4294967294x20 4294967295x9
      - series: 'weir_rules_digest{job="blog", instance="c"}'
        values: 7x30
    alert_rule_test:
      - {alertname: WeirRulesDiffer, eval_time: 14m, exp_alerts: []}
      - alertname: WeirRulesDiffer
        eval_time: 16m
        exp_alerts:
          - exp_labels: {job: shop, severity: warning}
            exp_annotations:
              summary: The servers of shop have different rules.
              description: Compare weir_rules_digest by instance, and give them all the same file and variables.
      - {alertname: WeirRulesDiffer, eval_time: 22m, exp_alerts: []}

  # An edit that has waited for an hour fires until the restart.
  - interval: 1m
    input_series:
      - series: 'weir_rules_awaiting_restart{job="shop", instance="a"}'
        values: 1x65 0x5
      - series: 'weir_rules_awaiting_restart{job="shop", instance="b"}'
        values: 0x71
    alert_rule_test:
      - {alertname: WeirNeedsRestart, eval_time: 59m, exp_alerts: []}
      - alertname: WeirNeedsRestart
        eval_time: 61m
        exp_alerts:
          - exp_labels: {job: shop, instance: a, severity: info}
            exp_annotations:
              summary: a has edits that wait for a restart.
              description: Its log names them. Restart it, or take the edits back.
      - {alertname: WeirNeedsRestart, eval_time: 67m, exp_alerts: []}

  # A limit that cannot apply fires until it does.
  - interval: 1m
    input_series:
      - series: 'weir_unapplied_limits{job="shop", instance="a"}'
        values: 2x7 0x5
      - series: 'weir_unapplied_limits{job="shop", instance="b"}'
        values: 0x13
    alert_rule_test:
      - {alertname: WeirLimitNotApplied, eval_time: 4m, exp_alerts: []}
      - alertname: WeirLimitNotApplied
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: shop, instance: a, severity: warning}
            exp_annotations:
              summary: a has limits that cannot apply.
              description: Its log and its admin page name them, and say why.
      - {alertname: WeirLimitNotApplied, eval_time: 9m, exp_alerts: []}

  # An outage fires, and a breaker that is open for one scrape does not.
  - interval: 1m
    input_series:
      - series: 'weir_redis_breaker_open{job="shop", instance="a"}'
        values: 0 1x3 0x3
      - series: 'weir_redis_breaker_open{job="shop", instance="b"}'
        values: 0 0 0 1 0x4
    alert_rule_test:
      - {alertname: WeirRedisUnreachable, eval_time: 1m, exp_alerts: []}
      - alertname: WeirRedisUnreachable
        eval_time: 3m
        exp_alerts:
          - exp_labels: {job: shop, instance: a, severity: critical}
            exp_annotations:
              summary: a cannot reach Redis.
              description: Each limit does what its on-outage says until Redis answers. Check Redis and the network.
      - {alertname: WeirRedisUnreachable, eval_time: 6m, exp_alerts: []}

  # A steady 5% fires. A steady 0.5% does not, and nor does one short outage.
  - interval: 1m
    input_series:
      - series: 'weir_decisions_total{job="shop", instance="a", limit="api", outcome="allowed"}'
        values: 0+1000x20
      - series: 'weir_degraded_decisions_total{job="shop", instance="a", limit="api"}'
        values: 0+50x20
      - series: 'weir_decisions_total{job="shop", instance="b", limit="api", outcome="allowed"}'
        values: 0+1000x20
      - series: 'weir_degraded_decisions_total{job="shop", instance="b", limit="api"}'
        values: 0+5x20
      - series: 'weir_decisions_total{job="shop", instance="c", limit="api", outcome="allowed"}'
        values: 0+1000x20
      - series: 'weir_degraded_decisions_total{job="shop", instance="c", limit="api"}'
        values: 0x11 900x8
    alert_rule_test:
      - {alertname: WeirDecidesWithoutRedis, eval_time: 9m, exp_alerts: []}
      - alertname: WeirDecidesWithoutRedis
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: shop, instance: a, severity: warning}
            exp_annotations:
              summary: a makes over 1% of its decisions without Redis.
              description: Those decisions are not exact across servers. Check Redis's load and the store's timeout.

  # A slow Redis fires under the admin port's name and under Micrometer's. Rarer delays and an idle server do not.
  - interval: 1m
    input_series:
      - series: 'weir_redis_latency_seconds{job="shop", instance="a", quantile="0.99"}'
        values: 0.04x15
      - series: 'weir_redis_latency_percentile_seconds{job="shop", instance="b", phi="0.99"}'
        values: 0.04x15
      - series: 'weir_redis_latency_seconds{job="shop", instance="c", quantile="0.99"}'
        values: 0.002x15
      - series: 'weir_redis_latency_seconds{job="shop", instance="c", quantile="0.999"}'
        values: 0.04x15
      - series: 'weir_redis_latency_seconds{job="shop", instance="d", quantile="0.99"}'
        values: NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN
    alert_rule_test:
      - {alertname: WeirRedisSlow, eval_time: 9m, exp_alerts: []}
      - alertname: WeirRedisSlow
        eval_time: 11m
        exp_alerts:
          - exp_labels: {job: shop, instance: a, severity: warning}
            exp_annotations:
              summary: Over 1% of the calls from a to Redis take more than 25 ms.
              description: Requests wait for these calls. Check Redis's load and the network.
          - exp_labels: {job: shop, instance: b, severity: warning}
            exp_annotations:
              summary: Over 1% of the calls from b to Redis take more than 25 ms.
              description: Requests wait for these calls. Check Redis's load and the network.

  # Half of a busy limit fires. A small share, a quiet limit, a shadow limit and blocked addresses do not.
  - interval: 1m
    input_series:
      - series: 'weir_decisions_total{job="shop", instance="a", limit="api", outcome="allowed"}'
        values: 0+600x20
      - series: 'weir_decisions_total{job="shop", instance="a", limit="api", outcome="refused"}'
        values: 0+600x20
      - series: 'weir_decisions_total{job="shop", instance="a", limit="search", outcome="allowed"}'
        values: 0+6000x20
      - series: 'weir_decisions_total{job="shop", instance="a", limit="search", outcome="refused"}'
        values: 0+600x20
      - series: 'weir_decisions_total{job="shop", instance="a", limit="login", outcome="refused"}'
        values: 0+6x20
      - series: 'weir_decisions_total{job="shop", instance="a", limit="trial", outcome="shadow-refused"}'
        values: 0+600x20
      - series: 'weir_decisions_total{job="shop", instance="a", limit="(blocked)", outcome="refused"}'
        values: 0+600x20
    alert_rule_test:
      - {alertname: WeirRefusesMany, eval_time: 9m, exp_alerts: []}
      - alertname: WeirRefusesMany
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: shop, limit: api, severity: warning}
            exp_annotations:
              summary: Limit api of shop refuses over a quarter of its requests.
              description: See on the admin page whether one client is refused, or the limit is too low for many.

  # A server that stays overloaded fires, and a healthy one does not.
  - interval: 1m
    input_series:
      - series: 'weir_overload_limit{job="shop", instance="a"}'
        values: 15x10
      - series: 'weir_overload_limit{job="shop", instance="b"}'
        values: 0x10
    alert_rule_test:
      - {alertname: WeirOverloaded, eval_time: 4m, exp_alerts: []}
      - alertname: WeirOverloaded
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: shop, instance: a, severity: warning}
            exp_annotations:
              summary: a has more requests than it can carry.
              description: Look for a slow dependency or a heavy client, or add servers.

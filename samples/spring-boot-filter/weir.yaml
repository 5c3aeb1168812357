store:
  redis: ${REDIS_URL:-}            # empty: count in memory
  timeout: ${REDIS_TIMEOUT:-250ms}
limits:
  forecast:
    http: GET /forecast
    rate: 3/h
    algorithm: fixed-window

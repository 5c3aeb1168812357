# Counts are kept in memory. Set WEIR_REDIS to share them between servers.
# A request without an X-Api-Key header is counted under its address.
limits:
  api:
    http: /api/**
    rate: 5/min
    key: header:X-Api-Key

  # A text costs money, so it must pass this limit as well as the one above.
  sms:
    http: POST /api/sms
    rate: 2/h
    key: header:X-Api-Key

  catalog:
    http: GET /catalog
    rate: 8/s
    algorithm: token-bucket
    key: header:X-Api-Key

  # A rehearsal: the admin page shows whom it would refuse, and nobody is.
  catalog-total:
    http: GET /catalog
    rate: 14/s
    algorithm: token-bucket
    key: global
    shadow: true

# Port 0 takes any free port, and the log says which.
admin:
  listen: 127.0.0.1:0
  token: ${WEIR_TOKEN:-}

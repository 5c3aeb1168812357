# Counts are kept in memory. Set WEIR_REDIS to share them between servers.
# A request without an X-Api-Key header is counted under its address.
limits:
  api:
    http: /api/**
    rate: 5/min
    algorithm: sliding-window
    key: header:X-Api-Key

  # A text costs money, so it must pass this limit as well as the one above.
  sms:
    http: POST /api/sms
    rate: 2/h
    algorithm: sliding-window
    key: header:X-Api-Key

server.address: 127.0.0.1
spring.main.banner-mode: off

forecast.radar-rate: 2/h

weir:
  store:
    redis: ${REDIS_URL:}           # empty: count in memory
  limits:
    forecast:
      http: GET /forecast
      rate: 3/h

weir:
  store:
    redis: ${production.redis}
  admin:
    listen: ${production.admin}
  limits:
    pages:
      http: /page
      rate: 1/day

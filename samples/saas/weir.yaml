# The whole policy. The numbers are small, so that each limit can be met by hand.
store:
  redis: ${REDIS_URL:-}
  secret: ${WEIR_SECRET:-}        # without one, a phone number can be guessed from its key
  timeout: ${REDIS_TIMEOUT:-250ms}

http:
  trusted-proxies: [127.0.0.1]    # the load balancer

limits:
  # A request is charged to all of its limits or to none, so a user who
  # is refused here takes nothing from the organisation.
  user:
    http: /api/**
    key: principal
    rate: 10/h
    plan: attribute:plan
    plans: {pro: 100/h}

  organisation:
    http: /api/**
    key: attribute:organisation
    rate: 15/h
    plan: attribute:plan
    plans: {pro: 1000/h}

  login:
    http: POST /login
    key: [form:username, ip]      # by name alone, a stranger could lock its owner out
    normalize: lowercase
    rate: 5/15m
    count: redirect:/login?error  # how Spring Security answers a wrong password
    clear-on: redirect:/api/me    # and a right one
    ban: 1h

  sms:
    http: POST /api/sms
    key: json:phone
    normalize: phone
    on-missing-key: reject
    rate: 5/min

  monthly-sms:
    http: POST /api/sms
    key: attribute:organisation
    rate: 3/month
    time-zone: Europe/Berlin
    plan: provider                # Billing.java gives the plan and the billing day
    plans: {free: 3/month, pro: 1000/month}

  tokens:
    http: POST /api/chat
    key: attribute:organisation
    rate: 500/month
    plan: provider
    plans: {free: 500/month, pro: 100000/month}
    estimate: json:maxTokens      # charged first, so parallel streams stay within the quota
    cost: attribute:tokens        # settled when the stream ends
    alert-at: [80%, 100%]
    refusal: {status: 402}

  unwanted-bots:
    http: /**
    when:
      header: {User-Agent: "*GPTBot*"}
    rate: 0/s
    refusal: {status: 403}

  export:
    http: GET /api/export
    key: attribute:organisation
    cost: attribute:rows          # set by the controller, once it knows
    rate: 1000/h
    plan: attribute:plan
    plans: {pro: 100000/h}

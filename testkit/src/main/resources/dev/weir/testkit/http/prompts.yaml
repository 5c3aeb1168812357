# The rules of PromptContract, which needs the default of http.max-body.
limits:
  # It gives up on a long body, and must leave all of it for the next limit.
  watch: {http: /**/prompt/watched, rate: 1/h, key: "json:model", shadow: true}
  tokens:
    http: /**/prompt/*
    key: header:X-Api-Key
    rate: 1000/h
    cost: attribute:tokens
    estimate: json:max_tokens
  login: {http: /**/login, rate: 5/h, key: "json:model"}

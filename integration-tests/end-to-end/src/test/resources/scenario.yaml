# These limits are added to those of HttpContract.
# Every period outlasts a test run, and opens with the first request.
limits:
  by-header:
    http: /by-header
    rate: 2/h
    algorithm: fixed-window
    key: header:X-Api-Key
  by-user:
    http: /account
    rate: 2/h
    algorithm: fixed-window
    key: principal
  here:
    http: /here
    context: /shop
    rate: 1/h
    algorithm: fixed-window
  there:
    http: /there
    context: /warehouse
    rate: 1/h
    algorithm: fixed-window
  once:
    http: /once/**
    rate: 2/h
    algorithm: fixed-window
    key: header:X-Api-Key
  by-tenant:
    http: /by-tenant
    rate: 1/h
    algorithm: fixed-window
    key: resolver:tenant
  by-form:
    http: [/echo/form, /unparsed/**]
    rate: 1000/h
    algorithm: fixed-window
    key: form:user
    on-missing-key: reject
  by-json:
    http: /echo/json
    rate: 1000/h
    algorithm: fixed-window
    key: json:user
    on-missing-key: reject
  watched:
    http: /echo/shadow
    rate: 1/h
    algorithm: fixed-window
    key: form:user
    shadow: true
  failures:
    http: /attempt/login
    rate: 100/h
    algorithm: fixed-window
    key: header:X-Api-Key
    count: [299, 403, "redirect:/login?error", "exception:SecurityException"] # with a success among them, it sends headers
  rows:
    http: /attempt/export
    rate: 100/h
    algorithm: fixed-window
    key: header:X-Api-Key
    cost: attribute:rows
  single:
    http: /single/**
    algorithm: concurrency
    max: 1
    key: header:X-Api-Key
  report:
    methods: dev.weir.samples.scenario.Reports#export
    rate: 1/h
    algorithm: fixed-window
    key: header:X-Api-Key
  statement:
    methods: dev.weir.samples.scenario.Reports#statement
    rate: 1/h
    algorithm: fixed-window
    key: principal
  download-slot:
    http: [/attempt/download, /attempt/download-slot]
    algorithm: concurrency
    max: 1
    key: header:X-Api-Key
  download:
    http: [/attempt/download, /attempt/downloaded]
    rate: 100/h
    algorithm: fixed-window
    key: header:X-Api-Key
    count: [success]

# Every period outlasts a test run, and opens with the first request.
limits:
  by-ip:
    http: GET /by-ip
    rate: 2/h
    algorithm: fixed-window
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

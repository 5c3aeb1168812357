# In force in the JVM that runs the integration tests.
limits:
  wildcard: {methods: "*.MethodRulesIT.*Reports#export*", rate: 2/d, key: global}
  overload: {methods: "*.MethodRulesIT.Mail#send(String, int[])", rate: 2/d, key: global}
  interface: {methods: dev.weir.agent.MethodRulesIT.Payments#pay, rate: 2/d, key: global}
  jdk-interface: {methods: java.nio.file.PathMatcher#matches, rate: 2/d, key: global}
  property: {methods: "*.MethodRulesIT.Texts#send", rate: 2/d, key: arg:1.phone}
  by-address: {methods: "*.MethodRulesIT.Jobs#run", rate: 2/d}
  overloads: {methods: "*.MethodRulesIT.Printer#print", rate: 2/d, key: global}
  overridden: {rate: 3/d}
  defined: {rate: 6/d, key: global}
  old-classes: {methods: old.Version*#call, rate: 2/d, key: arg:0}
  failed-calls: {rate: 2/d, key: global, count: "exception:IllegalStateException"}
  failed-futures: {rate: 2/d, key: global, count: "exception:IOException"}

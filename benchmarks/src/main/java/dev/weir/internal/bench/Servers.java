package dev.weir.internal.bench;

import dev.weir.testkit.RedisServer;
import java.util.List;
import java.util.regex.Pattern;

/** The Redis of a race: one server, or the masters of a cluster. */
record Servers(List<RedisServer> nodes) {
  /** What the servers have done, added up. */
  record Usage(double cpuSeconds, double scriptCalls) {
    static final Usage NONE = new Usage(0, 0);

    Usage since(Usage before) {
      return new Usage(cpuSeconds - before.cpuSeconds, scriptCalls - before.scriptCalls);
    }
  }

  String url() {
    return nodes.get(0).url();
  }

  boolean isCluster() {
    return nodes.size() > 1;
  }

  String version() {
    return nodes
        .get(0)
        .call("INFO", "server")
        .text()
        .replaceFirst("(?s).*?redis_version:(\\S+).*", "$1");
  }

  void flush() {
    nodes.forEach(node -> node.call("FLUSHALL"));
  }

  Usage usage() {
    return new Usage(
        sum("cpu", "used_cpu_(?:sys|user):"), sum("commandstats", "cmdstat_eval\\w*:calls="));
  }

  private double sum(String report, String label) {
    Pattern figure = Pattern.compile(label + "([\\d.]+)");
    return nodes.stream()
        .flatMap(node -> figure.matcher(node.call("INFO", report).text()).results())
        .mapToDouble(match -> Double.parseDouble(match.group(1)))
        .sum();
  }
}

package dev.weir.testkit;

import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Counts the commands that a Redis runs, those inside scripts included. */
public final class CommandCounts {
  private static final Pattern LINE = Pattern.compile("cmdstat_([^:]+):calls=(\\d+)");

  private CommandCounts() {}

  /** How often each command, in lower case, ran during the work. */
  public static Map<String, Long> during(RedisConnection redis, Runnable work) {
    redis.call("CONFIG", "RESETSTAT");
    work.run();
    return LINE.matcher(redis.call("INFO", "commandstats").text())
        .results()
        .filter(line -> !line.group(1).startsWith("config"))
        .collect(Collectors.toMap(line -> line.group(1), line -> Long.valueOf(line.group(2))));
  }
}

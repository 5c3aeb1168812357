package dev.weir.internal.cli.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/** A made-up request, and the ways in which servers would log it. */
record Visit(
    Instant time,
    String client,
    String user,
    String method,
    String path,
    String query,
    int status,
    String agent) {
  private static final List<String> ODD =
      List.of("a", "Z9", " ", "\"", "\\", "é", "ин", "😀", "] \"", "{", ",", "%", "\\x41");

  static Visit random(Random random) {
    return new Visit(
        Instant.ofEpochSecond(1_700_000_000L + random.nextInt(200_000_000)),
        random.nextBoolean()
            ? "192.0.2." + random.nextInt(256)
            : "2001:db8::" + random.nextInt(9_999),
        pick(random, List.of("ann", "café", "ann lee")),
        pick(random, List.of("GET", "POST", "DELETE")),
        "/api/" + random.nextInt(1_000),
        "q=a%20" + random.nextInt(1_000),
        200 + random.nextInt(400),
        Stream.generate(() -> pick(random, ODD))
            .limit(random.nextInt(6))
            .collect(joining("", "Agent/", ".")));
  }

  String target() {
    return path + "?" + query;
  }

  String request() {
    return method + " " + target() + " HTTP/1.1";
  }

  String time(String pattern, int zoneHours) {
    return DateTimeFormatter.ofPattern(pattern, Locale.US)
        .format(time.atOffset(ZoneOffset.ofHours(zoneHours)));
  }

  String localTime() {
    return time("dd/MMM/yyyy:HH:mm:ss Z", -7);
  }

  /** As nginx escapes. */
  static String hex(String text) {
    StringBuilder escaped = new StringBuilder();
    for (byte each : text.getBytes(UTF_8)) {
      escaped.append(
          each < ' ' || each == '"' || each == '\\' ? "\\x%02X".formatted(each) : (char) each);
    }
    return escaped.toString();
  }

  /** As Tomcat escapes, which is also JSON. */
  static String slashed(String text) {
    return text.chars()
        .mapToObj(
            c ->
                c > '~' || c < ' '
                    ? "\\u" + "%04x".formatted(c)
                    : (c == '"' || c == '\\' ? "\\" : "") + (char) c)
        .collect(joining());
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}

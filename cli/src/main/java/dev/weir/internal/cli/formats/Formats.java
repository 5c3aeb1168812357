package dev.weir.internal.cli.formats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the format of a log, by trying each that is known on its first lines. */
public final class Formats {
  private static final int MAX_WRAPPERS = 3;
  private static final String ALB =
      "$type $time $elb $remote_addr:$remote_port $target $to_target $at_target $from_target $status"
          + " $target_status $received $sent \"$request\" \"$http_user_agent\"";
  private static final String ENVOY_HEADERS =
      "\"$http_x_forwarded_for\" \"$http_user_agent\" \"$http_x_request_id\" \"$http_host\" \"$upstream\"";

  /** The makers' defaults. Of two that read the same lines, the first has more of them right. */
  private static final List<Syntax> PATTERNS =
      List.of(
          // Its first time is that of the answer. Newer lines also say when the request came.
          LogPatterns.parse(
              "ALB",
              ALB + " $tls \"$trace\" \"$domain\" \"$certificate\" $priority $start_time \""),
          LogPatterns.parse("ALB", ALB),
          LogPatterns.parse(
              "Envoy (Istio)",
              "[$start_time] \"$request\" $status $flags \"$failure\" $sizes "
                  + ENVOY_HEADERS
                  + " $cluster $upstream_local $local $remote_addr:$remote_port $rest"),
          LogPatterns.parse(
              "Envoy", "[$start_time] \"$request\" $status $figures " + ENVOY_HEADERS),
          LogPatterns.parse(
              "HAProxy",
              "$remote_addr:$remote_port [$time_local] $frontend $backend $timers $status $figures \"$request\""));

  /** A format, and how many lines of the sample it has read. */
  public record Match(Format format, long entries) {}

  private final Mapping mapping;
  private final @Nullable Syntax given;

  /** Takes the pattern from {@code --log-format}, if there is one. */
  public Formats(Mapping mapping, @Nullable String pattern) {
    this.mapping = mapping;
    this.given = pattern == null ? null : LogPatterns.parse("the given format", pattern);
  }

  /** The format that reads most of these lines. It is ready to read them again. */
  public Match detect(List<String> sample) {
    List<Wrapper> wrappers = wrappersOf(sample);
    Match best = null;
    // A pattern may begin with what looks like a wrapper, so fewer of them are tried too.
    for (int depth = wrappers.size(); depth >= 0; depth--) {
      List<Wrapper> outer = wrappers.subList(0, depth);
      List<String> contents = unwrap(sample, outer);
      for (Syntax syntax : syntaxes(contents)) {
        Match match = trial(new Format(outer, syntax, mapping), sample);
        if (best == null || score(match) > score(best)) {
          best = match;
        }
        if (best.entries() == contents.size()) {
          return best;
        }
      }
    }
    return Objects.requireNonNull(best);
  }

  private List<Syntax> syntaxes(List<String> contents) {
    if (given != null) {
      return List.of(given);
    }
    Syntax combined = new CombinedSample(contents, mapping.proxies().trusted()).syntax();
    return Stream.concat(Stream.of(combined, new JsonSyntax(), new W3cSyntax()), PATTERNS.stream())
        .toList();
  }

  private static Match trial(Format format, List<String> sample) {
    long entries = 0;
    for (String line : sample) {
      String content = format.content(line);
      entries += content.isEmpty() || format.parse(content, 0) == null ? 0 : 1;
    }
    format.rewind();
    return new Match(format, entries);
  }

  /** Of those that read nothing, one that can say what is missing is the best. */
  private static long score(Match match) {
    return match.entries() > 0 ? 1 + match.entries() : match.format().hint().isPresent() ? 1 : 0;
  }

  private static List<Wrapper> wrappersOf(List<String> sample) {
    List<Wrapper> found = new ArrayList<>();
    for (int depth = 0; depth < MAX_WRAPPERS && depth == found.size(); depth++) {
      List<String> contents = unwrap(sample, found);
      Arrays.stream(Wrapper.values())
          .filter(wrapper -> 2 * contents.stream().filter(wrapper::wraps).count() > contents.size())
          .findFirst()
          .ifPresent(found::add);
    }
    return found;
  }

  private static List<String> unwrap(List<String> lines, List<Wrapper> wrappers) {
    return lines.stream()
        .map(new Unwrapper(wrappers)::unwrap)
        .filter(line -> !line.isEmpty())
        .toList();
  }
}

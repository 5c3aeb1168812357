package dev.weir.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.adapter.Call;
import dev.weir.internal.config.Configuration;
import dev.weir.internal.rules.request.DescribedRequest;
import dev.weir.internal.runtime.WeirRuntime;
import dev.weir.internal.runtime.fleet.KeyMasks;
import dev.weir.internal.support.Quoting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "explain",
    description =
        "Shows which limits a request meets, and what is left of each. It charges nothing.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class Explain extends RulesCommand {
  private static final Pattern URL = Pattern.compile("\\w+://(?<authority>[^/?]+)");

  @Parameters(index = "1", paramLabel = "METHOD")
  private String method;

  @Parameters(index = "2", paramLabel = "PATH", description = "With its query, or a whole URL.")
  private String path;

  @Option(
      names = {"-H", "--header"},
      paramLabel = "'NAME: VALUE'")
  private List<String> headerLines = List.of();

  @Option(
      names = {"-d", "--data"},
      paramLabel = "BODY",
      description = "A form or JSON.")
  private String body = "";

  @Option(names = "--from", paramLabel = "ADDRESS", description = "The peer; 127.0.0.1 by default.")
  private String peer = "127.0.0.1";

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description = "The principal, and the basic-user unless a header gives credentials.")
  private @Nullable String user;

  @Option(names = "--attribute", paramLabel = "NAME=VALUE", description = "A request attribute.")
  private Map<String, String> attributes = Map.of();

  @Mixin private ContextOption context;

  @Override
  Answer run(Configuration rules) {
    Call request = request();
    try (WeirRuntime runtime = connect(rules)) {
      return new Explanation(runtime, request).answer(store(rules).redis().isPresent());
    }
  }

  private Call request() {
    DescribedRequest.Target target = DescribedRequest.Target.parse(path, context.path());
    if (target == null) {
      throw new IllegalArgumentException(
          Quoting.quote(path) + " does not start with " + context.path() + "/");
    }
    Map<String, List<String>> headers = new HashMap<>();
    for (String line : headerLines) {
      String[] parts = line.split(":", 2);
      if (parts.length < 2) {
        throw new IllegalArgumentException("write a header as 'Name: value', in quotes");
      }
      headers
          .computeIfAbsent(parts[0].strip().toLowerCase(Locale.ROOT), name -> new ArrayList<>())
          .add(KeyMasks.asSent(parts[1].strip()));
    }
    Matcher url = URL.matcher(path);
    if (url.lookingAt()) {
      headers.putIfAbsent("host", List.of(url.group("authority")));
    }
    if (!body.isEmpty()) {
      headers.putIfAbsent(
          "content-type",
          List.of(
              body.strip().startsWith("{")
                  ? "application/json"
                  : "application/x-www-form-urlencoded"));
    }
    return new DescribedRequest(
        method.toUpperCase(Locale.ROOT),
        target,
        peer,
        user,
        name -> headers.getOrDefault(name.toLowerCase(Locale.ROOT), List.of()),
        new HashMap<>(attributes),
        body.getBytes(UTF_8),
        source ->
            source.equals("basic-user") && !headers.containsKey("authorization") ? user : null);
  }
}

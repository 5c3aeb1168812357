package dev.weir.internal.cli;

import dev.weir.internal.cli.formats.Formats;
import dev.weir.internal.cli.formats.Mapping;
import dev.weir.internal.cli.logs.Logs;
import dev.weir.internal.cli.replay.HtmlReport;
import dev.weir.internal.cli.replay.JsonReport;
import dev.weir.internal.cli.replay.ReplayRunner;
import dev.weir.internal.cli.replay.Report;
import dev.weir.internal.cli.replay.TextReport;
import dev.weir.internal.config.Configuration;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "replay",
    description = "Runs access logs through the rules, in memory and on the logs' own clock.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class Replay extends RulesCommand {
  @Parameters(
      index = "1..*",
      paramLabel = "LOG",
      description =
          "Access logs, plain or gzip, in any order. The usual formats are recognized. None, or -, is standard input.")
  private List<String> names = List.of(Logs.STANDARD_INPUT);

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also write a report with a timeline.")
  private @Nullable Path html;

  @Option(
      names = "--log-format",
      paramLabel = "PATTERN",
      description = "The nginx, Apache or Tomcat pattern that wrote the lines.")
  private @Nullable String pattern;

  @Option(
      names = "--field",
      paramLabel = "SOURCE=FIELD",
      description =
          "The field of the log that holds a key source, as in header:X-Api-Key=api_key, or that holds ip, time, request, method, uri or status.")
  private Map<String, String> fields = new LinkedHashMap<>();

  @Mixin private ContextOption context;

  @Override
  Answer run(Configuration rules) throws IOException {
    if (html != null && Files.exists(html) && !html.toString().matches("(?i).*\\.html?")) {
      throw new IllegalArgumentException(
          "--html would overwrite " + html + "; name a file that ends in .html");
    }
    Mapping mapping = new Mapping(rules, fields);
    Report report;
    try (Logs logs = Logs.open(names, new Formats(mapping, pattern))) {
      report = new ReplayRunner(rules, context.path(), logs, mapping).run();
    }
    if (html != null && report.problems().isEmpty()) {
      try {
        // Unlike writeString, this bears a character that was cut in half.
        Files.write(
            html, HtmlReport.of(report, file().toString()).getBytes(StandardCharsets.UTF_8));
      } catch (IOException e) {
        throw new IOException("cannot write " + html + ": " + e, e);
      }
    }

    return new Answer(
        TextReport.lines(report),
        JsonReport.of(report),
        report.problems().isEmpty() ? Answer.DONE : Answer.MISTAKE);
  }
}

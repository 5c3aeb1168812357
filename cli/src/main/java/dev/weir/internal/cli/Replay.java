package dev.weir.internal.cli;

import dev.weir.internal.cli.replay.HtmlReport;
import dev.weir.internal.cli.replay.Logs;
import dev.weir.internal.cli.replay.ReplayRunner;
import dev.weir.internal.cli.replay.Report;
import dev.weir.internal.cli.replay.TextReport;
import dev.weir.internal.config.Configuration;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
          "In common or combined format, plain or gzip, in any order. None, or -, is standard input.")
  private List<String> names = List.of(Logs.STANDARD_INPUT);

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also write a report with a timeline.")
  private @Nullable Path html;

  @Mixin private ContextOption context;

  @Override
  Answer run(Configuration rules) throws IOException {
    if (html != null && Files.exists(html) && !html.toString().matches("(?i).*\\.html?")) {
      throw new IllegalArgumentException(
          "--html would overwrite " + html + "; name a file that ends in .html");
    }
    Report report;
    try (Logs logs = Logs.open(names)) {
      report = new ReplayRunner(rules, context.path()).run(logs);
    }
    if (html != null) {
      try {
        // Unlike writeString, this bears a character that was cut in half.
        Files.write(html, HtmlReport.of(report).getBytes(StandardCharsets.UTF_8));
      } catch (IOException e) {
        throw new IOException("cannot write " + html + ": " + e, e);
      }
    }
    boolean nothingRead =
        report.requests() + report.outside() == 0 && report.unreadable().count() > 0;
    return new Answer(
        TextReport.lines(report),
        TextReport.json(report),
        nothingRead ? Answer.MISTAKE : Answer.DONE);
  }
}

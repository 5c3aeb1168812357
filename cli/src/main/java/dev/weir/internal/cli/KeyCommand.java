package dev.weir.internal.cli;

import dev.weir.internal.config.Configuration;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.runtime.WeirRuntime;
import dev.weir.internal.runtime.admin.Inspector;
import dev.weir.internal.runtime.admin.Standing;
import dev.weir.internal.support.Json;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Parameters;

/** A command about one key of one limit, which ends by showing where the key stands. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields
abstract class KeyCommand extends RulesCommand {
  @Parameters(index = "1", paramLabel = "LIMIT", description = "The limit's name.")
  private String limit;

  @Parameters(
      index = "2..*",
      paramLabel = "KEY",
      description = "The key's value; for a combined key, one for each source.")
  private List<String> values = List.of();

  abstract void act(Inspector inspector, Rule rule, List<String> key);

  @Override
  final Answer run(Configuration rules) {
    Rule rule = rules.rules().require(limit);
    if (store(rules).redis().isEmpty()) {
      throw new IllegalArgumentException(
          "these rules count in each server's memory, which only its admin page can reach; for Redis, set store.redis or WEIR_REDIS");
    }
    try (WeirRuntime runtime = connect(rules)) {
      act(new Inspector(runtime), rule, values);
      List<Standing> standings =
          KeyStatusText.sure(new Inspector(runtime).status(limit, values).standings());
      List<String> lines = new ArrayList<>(standings.stream().map(KeyStatusText::line).toList());
      Json json = new Json().with("limit", limit);
      if (lines.isEmpty()) {
        lines.add("not limited");
      } else if (rule.plans().areProvided()) {
        lines.add(KeyStatusText.PROVIDED);
        json.with("planProvided", true);
      }
      return new Answer(
          lines,
          json.with("standings", standings.stream().map(Standing::toJson).toList()),
          Answer.DONE);
    }
  }
}

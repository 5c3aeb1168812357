package dev.weir.internal.cli;

import dev.weir.internal.rules.Rule;
import dev.weir.internal.runtime.admin.Inspector;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "reset", description = "Gives a key its whole budget back, and lifts its ban.")
final class Reset extends KeyCommand {
  @Override
  void act(Inspector inspector, Rule rule, List<String> key) {
    inspector.reset(rule.name(), key, System.getProperty("user.name"), "");
  }
}

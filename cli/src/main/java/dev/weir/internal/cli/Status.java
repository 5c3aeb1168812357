package dev.weir.internal.cli;

import dev.weir.internal.rules.Rule;
import dev.weir.internal.runtime.admin.Inspector;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "status",
    description = "Shows what a key has left of a limit, and charges nothing.")
final class Status extends KeyCommand {
  @Override
  void act(Inspector inspector, Rule rule, List<String> key) {
    // Looking is all.
  }
}

package dev.weir.internal.cli;

import dev.weir.internal.runtime.fleet.FleetView;
import dev.weir.internal.runtime.fleet.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** What an operator should know of the servers before trusting an answer. */
final class FleetText {
  private FleetText() {}

  static List<String> warnings(FleetView fleet) {
    if (fleet.servers().isEmpty()) {
      return List.of(
          "No server reports to this Redis. Check that the servers run, with this store.redis and store.prefix.");
    }
    List<String> warnings = new ArrayList<>();
    for (FleetView.Server server : fleet.servers()) {
      Report report = server.report();
      if (server.isSilent()) {
        warnings.add(
            "Server %s has been silent for %s. It has stopped, is frozen or cannot reach Redis."
                .formatted(report.name(), Times.length(server.ageMillis())));
      } else if (report.rulesRejected()) {
        warnings.add(
            "Server %s has rejected its rules file, and keeps its old rules."
                .formatted(report.name()));
      } else if (report.awaitsRestart()) {
        warnings.add(
            "Server %s has edits of its rules that wait for a restart.".formatted(report.name()));
      }
    }
    if (fleet.rulesDiffer()) {
      warnings.add(
          fleet.servers().stream()
              .filter(server -> !server.isSilent())
              .map(server -> server.report().name() + " has " + server.report().digest())
              .collect(Collectors.joining(", ", "The servers' rules differ: ", ".")));
    }
    return warnings;
  }
}

package dev.weir.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.config.Configuration;
import dev.weir.internal.config.yaml.FileText;
import dev.weir.internal.runtime.admin.Authorship;
import dev.weir.internal.runtime.admin.Operator;
import dev.weir.internal.runtime.admin.PrometheusText;
import dev.weir.internal.runtime.fleet.Change;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class RuntimeGaugesTest {
  @Test
  void aChangeCountsUntilItIsUndoneOrItsTimeIsOver() {
    Configuration rules =
        Configuration.parse(new FileText("weir.yaml", "limits: {api: {rate: 1/s}}"), Map.of());
    Instant start = Instant.parse("2026-01-01T00:00:00Z");
    AtomicReference<Instant> now = new AtomicReference<>(start);
    Authorship author = new Authorship("ann", "an incident");
    try (WeirRuntime weir =
        new WeirRuntime(rules, rules.store(), now::get, List.of(), Optional.empty())) {
      Operator operator = new Operator(weir);
      Change block = operator.block("192.0.2.0/24", author, start.plusSeconds(600), true);
      operator.mode("api", "shadow", author, start.plusSeconds(60));
      assertThat(PrometheusText.of(weir.metrics())).contains("\nweir_active_changes 2\n");

      operator.undo(block.id(), author);
      assertThat(PrometheusText.of(weir.metrics())).contains("\nweir_active_changes 1\n");

      now.set(start.plusSeconds(61));
      assertThat(PrometheusText.of(weir.metrics())).contains("\nweir_active_changes 0\n");
    }
  }

  @Test
  void aWeirWithNoFileHasValidRules() {
    try (WeirRuntime weir = new WeirRuntime(Configuration.empty())) {
      assertThat(PrometheusText.of(weir.metrics())).contains("\nweir_rules_valid 1\n");
    }
  }
}

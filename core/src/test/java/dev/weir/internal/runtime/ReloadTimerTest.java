package dev.weir.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.config.Resolvers;
import dev.weir.internal.config.RulesFile;
import dev.weir.internal.config.yaml.FileText;
import dev.weir.internal.engine.Metrics;
import dev.weir.internal.support.Logged;
import dev.weir.testkit.Await;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ReloadTimerTest {
  /** Like a read in the kernel, a wait for this ignores interrupts. */
  private final Semaphore disk = new Semaphore(0);

  private volatile Supplier<String> limit = () -> "first";
  private final RulesFile file =
      new RulesFile(
          () -> new FileText("weir.yaml", "limits: {" + limit.get() + ": {rate: 1/s}}"),
          Map.of(),
          Resolvers.NONE);
  private final ConfigReloader rules =
      new ConfigReloader(file.read(), new Metrics(List.of()), next -> List.of());

  @Test
  void aReadThatHangsIsLoggedEverMoreSeldomAndReloadsGoOnWithoutIt() {
    try (ReloadTimer reloader = new ReloadTimer(rules, "weir.yaml")) {
      limit = this::hang;

      assertThat(ticks(reloader, 1 + 5 + 10 + 19))
          .containsExactly(
              "ERROR Weir keeps its old rules. weir.yaml: reading it has hung for 5 s; trying again",
              "ERROR Weir keeps its old rules. weir.yaml: reading it has hung for 10 s; trying again");

      limit = () -> "second";
      tickUntilInForce(reloader, "second");
      disk.release(3);
    }
  }

  @Test
  void aReadThatEndsAfterALaterOneChangesNothing() {
    limit = () -> "late";
    rules.poll();
    limit = this::hang;
    CompletableFuture<Void> overtaken = CompletableFuture.runAsync(rules::poll);
    Await.until("the read hangs", disk::hasQueuedThreads);
    limit = () -> "second";
    rules.poll();
    disk.release();
    overtaken.join();
    rules.poll();

    assertThat(rules.current().rules().named("second")).isPresent();
  }

  @Test
  void anErrorInOneReadDoesNotEndReloads() {
    try (ReloadTimer reloader = new ReloadTimer(rules, "weir.yaml")) {
      limit =
          () -> {
            limit = () -> "second";
            throw new OutOfMemoryError("passing");
          };

      tickUntilInForce(reloader, "second");
    }
  }

  @Test
  void housekeepingGoesOnWhileAReadHangs() {
    try (WeirRuntime runtime = new WeirRuntime(file.read())) {
      limit = this::hang;
      Await.until("the read hangs", disk::hasQueuedThreads);
      limit = () -> "second";

      // Only the housekeeping thread can give that read up.
      Await.until(
          "the edit is in force",
          () -> runtime.configuration().rules().named("second").isPresent());
      assertThat(disk.hasQueuedThreads()).isTrue();
      disk.release();
    }
  }

  private String hang() {
    disk.acquireUninterruptibly();
    return "late";
  }

  private static List<String> ticks(ReloadTimer reloader, int seconds) {
    return Logged.during(
        () -> {
          for (int i = 0; i < seconds; i++) {
            reloader.tick();
          }
        });
  }

  private void tickUntilInForce(ReloadTimer reloader, String name) {
    Await.until(
        "the edit is in force",
        () -> {
          reloader.tick();
          return rules.current().rules().named(name).isPresent();
        });
  }
}

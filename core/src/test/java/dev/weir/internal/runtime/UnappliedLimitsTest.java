package dev.weir.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.adapter.MethodGuard;
import dev.weir.internal.config.RulesFile;
import dev.weir.internal.config.annotation.LimitedMethod;
import dev.weir.internal.config.annotation.LimitedMethod.Declared;
import dev.weir.internal.enforce.UnreachedRules;
import dev.weir.internal.support.Logged;
import dev.weir.testkit.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The list of limits that cannot apply stays true while the rules file changes. */
class UnappliedLimitsTest {
  private static final String API = "api: {http: /api/**, rate: 1/d}";

  @TempDir Path directory;
  @AutoClose private WeirRuntime runtime;

  @BeforeEach
  void start() throws IOException {
    Path file = write(API + ", sms: {methods: Texts#send, rate: 1/d}, plain: {rate: 1/d}");
    runtime = new WeirRuntime(RulesFile.at(file).read());
  }

  @Test
  void routesAreListedUntilSomethingHandsOverRequests() throws IOException {
    AtomicBoolean served = new AtomicBoolean();
    assertThat(runtime.unapplied().all()).isEmpty();

    assertThat(Logged.during(() -> UnreachedRules.reportRoutes(runtime.guard(), served::get, "no")))
        .containsExactly("WARN Weir does not enforce limit \"api\" on its routes: no");
    write("login: {http: /login, rate: 1/d}");
    awaitListed("limit \"login\" on its routes");
    served.set(true);
    awaitListed();
  }

  @Test
  void methodsAreListedForAsLongAsTheFileNamesThem() throws IOException {
    UnreachedRules.reportMethods(runtime.guard(), limit -> false, "no agent");

    assertThat(runtime.unapplied().all())
        .isEqualTo(Map.of("limit \"sms\" on its methods", "no agent"));
    write(API);
    awaitListed();
  }

  @Test
  void undefinedNameIsListedUntilAReloadDefinesItThoughNobodyCallsTheMethod() throws IOException {
    String where = "@RateLimit on Shop#buy()";
    List<Declared> limits =
        List.of(
            new Declared("orders", where, Optional.of(Map.of("name", "orders"))),
            new Declared("sound", where, Optional.of(Map.of("value", "1/d"))));

    assertThat(
            Logged.during(
                () ->
                    runtime.methodGuard(new LimitedMethod("Shop#buy()", "buy", List.of(), limits))))
        .singleElement()
        .asString()
        .startsWith("ERROR Weir does not enforce " + where + ": ")
        .containsOnlyOnce(where);
    awaitListed(where);
    write("orders: {rate: 1/d}");
    awaitListed();
    write(API);
    awaitListed(where);
  }

  @Test
  void aStrictGuardFailsItsStageWhileAnAnnotationHasAMistake() {
    Declared undefined = new Declared("orders", "here", Optional.of(Map.of("name", "orders")));
    LimitedMethod method = new LimitedMethod("Shop#buy()", "buy", List.of(), List.of(undefined));
    MethodGuard strict =
        new StrictGuard(
            runtime.methodGuard(method), "Shop#buy()", new BoundLimits(method, runtime));

    assertThatThrownBy(strict.acquireAsync(null, null).toCompletableFuture()::join)
        .cause()
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("Shop#buy()", "weir.strict", "orders");
  }

  private void awaitListed(String... subjects) {
    Await.until(
        "the list is " + Set.of(subjects),
        () -> runtime.unapplied().all().keySet().equals(Set.of(subjects)));
  }

  private Path write(String limits) throws IOException {
    Path next = Files.writeString(directory.resolve("next"), "limits: {" + limits + "}");
    return Files.move(next, directory.resolve("weir.yaml"), StandardCopyOption.ATOMIC_MOVE);
  }
}

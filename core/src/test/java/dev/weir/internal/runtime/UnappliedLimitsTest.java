package dev.weir.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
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
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
  }

  @Test
  void eachCallFailsUntilAReloadMendsTheMistake() throws IOException {
    MethodGuard guard = guard(Map.of("name", "orders"));

    assertThatIllegalStateException()
        .isThrownBy(() -> guard.acquire(null, null))
        .withMessageContainingAll("Shop#buy() may not run", "orders");
    assertThatThrownBy(guard.acquireAsync(null, null).toCompletableFuture()::join)
        .cause()
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("Shop#buy() may not run", "orders");

    write("orders: {rate: 2/d, key: global}");
    awaitListed();
    assertThat(admitted(guard)).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {API, "plain: {rate: 9/d, key: 'arg:nobody'}"})
  void aReloadThatWouldBreakAnAnnotationIsRejectedAndTheOldRulesHold(String limits)
      throws IOException {
    MethodGuard guard = guard(Map.of("name", "plain"));

    write(limits);
    Await.until("the edit is rejected", () -> runtime.rejection().isPresent());

    assertThat(runtime.rejection().orElseThrow()).contains("weir.yaml", "@RateLimit on Shop#buy()");
    assertThat(runtime.status().limits()).containsExactly("api", "sms", "plain");
    assertThat(runtime.unapplied().all()).isEmpty();
    assertThat(admitted(guard)).isOne();
  }

  @Test
  void aReloadIsHeldUpNeitherByAnOldMistakeNorByAnAnnotationWithARateOfItsOwn() throws IOException {
    guard(Map.of("value", "2/fortnight"));
    MethodGuard guard = guard(Map.of("name", "plain", "value", "3/d"));

    write(API);
    Await.until("the edit applies", () -> runtime.status().limits().equals(List.of("api")));

    assertThat(admitted(guard)).isEqualTo(3);
  }

  private MethodGuard guard(Map<String, String> attributes) {
    String name = attributes.getOrDefault("name", "Shop#buy()");
    Declared limit = new Declared(name, "@RateLimit on Shop#buy()", Optional.of(attributes));
    return runtime.methodGuard(new LimitedMethod("Shop#buy()", "buy", List.of(), List.of(limit)));
  }

  private static long admitted(MethodGuard guard) {
    return Stream.generate(() -> guard.acquireAsync(null, null).toCompletableFuture().join())
        .limit(10)
        .filter(permit -> permit.refusal() == null)
        .count();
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

package dev.weir.internal.enforce;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.rules.request.PlainRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The application's context path is /console, and its controllers are mapped behind /api. */
class MountedRoutesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "/console/api/users/{id}",
        "/api/users/{id}",
        "/users/{id}",
        "/**/{id}",
        "/console/**/{id}"
      })
  void aRouteMeansTheSameWithOrWithoutThosePaths(String route) {
    Site site =
        new Site("limits: {users: {http: '%s', rate: 1/h, key: 'path:id'}}".formatted(route));

    assertThat(site.statuses(get("/users/1"), get("/users/2"), get("/users/1")))
        .containsExactly(200, 200, 429);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/*/api/users/1", "/shop/api/users/1", "/console/users/1", "/1"})
  void noOtherPartOfAPathMayBeAddedOrLeftOut(String route) {
    Site site = new Site("limits: {users: {http: '%s', rate: 0/h}}".formatted(route));

    assertThat(site.statuses(get("/users/1"))).containsExactly(200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/{tenant}/**", "/{base}/{tenant}/**"})
  void aVariableThatCouldStandForTheBasePathTellsTenantsApart(String route) {
    Site site =
        new Site("limits: {api: {http: '%s', rate: 1/h, key: 'path:tenant'}}".formatted(route));

    assertThat(site.statuses(get("/a/1"), get("/b/1"), get("/a/2"))).containsExactly(200, 200, 429);
  }

  @Test
  void soDoExemptionsAndCosts() {
    Site site =
        new Site(
            """
            http: {exempt: [/console/api/health, /ping]}
            limits: {all: {http: /**, rate: 10/h, cost: {/console/api/a: 4, /b: 5}}}
            """);

    assertThat(site.send(get("/health")).headers()).isEmpty();
    assertThat(site.send(get("/ping")).headers()).isEmpty();
    assertThat(site.send(get("/a")).header("X-RateLimit-Remaining")).isEqualTo("6");
    assertThat(site.send(get("/b")).header("X-RateLimit-Remaining")).isEqualTo("1");
  }

  private static PlainRequest get(String mapping) {
    return Site.get("/console/api" + mapping).resolved("/console", "/api" + mapping).behind("/api");
  }
}

package dev.weir.internal.enforce;

import static dev.weir.internal.enforce.Site.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.rules.request.PlainRequest;
import dev.weir.internal.support.Logged;
import java.security.Principal;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClaimsTest {
  record Token(boolean authenticated, Map<String, Object> tokenAttributes) implements Principal {
    @Override
    public String getName() {
      return "somebody";
    }
  }

  record User(Map<String, Object> attributes) {}

  record Login(User principal) implements Principal {
    @Override
    public String getName() {
      return "somebody";
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"tenant", "org.id", "https://example.com/tenant"})
  void aTokenAndALoginWithTheSameClaimShareABudget(String claim) {
    assertThat(
            site(claim)
                .statuses(
                    get("/").as(new Token(true, claims("acme"))),
                    get("/").as(new Token(true, claims("other"))),
                    get("/").as(new Login(new User(claims("acme"))))))
        .containsExactly(200, 200, 429);
  }

  @Test
  void aTokenThatIsNotAuthenticatedHasNoClaims() {
    PlainRequest unverified = get("/").as(new Token(false, claims("acme")));

    assertThat(site("tenant").statuses(unverified, get("/"))).containsExactly(400, 400);
  }

  @Test
  void aPrincipalThatCannotHaveClaimsIsLogged() {
    assertThat(Logged.during(() -> site("tenant").statuses(get("/").as("ann"))))
        .singleElement()
        .asString()
        .contains("cannot read claim:tenant", "has no claims");
  }

  private static Map<String, Object> claims(String tenant) {
    return Map.of(
        "tenant", tenant, "org", Map.of("id", tenant), "https://example.com/tenant", tenant);
  }

  private static Site site(String claim) {
    return new Site(
        "limits: {a: {http: /, rate: 1/h, on-missing-key: reject, key: 'claim:" + claim + "'}}");
  }
}

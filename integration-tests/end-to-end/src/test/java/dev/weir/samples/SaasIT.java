package dev.weir.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Jvm;
import dev.weir.samples.harness.Project;
import dev.weir.samples.harness.Server;
import dev.weir.samples.harness.SpringBoot;
import dev.weir.testkit.Await;
import dev.weir.testkit.RedisServer;
import dev.weir.testkit.http.Request;
import dev.weir.testkit.http.Response;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * The saas sample on two instances that share a Redis, one under the agent and one under the
 * starter. Each test spends the budgets of an organisation or an address of its own.
 */
class SaasIT {
  @AutoClose static RedisServer redis;
  @AutoClose static Server agent;
  @AutoClose static Server starter;

  @BeforeAll
  static void start() {
    redis = RedisServer.start();
    agent = SpringBoot.start(jvm().agent(Project.SAAS_RULES.path()), Project.SAAS_JAR);
    starter = SpringBoot.start(jvm(), Project.SAAS_JAR, "--weir.config=classpath:weir.yaml");
  }

  @Test
  void aRefusedUserDoesNotDrainTheOrganisation() {
    for (Session alice : onBoth("alice")) {
      assertThat(alice.get("/api/me").statuses(5)).containsOnly(200);
    }
    for (Session alice : onBoth("alice")) {
      assertThat(alice.get("/api/me").statuses(10)).containsOnly(429);
      assertThat(alice.get("/api/me").send().refusedBy()).isEqualTo("user");
    }

    assertThat(signIn(agent, "bob").get("/api/me").statuses(4)).containsOnly(200);
    assertThat(signIn(starter, "bob").get("/api/me").send().allowance()).isEqualTo("0 of 15");
    for (Session bob : onBoth("bob")) {
      assertThat(bob.get("/api/me").send().refusedBy()).isEqualTo("organisation");
    }
  }

  @Test
  void theProPlanAllowsMoreThanTheFreeOne() {
    for (Session carol : onBoth("carol")) {
      assertThat(carol.get("/api/me").statuses(16)).containsOnly(200);
      assertThat(carol.get("/api/me").send().number("X-RateLimit-Limit")).isEqualTo(100);
    }
  }

  @Test
  void goodLoginsNeverSpendTheBudget() {
    for (int i = 0; i < 6; i++) {
      for (Server server : List.of(agent, starter)) {
        assertThat(login(server, "bob", "bob", "192.0.2.1").header("Location")).endsWith("/api/me");
      }
    }
  }

  @Test
  void aLoginAfterFiveFailuresBansThatNameAtThatAddressOnBothInstances() {
    for (Server server : List.of(agent, starter, agent, starter, agent)) {
      Response failed = login(server, "Alice", "mistyped", "192.0.2.2");
      assertThat(failed.status()).isEqualTo(302);
      assertThat(failed.header("Location")).endsWith("?error");
    }

    for (Server server : List.of(starter, agent)) {
      Response banned = login(server, "alice", "alice", "192.0.2.2");
      assertThat(banned.refusedBy()).isEqualTo("login");
      assertThat(banned.number("Retry-After")).isBetween(3000L, 3600L);
      assertThat(login(server, "alice", "alice", "192.0.2.3").header("Location"))
          .endsWith("/api/me");
    }
  }

  @Test
  void aPhoneGetsFiveMessagesAMinuteHoweverItsNumberIsWritten() {
    List<Session> carol = onBoth("carol");
    List<String> spellings =
        List.of(
            "+44 7700 900123",
            "+447700900123",
            "0044 7700 900123",
            "+44 (0)7700 900123",
            "+44-7700-900123");
    for (int i = 0; i < spellings.size(); i++) {
      assertThat(carol.get(i % 2).sms(spellings.get(i)).body())
          .isEqualTo("To " + spellings.get(i) + ": Grüße\n");
    }

    for (Session session : carol) {
      assertThat(session.sms("+447700900123").refusedBy()).isEqualTo("sms");
      assertThat(session.sms("+447700900124").status()).isEqualTo(200);
      assertThat(session.sms("").status()).isEqualTo(400);
    }
  }

  @Test
  void aSpentMonthlyQuotaComesBackAtMidnightOnTheFirst() {
    List<Session> erin = onBoth("erin");
    for (int i = 0; i < 3; i++) {
      assertThat(erin.get(i % 2).sms("+44770090020" + i).status()).isEqualTo(200);
    }

    ZoneId berlin = ZoneId.of("Europe/Berlin");
    long first = YearMonth.now(berlin).plusMonths(1).atDay(1).atStartOfDay(berlin).toEpochSecond();
    for (Session session : erin) {
      Response refused = session.sms("+447700900209");
      assertThat(refused.status()).isEqualTo(429);
      assertThat(refused.body()).contains("monthly-sms");
      // The header is the instance's clock plus what Redis said was left, rounded up.
      assertThat(refused.number("X-RateLimit-Reset")).isBetween(first, first + 60);
    }
  }

  @Test
  void anExportCostsItsRowsAndTheOneThatOverdrawsIsTheLast() {
    List<Session> dave = onBoth("dave");
    for (Session session : dave) {
      assertThat(session.get("/api/export?days=6").send().body()).endsWith(",600]");
    }

    for (Session session : dave) {
      assertThat(session.get("/api/export?days=1").send().refusedBy()).isEqualTo("export");
      assertThat(session.get("/api/me").send().status()).isEqualTo(200);
    }
  }

  @Test
  void aGoodLoginClearsTheFailuresBeforeIt() {
    for (Server server : List.of(agent, starter, agent)) {
      for (int i = 0; i < 4; i++) {
        assertThat(login(server, "dave", "mistyped", "192.0.2.4").header("Location"))
            .endsWith("?error");
      }
      assertThat(login(server, "dave", "dave", "192.0.2.4").header("Location")).endsWith("/api/me");
    }
  }

  @Test
  void aNamedBotIsForbiddenWithNoTimeToComeBack() {
    for (Server server : List.of(agent, starter)) {
      Response refused = server.get("/login").header("User-Agent", "Mozilla/5.0 gptbot/1.2").send();
      assertThat(refused.status()).isEqualTo(403);
      assertThat(refused.body()).contains("unwanted-bots");
      assertThat(server.get("/login").send().status()).isEqualTo(200);
    }
  }

  @Test
  void streamsAreSettledAgainstANegotiatedQuotaThoughTheClientHangsUp() throws IOException {
    List<Session> frank = onBoth("frank");
    for (int i = 0; i < 20; i++) {
      frank.get(i % 2).chatAndHangUp(80);
    }
    Session asking = frank.get(1);
    Await.until(
        "all is charged", () -> asking.get("/usage").send().body().startsWith("1000 of 2000"));
    assertThat(asking.get("/usage").send().body()).endsWith("-19T00:00:00Z\n");

    for (Session session : frank) {
      assertThat(session.chat(1_001).status()).isEqualTo(402);
    }
    assertThat(asking.chat(700).body()).isEqualTo("word ".repeat(50));
    Await.until(
        "the estimate is refunded",
        () -> asking.get("/usage").send().body().startsWith("1050 of 2000"));
    Await.until(
        "the alert is heard",
        () -> starter.console().contains("studio has used 80% of its tokens"));
  }

  /** The long timeout keeps a busy machine from passing for an outage. */
  private static Jvm jvm() {
    return new Jvm().variable("REDIS_URL", redis.url()).variable("REDIS_TIMEOUT", "30s");
  }

  private static List<Session> onBoth(String name) {
    return Stream.of(agent, starter).map(server -> signIn(server, name)).toList();
  }

  private static Session signIn(Server server, String name) {
    String cookie = login(server, name, name, "192.0.2.100").header("Set-Cookie");
    return new Session(server, cookie.substring(0, cookie.indexOf(';')));
  }

  private static Response login(Server server, String name, String password, String client) {
    return server
        .post("/login")
        .header("X-Forwarded-For", client)
        .header("Content-Type", "application/x-www-form-urlencoded")
        .body("username=" + name + "&password=" + password)
        .send();
  }

  private record Session(Server server, String cookie) {
    Request get(String path) {
      return server.get(path).header("Cookie", cookie);
    }

    Response chat(int maxTokens) {
      return server
          .post("/api/chat")
          .header("Cookie", cookie)
          .header("Content-Type", "application/json")
          .body("{\"maxTokens\": " + maxTokens + "}")
          .send();
    }

    /** Resets the connection at the answer's first byte. */
    void chatAndHangUp(int maxTokens) throws IOException {
      String body = "{\"maxTokens\": " + maxTokens + "}";
      String request =
          "POST /api/chat HTTP/1.1\r\nHost: localhost\r\nCookie: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s";
      try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
        socket.setSoLinger(true, 0);
        socket.setSoTimeout(30_000);
        socket
            .getOutputStream()
            .write(request.formatted(cookie, body.length(), body).getBytes(UTF_8));
        assertThat(socket.getInputStream().read()).isEqualTo('H');
      }
    }

    Response sms(String phone) {
      return server
          .post("/api/sms")
          .header("Cookie", cookie)
          .header("Content-Type", "application/json")
          .body("{\"text\": \"Grüße\", \"phone\": \"" + phone + "\"}")
          .send();
    }
  }
}

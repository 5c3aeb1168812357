package dev.weir.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.FaultyProxy;
import dev.weir.testkit.RedisCluster;
import dev.weir.testkit.RedisServer;
import dev.weir.testkit.Twemproxy;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code check --connect} says of a Redis that is not one plain server. */
class RedisCheckTest {
  private static final String SEVERAL = "Redis is several servers behind one address";

  @TempDir private Path directory;

  @Test
  void twemproxyIsNamedUnlessItIsDeclared() throws IOException {
    try (Twemproxy proxy = Twemproxy.start(2, Twemproxy.HASH_TAGS)) {
      assertThat(check(0, proxy.url(), "")).contains("warning: " + SEVERAL, "cannot be read");
      assertThat(check(0, proxy.url(), "sharded: true")).doesNotContain(SEVERAL);
      assertThat(check(3, proxy.url(), "sharded: false"))
          .contains("store.sharded is false, but " + SEVERAL);
    }
  }

  @Test
  void aProxyThatIgnoresHashTagsIsAnError() throws IOException {
    try (Twemproxy proxy = Twemproxy.start(2)) {
      assertThat(check(3, proxy.url(), "sharded: true")).contains(Twemproxy.HASH_TAGS);
    }
  }

  @Test
  void anEndpointThatAnswersCrossSlotIsNamedAndAClusterIsNot() throws IOException {
    try (RedisCluster cluster = RedisCluster.start(1);
        FaultyProxy endpoint = new FaultyProxy(cluster.nodes().get(0)).hideCluster()) {
      assertThat(check(0, endpoint.url(), "")).contains("warning: " + SEVERAL);
      assertThat(check(0, cluster.url(), "")).startsWith("OK");
    }
  }

  @Test
  void aRefusalOfTimeIsNamed() throws IOException {
    try (RedisServer redis = RedisServer.start("--rename-command", "TIME", "")) {
      assertThat(check(0, redis.url(), ""))
          .contains("warning: Redis does not let scripts call TIME");
    }
  }

  private String check(int exitCode, String url, String setting) throws IOException {
    String rules = "store:\n  redis: %s\n  %s\nlimits: {api: {http: /**, rate: 1/s}}\n";
    Path file = Files.writeString(directory.resolve("weir.yaml"), rules.formatted(url, setting));
    StringWriter text = new StringWriter();
    PrintWriter both = new PrintWriter(text, true);
    int actual =
        Main.commandLine().setOut(both).setErr(both).execute("check", file.toString(), "--connect");
    assertThat(actual).as("the exit code, after: %s", text).isEqualTo(exitCode);
    return text.toString();
  }
}

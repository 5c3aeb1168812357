package dev.weir.agent;

import static dev.weir.agent.Launch.AGENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.agent.Launch.Output;
import dev.weir.agent.programs.Greeter;
import dev.weir.testkit.Ports;
import dev.weir.testkit.PrivateCa;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecuredRedisIT {
  private static final String REDISSON =
      """
      codec: !<org.redisson.codec.Kryo5Codec> {}
      password: %s
      sslTruststore: %s
      sslTruststorePassword: %s
      singleServerConfig:
        retryDelay: !<org.redisson.config.EqualJitterDelay> {baseDelay: PT1S, maxDelay: PT2S}
        address: rediss://127.0.0.1:%d
        connectionMinimumIdleSize: 1
        retryAttempts: 0
      addressResolverGroupFactory: !<org.redisson.connection.SequentialDnsAddressResolverFactory> {}
      """;

  @TempDir private Path directory;
  private final int port = Ports.free();

  @Test
  void aRedissonFileReachesRedisOverTlsAndItsPasswordsStayOutOfTheLog()
      throws IOException, GeneralSecurityException {
    PrivateCa ca = new PrivateCa(directory);
    try (RedisServer redis = ca.startRedis(port, "--requirepass", "secret")) {
      assertThat(run(ca, "secret").printed()).containsExactly("true 2");
      assertThat(run(ca, "secret").printed()).as("a second JVM").containsExactly("true 0");

      Output refused = run(ca, "not-secret");
      assertThat(refused.printed()).as("counted locally").containsExactly("true 2");
      assertThat(refused.err()).anyMatch(line -> line.contains("the password is wrong"));
    }
  }

  private Output run(PrivateCa ca, String password) throws IOException {
    Path redisson =
        Files.writeString(
            directory.resolve("redisson.yaml"),
            REDISSON.formatted(password, ca.keyStore().toUri(), PrivateCa.PASSWORD, port));
    Path rules =
        Files.writeString(
            directory.resolve("weir.yaml"), "store: {timeout: 5s, redisson: " + redisson + "}");
    Output output = new Launch(AGENT + "=" + rules).run(Greeter.class);
    assertThat(output.err()).noneMatch(line -> line.contains("secret"));
    return output;
  }
}

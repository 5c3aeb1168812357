package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Child;
import dev.weir.testkit.Ports;
import dev.weir.testkit.RedisServer;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OlderNettyTest {
  @Test
  void redisAndTheAdminPortWorkOnTheNettyThatSpringBoot3Pins(@TempDir Path folder)
      throws IOException {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !Path.of(entry).getFileName().toString().startsWith("netty-"))
            .collect(
                Collectors.joining(
                    File.pathSeparator, "target/older-netty/*" + File.pathSeparator, ""));
    try (RedisServer redis = RedisServer.start()) {
      int port = Ports.free();
      String rules =
          "store: {redis: '%s', timeout: 60s}\nadmin: {listen: %d}\nlimits: {api: {rate: 5/h}}";
      Path file =
          Files.writeString(folder.resolve("weir.yaml"), rules.formatted(redis.url(), port));
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      List<String> command =
          List.of(
              java,
              "-XX:TieredStopAtLevel=1",
              "-cp",
              classPath,
              Application.class.getName(),
              file.toString(),
              "" + port);

      try (Child jvm = Child.start(command, Map.of())) {
        assertThat(jvm.exitCode()).as(jvm.err()).isZero();
        assertThat(jvm.out())
            .contains("outcome=\"allowed\"} 1", "weir_degraded_decisions_total{limit=\"api\"} 0");
      }
    }
  }

  static final class Application {
    public static void main(String[] arguments) throws IOException {
      URI metrics = URI.create("http://127.0.0.1:" + arguments[1] + "/metrics");
      try (Weir weir = Weir.load(Path.of(arguments[0]))) {
        weir.limiter("api").tryAcquire("alice");
        try (InputStream text = metrics.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
          text.transferTo(System.out);
        }
      }
    }
  }
}

package dev.weir.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Jvm;
import dev.weir.samples.harness.Project;
import dev.weir.samples.programs.HostsRedisson;
import dev.weir.testkit.Child;
import dev.weir.testkit.Ports;
import dev.weir.testkit.RedisCluster;
import dev.weir.testkit.RedisServer;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** weir-core in an application that brings Redisson 3, and the Netty 4.1 that goes with it. */
class OlderRedissonIT {
  @ParameterizedTest
  @ValueSource(strings = {"3.28.0", "3.37.0", "3.52.0"})
  void itCountsByUrlAndThroughTheApplicationsClient(String version) {
    try (RedisServer redis = RedisServer.start("--user", "weir", "on", ">secret", "~*", "+@all");
        Child host = start(version, redis.url().replace("//", "//weir:secret@"), redis.url())) {
      assertThat(ask(host, "first")).isEqualTo("9 8");
      assertThat(redis.call("CLIENT", "LIST").text()).contains("user=weir");

      redis.call("SCRIPT", "FLUSH");
      assertThat(ask(host, "without the script")).isEqualTo("7 6");

      redis.call("REPLICAOF", "127.0.0.1", Ports.free());
      String connection = connectionOfWeir(redis);
      assertThat(ask(host, "on a replica")).isEqualTo("degraded degraded");
      host.await("it reconnects", () -> !connectionOfWeir(redis).equals(connection));

      host.tell("");
      assertThat(host.exitCode()).as("the exit code, after: %s", host.err()).isZero();
    }
  }

  @Test
  void theLeastVersionCountsOnACluster() {
    try (RedisCluster cluster = RedisCluster.start(1);
        Child host = start("3.28.0", cluster.url(), cluster.url())) {
      assertThat(ask(host, "first")).isEqualTo("9 8");
    }
  }

  @Test
  void anOlderOneIsRefusedByName() {
    try (RedisServer redis = RedisServer.start();
        Child host = start("3.27.2", redis.url(), redis.url())) {
      assertThat(host.exitCode()).isOne();
      assertThat(host.err())
          .contains("Weir needs Redisson 3.28.0 or later, but the class path has 3.27.2");
    }
  }

  private static String connectionOfWeir(RedisServer redis) {
    return redis
        .call("CLIENT", "LIST")
        .text()
        .lines()
        .filter(line -> line.contains("user=weir"))
        .map(line -> line.substring(0, line.indexOf(' ')))
        .collect(Collectors.joining(" "));
  }

  private static String ask(Child host, String question) {
    String label = question + ": ";
    host.tell(question);
    host.await("it answers", () -> host.out().matches("(?s).*" + label + ".*\\n"));
    return host.out().substring(host.out().indexOf(label) + label.length()).strip();
  }

  private static Child start(String version, String url, String urlOfItsClient) {
    Path older = Project.root().resolve("integration-tests/end-to-end/target/older-redisson");
    Stream<String> brought =
        Stream.of(
            older.resolve("redisson-" + version + ".jar").toString(),
            Project.root().resolve("core/target/older-netty") + File.separator + "*");
    Stream<String> others =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !new File(entry).getName().matches("(redisson|netty)-.*"));
    String classPath =
        Stream.concat(brought, others).collect(Collectors.joining(File.pathSeparator));
    return new Jvm()
        .start(List.of("-cp", classPath, HostsRedisson.class.getName(), url, urlOfItsClient));
  }
}

package dev.weir.samples.starter.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Weir;
import dev.weir.spring.WeirAutoConfiguration;
import dev.weir.testkit.Ports;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.DynamicPropertyRegistrar;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.TestPropertySource;

/** Each nested class stands for a test of the user's own, whose context Spring makes. */
@ExtendWith(OutputCaptureExtension.class)
class StoreInTestsIT {
  private static final String NAMES_REDIS = "weir.store.redis=${production.redis}";
  private static final int ADMIN_PORT = Ports.free();

  private static RedisServer redis;
  private static Path rules;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    redis = RedisServer.start();
    rules =
        Files.writeString(
            directory.resolve("weir.yaml"),
            """
            store: {redis: "%s"}
            admin: {listen: %d}
            limits: {pages: {rate: 1/day}}
            """
                .formatted(redis.url(), ADMIN_PORT));
  }

  @AfterAll
  static void stop() {
    redis.close();
  }

  @ParameterizedTest
  @ValueSource(classes = {WithYaml.class, WithRulesFile.class})
  void aTestKeepsOffTheApplicationsRedisAndAdminPort(Class<?> test, CapturedOutput log) {
    try (Weir weir = weirOf(test)) {
      assertThat(weir.limiter("pages").tryAcquire("alice").allowed()).isTrue();
      assertThat(weir.limiter("pages").tryAcquire("alice").allowed()).isFalse();

      assertThat(log).contains("in memory, since this test does not itself set weir.store.redis");
      assertThatThrownBy(() -> new Socket("127.0.0.1", ADMIN_PORT).close())
          .isInstanceOf(ConnectException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {Inline.class, Dynamic.class, InlineBesideRulesFile.class})
  void aTestThatNamesARedisCountsThere(Class<?> test, CapturedOutput log) {
    try (Weir weir = weirOf(test)) {
      assertThat(weir.status().store()).contains("127.0.0.1:" + redis.port());
      assertThat(log).contains("counting in Redis").doesNotContain("since this test");
    }
  }

  @Test
  void aTestThatAsksForTheAdminPortGetsIt() throws IOException {
    try (Weir weir = weirOf(WithAdminPort.class);
        Socket admin = new Socket("127.0.0.1", ADMIN_PORT)) {
      assertThat(admin.isConnected()).isTrue();
      assertThat(weir.status().store()).isEqualTo("memory");
    }
  }

  @Test
  void aPropertyThatComesTooLateIsNotIgnored() {
    assertThatThrownBy(() -> weirOf(WithRegistrar.class))
        .rootCause()
        .hasMessageContainingAll("weir.store.redis", "use @DynamicPropertySource");
  }

  @Test
  void testsStillShareAContext() {
    assertThat(weirOf(One.class)).isSameAs(weirOf(Another.class));
  }

  private static Weir weirOf(Class<?> test) {
    TestContext context = new TestContextManager(test).getTestContext();
    return context.getApplicationContext().getBean(Weir.class);
  }

  @ImportAutoConfiguration(WeirAutoConfiguration.class)
  static class Application {}

  @SpringBootTest(classes = Application.class, webEnvironment = SpringBootTest.WebEnvironment.NONE)
  static class Plain {
    @DynamicPropertySource
    static void production(DynamicPropertyRegistry properties) {
      properties.add("production.redis", () -> redis.url());
      properties.add("production.admin", () -> ADMIN_PORT);
      properties.add("production.rules", () -> rules.toString());
    }
  }

  static class One extends Plain {}

  static class Another extends Plain {}

  @TestPropertySource(properties = Shop.YAML)
  static class WithYaml extends Plain {}

  @TestPropertySource(properties = "weir.config=${production.rules}")
  static class WithRulesFile extends Plain {}

  @TestPropertySource(properties = NAMES_REDIS)
  static class Inline extends WithYaml {}

  @TestPropertySource(properties = NAMES_REDIS)
  static class InlineBesideRulesFile extends WithRulesFile {}

  @TestPropertySource(properties = "weir.admin.listen=${production.admin}")
  static class WithAdminPort extends WithYaml {}

  static class Dynamic extends WithYaml {
    @DynamicPropertySource
    static void own(DynamicPropertyRegistry properties) {
      properties.add("weir.store.redis", () -> redis.url());
    }
  }

  @ContextConfiguration(classes = Registrar.class)
  static class WithRegistrar extends Plain {}

  static class Registrar {
    @Bean
    DynamicPropertyRegistrar registrar() {
      return properties -> properties.add("weir.store.redis", () -> redis.url());
    }
  }
}

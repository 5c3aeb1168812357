package dev.weir.samples.starter.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Weir;
import dev.weir.WeirListener;
import dev.weir.adapter.Call;
import dev.weir.adapter.Permit;
import dev.weir.annotation.RateLimit;
import dev.weir.micrometer.WeirMetrics;
import dev.weir.spring.WeirAutoConfiguration;
import dev.weir.testkit.Await;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.mock.web.MockHttpServletRequest;

/** Applications that start as in production, outside Spring's test framework. */
@ExtendWith(OutputCaptureExtension.class)
class ConfigurationIT {
  @TempDir Path directory;

  @Test
  void aProfileAPlaceholderAndTheCommandLineShapeTheLimits(CapturedOutput log) throws IOException {
    Path yaml =
        Files.writeString(
            directory.resolve("application.yml"),
            """
            weir:
              limits:
                api.v1: {rate: [1/h, 1/day]}
                Search: {rate: 1/h}
                export:
                  rate: ${app.rate}
            ---
            spring.config.activate.on-profile: big
            weir.limits.api.v1.rate: [2/h]
            """);

    try (ConfigurableApplicationContext context =
        application()
            .profiles("big")
            .run(
                "--spring.config.location=" + yaml,
                "--weir.limits.Search.rate=3/h",
                "--app.rate=4/h")) {
      Weir weir = context.getBean(Weir.class);

      assertThat(List.of("api.v1", "Search", "export"))
          .map(name -> weir.limiter(name).tryAcquire("alice").remaining())
          .containsExactly(1L, 2L, 3L);
    }
    assertThat(log)
        .containsOnlyOnce("Weir has started with 3 limits besides annotations, counting in memory")
        .doesNotContain("BeanPostProcessor");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "file:"})
  void aRulesFileReloads(String prefix) throws IOException {
    Path rules = Files.writeString(directory.resolve("my rules.yaml"), "limits: {a: {rate: 1/h}}");

    try (ConfigurableApplicationContext context =
        application().run("--weir.config=" + prefix + rules)) {
      Weir weir = context.getBean(Weir.class);
      assertThat(weir.status().limits()).containsExactly("a");

      Files.writeString(rules, "limits: {b: {rate: 1/h}}");

      Await.until("the edit applies", () -> weir.status().limits().equals(List.of("b")));
    }
  }

  @Test
  void overloadTrueHasRequestsCountedAsLoad() throws IOException {
    Path yaml = Files.writeString(directory.resolve("application.yml"), "weir:\n  overload: true");

    try (ConfigurableApplicationContext context =
        application().run("--spring.config.location=" + yaml)) {
      Weir weir = context.getBean(Weir.class);
      MeterRegistry meters = new SimpleMeterRegistry();
      new WeirMetrics(weir).bindTo(meters);

      Await.until(
          "a request is in flight",
          () -> {
            Permit permit = weir.guard().acquire(new Call() {});
            double inFlight = meters.get("weir.overload.in.flight").gauge().value();
            permit.complete(200, null);
            return inFlight == 1;
          });
    }
  }

  @Test
  void aRulesFileIsReadFromAJar() throws IOException {
    Path jar = directory.resolve("rules.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry("packed.yaml"));
      out.write("limits: {packed: {rate: 1/h}}".getBytes(UTF_8));
    }

    try (URLClassLoader loader =
            new URLClassLoader(new URL[] {jar.toUri().toURL()}, getClass().getClassLoader());
        ConfigurableApplicationContext context =
            application()
                .resourceLoader(new DefaultResourceLoader(loader))
                .run("--weir.config=classpath:packed.yaml")) {
      assertThat(context.getBean(Weir.class).status().limits()).containsExactly("packed");
    }
  }

  @Test
  void aMistakeInAPropertyGetsAShortAnalysis(CapturedOutput log) {
    assertFails(log, application(), "--weir.limits.api.rtae=1/s");

    assertThat(log).contains("weir.limits.api.rtae: unknown key \"rtae\"");
  }

  @Test
  void aMistakeInTheRulesFileIsNamedByItsLine(CapturedOutput log) throws IOException {
    Path rules = Files.writeString(directory.resolve("weir.yaml"), "limits:\n  a:\n    rate: x");

    assertFails(log, application(), "--weir.config=" + rules);

    assertThat(log).contains(rules + ":3: ");
  }

  @Test
  void aMistakeInAnAnnotationIsNamedByItsMethod(CapturedOutput log) {
    assertFails(log, application(Mistaken.class));

    assertThat(log).containsPattern("Mistaken.export.*fortnight");
  }

  @Test
  void aFunctionOfSomethingElseIsNoResolver(CapturedOutput log) {
    assertFails(
        log,
        application(Beans.class),
        "--weir.limits.a.rate=1/h",
        "--weir.limits.a.key=resolver:greeting");

    assertThat(log).contains("weir.limits.a.key: unknown resolver \"greeting\"", "is a bean of");
  }

  @ParameterizedTest
  @ValueSource(strings = {"weir.limits.a.rate", "weir.config"})
  void propertiesAreNotIgnoredBesideTheApplicationsOwnWeir(String name, CapturedOutput log) {
    assertFails(log, application(OwnWeir.class), "--" + name + "=1/h");

    assertThat(log).contains(name + ": would be ignored");
  }

  @Test
  void theApplicationsOwnWeirIsTheOnlyOne() {
    try (ConfigurableApplicationContext context = application(OwnWeir.class).run()) {
      assertThat(context.getBeanNamesForType(Weir.class)).containsExactly("own");
    }
  }

  @Test
  void resolversAndListenersAreBeansThatMayBeLazyAndNeedTheWeir() {
    try (ConfigurableApplicationContext context =
        application(Beans.class)
            .lazyInitialization(true)
            .run(
                "--weir.limits.a.http=/**",
                "--weir.limits.a.rate=1/day",
                "--weir.limits.a.key=resolver:tenant")) {
      Weir weir = context.getBean(Weir.class);

      for (String tenant : List.of("acme", "globex", "acme")) {
        weir.guard().acquire(requestOf(tenant));
      }

      assertThat(context.getBean(Beans.class).heard)
          .containsExactly("a ALLOWED", "a ALLOWED", "a REFUSED");
    }
  }

  @Test
  void aFunctionThatMayBeNoResolverIsMadeOnlyWhenALimitReadsIt() {
    try (ConfigurableApplicationContext context =
        application(Functions.class)
            .run(
                "--weir.limits.a.http=/**",
                "--weir.limits.a.rate=1/day",
                "--weir.limits.a.key=resolver:host")) {
      Weir weir = context.getBean(Weir.class);

      assertThat(List.of("acme", "globex", "acme"))
          .map(tenant -> weir.guard().acquire(requestOf(tenant)).refusal() == null)
          .containsExactly(true, true, false);
    }
  }

  private static Call requestOf(String tenant) {
    MockHttpServletRequest request = new MockHttpServletRequest();
    request.setServerName(tenant);
    return new Call() {
      @Override
      public Object nativeRequest() {
        return request;
      }
    };
  }

  private static void assertFails(
      CapturedOutput log, SpringApplicationBuilder application, String... arguments) {
    assertThatThrownBy(() -> application.run(arguments).close());
    assertThat(log)
        .contains("APPLICATION FAILED TO START", "Weir cannot apply the limits as they are written")
        .doesNotContain("\tat ");
  }

  private static SpringApplicationBuilder application(Class<?>... beans) {
    return new SpringApplicationBuilder(Starter.class)
        .sources(beans)
        .web(WebApplicationType.NONE)
        .bannerMode(Banner.Mode.OFF);
  }

  @ImportAutoConfiguration(WeirAutoConfiguration.class)
  static class Starter {}

  static class Mistaken {
    @RateLimit("1/fortnight")
    public void export() {}
  }

  static class OwnWeir {
    @Bean
    Weir own() {
      return Weir.inMemory();
    }
  }

  static class Functions {
    @Bean
    @Lazy
    Function<Object, String> serializer() {
      throw new AssertionError("nothing needs this bean");
    }

    @Bean
    @Scope("prototype")
    Function<HttpServletRequest, String> headerReader(String name) {
      return request -> request.getHeader(name);
    }

    @Bean
    @Lazy
    Function<Object, String> host() {
      return request -> ((HttpServletRequest) request).getServerName();
    }
  }

  static class Beans {
    final List<String> heard = new CopyOnWriteArrayList<>();

    @Bean
    Function<HttpServletRequest, String> tenant(Weir weir) {
      Objects.requireNonNull(weir);
      return HttpServletRequest::getServerName;
    }

    @Bean
    @Lazy
    Function<String, String> greeting() {
      throw new AssertionError("nothing needs this bean");
    }

    @Bean
    WeirListener listener(Weir weir) {
      Objects.requireNonNull(weir);
      return new WeirListener() {
        @Override
        public void onDecision(String limit, Outcome outcome, boolean degraded) {
          heard.add(limit + " " + outcome);
        }
      };
    }
  }
}

package dev.weir.samples.starter.webflux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.spring.WeirAutoConfiguration;
import io.netty.util.Version;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.http.MediaType;
import org.springframework.test.web.reactive.server.EntityExchangeResult;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.web.reactive.config.EnableWebFlux;

/** With no limits, the starter changes nothing in a WebFlux application. */
class HarmlessIT {
  @Configuration(proxyBeanMethods = false)
  @EnableWebFlux
  @Import({Controllers.Routes.class, Controllers.CatchAll.class})
  static class Host {}

  @Test
  void theHostHasTheSameBeansAndGivesTheSameAnswers() {
    ReactiveWebApplicationContextRunner host =
        new ReactiveWebApplicationContextRunner().withUserConfiguration(Host.class);

    assertThat(describe(host.withConfiguration(AutoConfigurations.of(WeirAutoConfiguration.class))))
        .containsExactlyElementsOf(describe(host));
  }

  @Test
  void theOnlyNettyIsTheHostsOwn() throws IOException {
    assertThat(
            Collections.list(
                getClass().getClassLoader().getResources("io/netty/channel/Channel.class")))
        .singleElement()
        .asString()
        .contains(
            "netty-transport-"
                + (SpringBootVersion.getVersion().startsWith("3.") ? "4.1." : "4.2."));
    assertThat(Version.identify().values().stream().map(Version::artifactVersion).distinct())
        .hasSize(1);
  }

  private static List<String> describe(ReactiveWebApplicationContextRunner host) {
    List<String> seen = new ArrayList<>();
    host.run(
        context -> {
          Stream.of(context.getBeanDefinitionNames())
              .filter(name -> !name.contains("weir") && !name.contains(".autoconfigure."))
              .forEach(name -> seen.add(name + " is a " + context.getBean(name).getClass()));
          WebTestClient client = WebTestClient.bindToApplicationContext(context).build();
          for (String path :
              List.of("/contract/echo", "/form/a", "/status/404", "/tokens", "/none")) {
            EntityExchangeResult<String> result =
                client
                    .post()
                    .uri(path)
                    .contentType(MediaType.APPLICATION_FORM_URLENCODED)
                    .bodyValue("note=whole")
                    .exchange()
                    .expectBody(String.class)
                    .returnResult();
            seen.add(
                result.getStatus() + " " + result.getResponseHeaders() + result.getResponseBody());
          }
        });
    return seen;
  }
}

package dev.weir.samples.starter.servers;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.starter.servers.Site.Forwarding;
import dev.weir.testkit.http.Request;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.catalina.filters.RemoteIpFilter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.Ordered;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.ClassUtils;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.ProxyProtocolSupportType;

/** The tests stand for a proxy at 127.0.0.1. The hops left of its own entry are the client's. */
@ExtendWith(OutputCaptureExtension.class)
class ClientAddressIT {
  private static final String HOPS = "X-Forwarded-For";
  private static final String TRUSTED = "weir.http.trusted-proxies=127.0.0.1";
  private static final String WARNING = "Weir got a forwarded header from 127.0.0.1";
  private static final List<Integer> TWO_PASS = List.of(200, 200, 429, 429, 429);
  private static final List<Integer> ALL_PASS = List.of(200, 200, 200, 200, 200);

  static Stream<Arguments> everySetUp() {
    // Kubernetes turns on the native strategy, so one host is enough for asking by name.
    return Stream.concat(
        setUps(Forwarding.NONE, Forwarding.KUBERNETES, Forwarding.FRAMEWORK),
        Stream.of(Arguments.of(Host.WEBFLUX_NETTY, Forwarding.NATIVE)));
  }

  static Stream<Arguments> forwardingSetUps() {
    return setUps(Forwarding.KUBERNETES, Forwarding.FRAMEWORK);
  }

  @ParameterizedTest
  @MethodSource("everySetUp")
  void aForgedHopGainsNothing(Host host, Forwarding forwarding, CapturedOutput log) {
    try (Site site = new Site(host, forwarding, TRUSTED)) {
      for (String page : List.of("/route", "/method", "/office")) {
        assertThat(five(site, page, HOPS, "192.0.2.#, 203.0.113.7")).as(page).isEqualTo(TWO_PASS);
      }
      assertThat(five(site, "/route", HOPS, "198.51.100.#")).as("clients").isEqualTo(ALL_PASS);
      assertThat(five(site, "/route", HOPS, "10.0.0.1, 203.0.113.8"))
          .as("a forged exempt address")
          .isEqualTo(TWO_PASS);
      assertThat(five(site, "/route", HOPS, "192.0.2.#, 10.0.0.1")).isEqualTo(ALL_PASS);
      assertThat(five(site, "/route", HOPS, "192.0.2.#, 192.168.0.7"))
          .as("a client whom Tomcat takes for a proxy")
          .isEqualTo(TWO_PASS);
      assertThat(five(site, "/route", "Forwarded", "for=192.0.2.#"))
          .as("a header that the proxy does not write")
          .isEqualTo(TWO_PASS);
      assertThat(
              site.get("/route").header(HOPS, "192.0.2.9").header(HOPS, "203.0.113.7").statuses(1))
          .as("two lines")
          .containsExactly(429);

      assertThat(site.get("/seen").header(HOPS, "192.0.2.1, 203.0.113.7").send().body())
          .isEqualTo(seenWithoutWeir(host, forwarding));
      assertThat(log).doesNotContain("Weir got", "Weir cannot");
    }
  }

  @ParameterizedTest
  @MethodSource("forwardingSetUps")
  void theStandardHeaderIsReadFromTheRight(Host host, Forwarding forwarding) {
    try (Site site = new Site(host, forwarding, TRUSTED, "weir.http.forwarded-header=Forwarded")) {
      assertThat(five(site, "/route", "Forwarded", "for=192.0.2.#, for=203.0.113.7"))
          .isEqualTo(TWO_PASS);
      assertThat(five(site, "/route", "Forwarded", "for=198.51.100.#")).isEqualTo(ALL_PASS);
      assertThat(five(site, "/route", HOPS, "192.0.2.#")).isEqualTo(TWO_PASS);
    }
  }

  @ParameterizedTest
  @MethodSource("forwardingSetUps")
  void aCdnsHeaderTellsItsClientsApart(Host host, Forwarding forwarding) {
    String header = "CF-Connecting-IP";
    try (Site site = new Site(host, forwarding, TRUSTED, "weir.http.forwarded-header=" + header)) {
      assertThat(five(site, "/route", header, "198.51.100.#", HOPS, "203.0.113.7"))
          .isEqualTo(ALL_PASS);
      assertThat(five(site, "/route", header, "203.0.113.8", HOPS, "192.0.2.#"))
          .isEqualTo(TWO_PASS);
    }
  }

  @ParameterizedTest
  @MethodSource("forwardingSetUps")
  void withNoProxyTrustedOnlyTomcatsValveIsBelieved(
      Host host, Forwarding forwarding, CapturedOutput log) {
    boolean valve = host.isTomcat() && forwarding == Forwarding.KUBERNETES;
    try (Site site = new Site(host, forwarding)) {
      assertThat(five(site, "/route", HOPS, "192.0.2.#, 203.0.113.7")).isEqualTo(TWO_PASS);
      assertThat(five(site, "/method", HOPS, "198.51.100.#"))
          .isEqualTo(valve ? ALL_PASS : TWO_PASS);
      assertThat(log.getAll().contains("Weir got")).isEqualTo(!valve);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MVC_TOMCAT", "WEBFLUX_NETTY"})
  void aForgedHopGainsNothingOverHttp2(Host host) throws Exception {
    try (Site site = new Site(host, Forwarding.NATIVE, TRUSTED, "server.http2.enabled=true")) {
      HttpClient client = HttpClient.newHttpClient();
      URI route = URI.create("http://127.0.0.1:" + site.port() + "/route");
      List<Integer> statuses = new ArrayList<>();
      for (int number = 1; number <= 6; number++) {
        String hops = "192.0.2." + number + (number < 6 ? ", 192.168.0.7" : ", 192.168.0.8");
        HttpRequest request = HttpRequest.newBuilder(route).header(HOPS, hops).build();
        HttpResponse<Void> response = client.send(request, BodyHandlers.discarding());
        assertThat(response.version()).isEqualTo(HttpClient.Version.HTTP_2);
        statuses.add(response.statusCode());
      }
      assertThat(statuses).containsExactly(200, 200, 429, 429, 429, 200);
    }
  }

  @Test
  void tomcatsFilterIsBelievedLikeItsValve(CapturedOutput log) {
    try (Site site = new Site(Host.MVC_TOMCAT, Forwarding.NONE, FirstRemoteIpFilter.class)) {
      assertThat(five(site, "/route", HOPS, "192.0.2.#, 203.0.113.7")).isEqualTo(TWO_PASS);
      assertThat(five(site, "/route", HOPS, "198.51.100.#")).isEqualTo(ALL_PASS);
      assertThat(log).doesNotContain("Weir got");
    }
  }

  @Test
  void aTrustedProxyIsReadBehindTomcatsFilter() {
    try (Site site =
        new Site(Host.MVC_TOMCAT, Forwarding.NONE, FirstRemoteIpFilter.class, TRUSTED)) {
      assertThat(five(site, "/route", HOPS, "192.0.2.#, 192.168.0.7")).isEqualTo(TWO_PASS);
      assertThat(five(site, "/route", HOPS, "198.51.100.#")).isEqualTo(ALL_PASS);
    }
  }

  @Test
  void theValveMayReadTheSameOwnHeaderAsWeir() {
    String[] settings = {
      TRUSTED,
      "weir.http.forwarded-header=X-Real-IP",
      "server.tomcat.remoteip.remote-ip-header=x-real-ip"
    };
    try (Site site = new Site(Host.MVC_TOMCAT, Forwarding.NATIVE, settings)) {
      assertThat(five(site, "/route", "X-Real-IP", "198.51.100.#")).isEqualTo(ALL_PASS);
    }
  }

  @Test
  void aPeerThatOnlyTheHostTrustsIsTheClientWithAWarning(CapturedOutput log) {
    String others = "weir.http.trusted-proxies=203.0.113.0/24";
    try (Site site = new Site(Host.MVC_JETTY, Forwarding.NATIVE, others)) {
      assertThat(five(site, "/route", HOPS, "203.0.113.#, 192.0.2.#")).isEqualTo(TWO_PASS);
      assertThat(log).containsOnlyOnce(WARNING);
    }
  }

  @Test
  void theProxyProtocolNamesThePeer() throws IOException {
    try (Site site = new Site(Host.WEBFLUX_NETTY, Forwarding.NATIVE, ProxyProtocolOn.class)) {
      assertThat(statusLine(site, "203.0.113.7", "192.0.2.1")).contains(" 200 ");
      assertThat(statusLine(site, "203.0.113.7", "192.0.2.2")).contains(" 200 ");
      assertThat(statusLine(site, "203.0.113.7", "192.0.2.3")).contains(" 429 ");
      assertThat(statusLine(site, "203.0.113.8", "192.0.2.3")).contains(" 200 ");
    }
  }

  private static String seenWithoutWeir(Host host, Forwarding forwarding) {
    return switch (forwarding) {
      case NONE -> "127.0.0.1 [192.0.2.1, 203.0.113.7]";
      case FRAMEWORK -> "192.0.2.1 []";
      case NATIVE, KUBERNETES ->
          host.isTomcat() ? "203.0.113.7 [192.0.2.1]" : "192.0.2.1 [192.0.2.1, 203.0.113.7]";
    };
  }

  /** Sends five requests with these names and values of headers, in which # counts from 1 to 5. */
  private static List<Integer> five(Site site, String path, String... headers) {
    return IntStream.rangeClosed(1, 5)
        .mapToObj(
            number -> {
              Request request = site.get(path);
              for (int i = 0; i < headers.length; i += 2) {
                request = request.header(headers[i], headers[i + 1].replace("#", "" + number));
              }
              return request.send().status();
            })
        .toList();
  }

  private static String statusLine(Site site, String client, String forged) throws IOException {
    try (Socket socket = new Socket("127.0.0.1", site.port())) {
      socket.setSoTimeout(60_000);
      String request =
          "PROXY TCP4 %s 127.0.0.1 4711 80\r\nGET /route HTTP/1.1\r\nHost: site\r\n%s: %s\r\n"
              + "Connection: close\r\n\r\n";
      socket.getOutputStream().write(request.formatted(client, HOPS, forged).getBytes(US_ASCII));
      return new String(socket.getInputStream().readNBytes(13), US_ASCII);
    }
  }

  private static Stream<Arguments> setUps(Forwarding... ways) {
    return Host.all().flatMap(host -> Stream.of(ways).map(way -> Arguments.of(host, way)));
  }

  static class FirstRemoteIpFilter extends RemoteIpFilter implements Ordered {
    private static final long serialVersionUID = 1;

    @Override
    public int getOrder() {
      return HIGHEST_PRECEDENCE;
    }
  }

  /** The type of a customizer lies in another package in each version of Spring Boot. */
  static class ProxyProtocolOn implements BeanPostProcessor {
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
      if (Host.WEBFLUX_NETTY.factory().isInstance(bean)) {
        String typeName = bean.getClass().getPackageName() + ".NettyServerCustomizer";
        Class<?> type = ClassUtils.resolveClassName(typeName, null);
        Object customizer =
            Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (self, method, arguments) ->
                    method.getName().equals("hashCode")
                        ? 0
                        : ((HttpServer) arguments[0]).proxyProtocol(ProxyProtocolSupportType.ON));
        ReflectionTestUtils.invokeMethod(bean, "setServerCustomizers", List.of(customizer));
      }
      return bean;
    }
  }
}

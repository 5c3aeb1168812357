package dev.weir.samples.starter.servlet;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurationImportSelector;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.annotation.AnnotationAttributes;
import org.springframework.core.type.AnnotationMetadata;

/** An application in Tomcat on a loopback port, and a client for it. */
record Site(ConfigurableApplicationContext context, String port) implements AutoCloseable {
  private static final HttpClient CLIENT = HttpClient.newHttpClient();

  /** Imports Weir, Spring MVC, and what the property {@code features} matches, in either Boot. */
  static final class Features extends AutoConfigurationImportSelector {
    private static final String ALWAYS =
        "Weir|(Tomcat)?ServletWebServer(Factory)?|DispatcherServlet|WebMvc|HttpMessageConverters";

    @Override
    protected AnnotationAttributes getAttributes(AnnotationMetadata metadata) {
      AnnotationAttributes none = new AnnotationAttributes();
      none.put("exclude", new String[0]);
      none.put("excludeName", new String[0]);
      return none;
    }

    @Override
    protected List<String> getCandidateConfigurations(
        AnnotationMetadata metadata, AnnotationAttributes attributes) {
      String wanted = ALWAYS + "|" + getEnvironment().getProperty("features", "");
      return super.getCandidateConfigurations(metadata, attributes).stream()
          .filter(name -> name.matches(".*\\.(" + wanted + ")AutoConfiguration"))
          .toList();
    }
  }

  /** Takes the properties one to a line. */
  static Site start(Class<?> application, String properties) {
    ConfigurableApplicationContext context =
        new SpringApplicationBuilder(application)
            .web(WebApplicationType.SERVLET)
            .properties("server.address=127.0.0.1", "server.port=0", "server.shutdown=immediate")
            .properties("spring.main.banner-mode=off")
            .properties(properties.lines().toArray(String[]::new))
            .run();
    return new Site(context, context.getEnvironment().getProperty("local.server.port"));
  }

  Site managementPort() {
    return new Site(context, context.getEnvironment().getProperty("local.management.port"));
  }

  HttpResponse<String> get(String path, String... headers) {
    return send(request(path, headers), HttpResponse.BodyHandlers.ofString());
  }

  HttpResponse<String> submit(String method, String path, String form) {
    return send(
        request(path, "Content-Type", "application/x-www-form-urlencoded")
            .method(method, HttpRequest.BodyPublishers.ofString(form)),
        HttpResponse.BodyHandlers.ofString());
  }

  List<Integer> statuses(int times, String path, String... headers) {
    return IntStream.range(0, times).mapToObj(i -> get(path, headers).statusCode()).toList();
  }

  HttpRequest.Builder request(String path, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
    return headers.length == 0 ? request : request.headers(headers);
  }

  static <T> HttpResponse<T> send(HttpRequest.Builder request, HttpResponse.BodyHandler<T> body) {
    try {
      return CLIENT.send(request.build(), body);
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** As in "4 of 5". */
  static String allowance(HttpResponse<?> response) {
    return header(response, "X-RateLimit-Remaining")
        + " of "
        + header(response, "X-RateLimit-Limit");
  }

  /** All lines of a header, so that a repeated one shows. */
  static String header(HttpResponse<?> response, String name) {
    return String.join(" | ", response.headers().allValues(name));
  }

  @Override
  public void close() {
    context.close();
  }
}

package dev.weir.samples.harness;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** An unpacked web application that serves one file, at /page.txt, and has no code of its own. */
public final class WebApp {
  // The empty ordering spares the container a scan of the jar's classes, a second for each copy.
  private static final String WEB_XML =
      """
      <web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.1" metadata-complete="true">
        <absolute-ordering/>
        %s
      </web-app>
      """;
  private static final String FILTER =
      """
      <filter>
        <filter-name>weir</filter-name>
        <filter-class>dev.weir.servlet.RateLimitFilter</filter-class>
        %s
      </filter>
      <filter-mapping>
        <filter-name>weir</filter-name>
        <url-pattern>/*</url-pattern>
        <dispatcher>REQUEST</dispatcher>
        <dispatcher>FORWARD</dispatcher>
        <dispatcher>ERROR</dispatcher>
      </filter-mapping>
      <error-page>
        <error-code>404</error-code>
        <location>/page.txt</location>
      </error-page>
      """;
  private static final String INIT_PARAM =
      "<init-param><param-name>%s</param-name><param-value>%s</param-value></init-param>";

  private final Path root;

  WebApp(Path root) throws IOException {
    this.root = root;
    file("page.txt", "A page");
  }

  public WebApp file(String path, String text) throws IOException {
    Files.writeString(place(path), text);
    return this;
  }

  /** Copies a jar to WEB-INF/lib. */
  public WebApp library(Project jar) throws IOException {
    Files.copy(jar.path(), place("WEB-INF/lib/" + jar.path().getFileName()));
    return this;
  }

  /** Installs the filter: the bundled jar, and a web.xml with these init-params. */
  public WebApp filter(Map<String, String> initParams) throws IOException {
    String params =
        initParams.entrySet().stream()
            .map(param -> INIT_PARAM.formatted(param.getKey(), param.getValue()))
            .collect(joining());
    return filterDeclaredAs(FILTER.formatted(params));
  }

  /** Installs the filter: the bundled jar, and a web.xml around these elements. */
  public WebApp filterDeclaredAs(String elements) throws IOException {
    return library(Project.FILTER_JAR).file("WEB-INF/web.xml", WEB_XML.formatted(elements));
  }

  public WebApp filter() throws IOException {
    return filter(Map.of());
  }

  private Path place(String path) throws IOException {
    Path file = root.resolve(path);
    Files.createDirectories(file.getParent());
    return file;
  }
}

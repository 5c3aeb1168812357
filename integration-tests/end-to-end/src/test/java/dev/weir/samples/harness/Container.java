package dev.weir.samples.harness;

import dev.weir.testkit.Ports;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The servers that run the application of {@code integration-tests/scenario}, at /shop. */
public enum Container {
  TOMCAT_9,
  TOMCAT_11,
  JETTY_12,
  UNDERTOW,
  SPRING_BOOT_3,
  SPRING_BOOT_4;

  private static final String WEB_XML =
      """
      <web-app xmlns="%s" version="%s" metadata-complete="true">
        <absolute-ordering/>
        <listener>
          <listener-class>dev.weir.samples.scenario.%s.Shop</listener-class>
        </listener>
        <error-page><error-code>410</error-code><location>/once/page</location></error-page>
        <login-config><auth-method>BASIC</auth-method><realm-name>shop</realm-name></login-config>
        <security-role><role-name>customer</role-name></security-role>
      </web-app>
      """;
  private static final String CONTEXT_XML =
      "<Context><Realm className='org.apache.catalina.realm.MemoryRealm'/></Context>";
  private static final String USERS_XML =
      """
      <tomcat-users>
        <user username="alice" password="alice" roles="customer"/>
        <user username="bob" password="bob" roles="customer"/>
      </tomcat-users>
      """;

  /** Starts the application as it was built, with no Weir code in it. */
  public Server start(Jvm jvm, Path directory) throws IOException {
    return start(jvm, directory, List.of(Project.SHOP_JAR));
  }

  private Server start(Jvm jvm, Path directory, List<Project> jars) throws IOException {
    return switch (this) {
      case TOMCAT_9 -> tomcat(jvm, Project.TOMCAT_9_HOME, directory, jars);
      case TOMCAT_11 -> tomcat(jvm, Project.TOMCAT_HOME, directory, jars);
      case JETTY_12 -> {
        fill(new WebApp(directory), jars);
        yield embedded(jvm, Project.JETTY_SHOP_JAR, "jetty.JettyShop", List.of(), directory);
      }
      case UNDERTOW -> embedded(jvm, Project.UNDERTOW_SHOP_JAR, "undertow.UndertowShop", jars);
      case SPRING_BOOT_3 -> boot(jvm, Project.BOOT_3_SHOP_JAR, jars);
      case SPRING_BOOT_4 -> boot(jvm, Project.BOOT_4_SHOP_JAR, jars);
    };
  }

  /** Starts it with the bundled filter, mapped to every path and every kind of dispatch. */
  public Server startWithFilter(Jvm jvm, Path directory, Path rules) throws IOException {
    String filter = this == TOMCAT_9 ? "javax.RateLimitFilter" : "RateLimitFilter";
    jvm.option("-Dshop.filter=dev.weir.servlet." + filter).option("-Dshop.filter.config=" + rules);
    return start(jvm, directory, List.of(Project.SHOP_JAR, Project.FILTER_JAR));
  }

  /** Starts Jetty with the bundled filter's jar, and with more declarations in its web.xml. */
  public static Server startJetty(Path directory, String declarations) throws IOException {
    JETTY_12.fill(new WebApp(directory), List.of(Project.SHOP_JAR, Project.FILTER_JAR));
    Path webXml = directory.resolve("WEB-INF/web.xml");
    Files.writeString(
        webXml, Files.readString(webXml).replace("<error-page>", declarations + "<error-page>"));
    return embedded(new Jvm(), Project.JETTY_SHOP_JAR, "jetty.JettyShop", List.of(), directory);
  }

  private Server tomcat(Jvm jvm, Project home, Path base, List<Project> jars) throws IOException {
    Tomcat tomcat = new Tomcat(home, base);
    Files.writeString(base.resolve("conf/tomcat-users.xml"), USERS_XML);
    fill(tomcat.webApp("shop").file("META-INF/context.xml", CONTEXT_XML), jars);
    return tomcat.start(jvm);
  }

  private void fill(WebApp shop, List<Project> jars) throws IOException {
    for (Project jar : jars) {
      shop.library(jar);
    }
    shop.file(
        "WEB-INF/web.xml",
        this == TOMCAT_9
            ? WEB_XML.formatted("http://xmlns.jcp.org/xml/ns/javaee", "4.0", "javax")
            : WEB_XML.formatted("https://jakarta.ee/xml/ns/jakartaee", "6.0", "jakarta"));
  }

  private static Server embedded(
      Jvm jvm, Project launcher, String main, List<Project> jars, Path... arguments) {
    List<String> classPath = paths(jars);
    classPath.add(launcher.path().toString());
    classPath.add(launcher.path().resolveSibling("lib") + File.separator + "*");
    int port = Ports.free();
    List<String> words =
        new ArrayList<>(List.of("-cp", String.join(File.pathSeparator, classPath)));
    words.addAll(List.of("dev.weir.samples.scenario." + main, Integer.toString(port)));
    List.of(arguments).forEach(argument -> words.add(argument.toString()));
    return new Server(jvm.start(words), port, "The shop is open");
  }

  private static Server boot(Jvm jvm, Project fatJar, List<Project> jars) {
    if (jars.contains(Project.FILTER_JAR)) {
      jvm.option("-Dloader.path=" + Project.FILTER_JAR.path());
    }
    return SpringBoot.start(
        jvm, fatJar, "--server.servlet.context-path=/shop", "--spring.main.banner-mode=off");
  }

  private static List<String> paths(List<Project> jars) {
    return new ArrayList<>(jars.stream().map(jar -> jar.path().toString()).toList());
  }
}

package dev.weir.samples.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.testkit.Ports;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** An instance of Tomcat's own distribution, with its applications and logs in one directory. */
public final class Tomcat {
  private final Path home;
  private final Path base;

  public Tomcat(Path base) throws IOException {
    this(Project.TOMCAT_HOME, base);
  }

  Tomcat(Project distribution, Path base) throws IOException {
    this.home = distribution.path();
    this.base = base;
    for (String directory : List.of("conf", "logs", "temp", "webapps")) {
      Files.createDirectories(base.resolve(directory));
    }
    for (String file : List.of("catalina.properties", "logging.properties", "web.xml")) {
      Files.copy(home.resolve("conf").resolve(file), base.resolve("conf").resolve(file));
    }
    Files.copy(Project.TOMCAT_SERVER_XML.path(), base.resolve("conf/server.xml"));
  }

  /** Deploys a WAR at /name. */
  public void deploy(String name, Path war) throws IOException {
    Files.copy(war, base.resolve("webapps").resolve(name + ".war"));
  }

  /** Begins an application at /name. */
  public WebApp webApp(String name) throws IOException {
    return new WebApp(base.resolve("webapps").resolve(name));
  }

  /** Starts it as catalina.sh does, and waits until every application is deployed or has failed. */
  public Server start(Jvm jvm) {
    int port = Ports.free();
    List<String> words =
        List.of(
            "-Dhttp.port=" + port,
            "-Dcatalina.home=" + home,
            "-Dcatalina.base=" + base,
            "-Djava.io.tmpdir=" + base.resolve("temp"),
            "-Djava.util.logging.manager=org.apache.juli.ClassLoaderLogManager",
            "-Djava.util.logging.config.file=" + base.resolve("conf/logging.properties"),
            "-Duser.language=en",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.io=ALL-UNNAMED",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-opens=java.base/java.util.concurrent=ALL-UNNAMED",
            "--add-opens=java.rmi/sun.rmi.transport=ALL-UNNAMED",
            "-cp",
            home.resolve("bin/bootstrap.jar")
                + File.pathSeparator
                + home.resolve("bin/tomcat-juli.jar"),
            "org.apache.catalina.startup.Bootstrap");
    return new Server(jvm.start(words), port, "Server startup in");
  }

  /** What is in its log files so far. Tomcat writes them in the background. */
  public String log() {
    StringBuilder log = new StringBuilder();
    try (Stream<Path> files = Files.list(base.resolve("logs"))) {
      for (Path file : files.sorted().toList()) {
        log.append(new String(Files.readAllBytes(file), UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return log.toString();
  }
}

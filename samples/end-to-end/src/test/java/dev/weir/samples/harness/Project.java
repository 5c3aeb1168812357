package dev.weir.samples.harness;

import java.nio.file.Files;
import java.nio.file.Path;

/** The files of this project that the tests run, as the build leaves them. */
public enum Project {
  AGENT_JAR("agent/target/weir-agent.jar"),
  FILTER_JAR("servlet-filter/target/weir-servlet-filter-all.jar"),
  WAR("samples/war/target/weir-sample-war.war"),
  TOMCAT_HOME("samples/war/target/tomcat"),
  TOMCAT_SERVER_XML("samples/war/src/tomcat/server.xml"),
  BOOT_JAR("samples/spring-boot/target/weir-sample-spring-boot.jar"),
  BOOT_FILTER_JAR("samples/spring-boot-filter/target/weir-sample-spring-boot-filter.jar"),
  BOOT_FILTER_RULES("samples/spring-boot-filter/weir.yaml"),
  FRAMEWORKS_BOOT_3("samples/frameworks/boot3/target/weir-frameworks-boot3.jar"),
  FRAMEWORKS_BOOT_4("samples/frameworks/boot4/target/weir-frameworks-boot4.jar"),
  REDEPLOY_WAR("samples/redeploy/target/weir-redeploy.war"),
  DEMO("scripts/lib/Demo.java");

  private final String file;

  Project(String file) {
    this.file = file;
  }

  /** The directory of the root pom. */
  public static Path root() {
    return Path.of(System.getProperty("weir.root", "../..")).toAbsolutePath().normalize();
  }

  public Path path() {
    Path path = root().resolve(file);
    if (!Files.exists(path)) {
      throw new AssertionError(path + " is missing; run mvn verify -pl samples/end-to-end -am");
    }
    return path;
  }
}

package dev.weir.samples.harness;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.testkit.Jdks;
import java.nio.file.Path;
import java.util.Optional;

/** An AOT cache of JDK 25's, whose classes the JVM loads before an agent starts. */
public final class AotCache {
  private final Path file;

  public AotCache(Path directory) {
    this.file = directory.resolve("application.aot");
  }

  /** A JVM that writes the cache as it stops. */
  public Jvm training() {
    return jvm().option("-XX:AOTCacheOutput=" + file);
  }

  /** A JVM that does not start unless it can use the cache. */
  public Jvm running() {
    return jvm().option("-XX:AOTMode=on").option("-XX:AOTCache=" + file);
  }

  private static Jvm jvm() {
    Optional<Path> jdk = Jdks.atLeast(25);
    assumeTrue(jdk.isPresent(), "left out by -Djdk25.home=none");
    return new Jvm().on(jdk.get()).option("--add-modules=java.instrument");
  }
}

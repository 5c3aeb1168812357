package dev.weir.internal.store.connection;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;
import java.util.stream.Stream;
import org.redisson.Redisson;
import org.redisson.command.CommandAsyncExecutor;

/**
 * The Redisson that the application has brought. It is judged by its methods, since a repackaged
 * jar may have lost its number.
 */
public final class RedissonVersion {
  /** The first whose command executor can be copied, which is how Weir turns off resending. */
  static final String LEAST = "3.28.0";

  private RedissonVersion() {}

  /** Throws if it is too old. */
  public static void requireSupported() {
    if (!has(CommandAsyncExecutor.class, "copy")) {
      throw new IllegalStateException(
          "Weir needs Redisson %s or later, but the class path has %s".formatted(LEAST, name()));
    }
  }

  static boolean has(Class<?> type, String method) {
    return Stream.of(type.getMethods()).anyMatch(each -> each.getName().equals(method));
  }

  private static String name() {
    Properties maven = new Properties();
    String file = "/META-INF/maven/org.redisson/redisson/pom.properties";
    try (InputStream in = Redisson.class.getResourceAsStream(file)) {
      if (in != null) {
        maven.load(in);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return maven.getProperty("version", "an older one");
  }
}

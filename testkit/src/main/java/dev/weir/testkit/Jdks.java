package dev.weir.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The JDKs installed on this machine. */
public final class Jdks {
  private static final Path DEFAULT_PLACE = Path.of("/usr/lib/jvm");
  private static final Pattern VERSION = Pattern.compile("(?m)^JAVA_VERSION=\"(\\d+)");

  private Jdks() {}

  /**
   * The home of a JDK of this version or a later one: the running one if it will do, else the one
   * that the property {@code jdk25.home} names, else one in the usual place.
   */
  public static Optional<Path> atLeast(int version) {
    if (Runtime.version().feature() >= version) {
      return Optional.of(Path.of(System.getProperty("java.home")));
    }
    String named = System.getProperty("jdk25.home");
    if (named != null || !Files.isDirectory(DEFAULT_PLACE)) {
      return Optional.ofNullable(named).map(Path::of);
    }
    try (Stream<Path> homes = Files.list(DEFAULT_PLACE)) {
      return homes.sorted().filter(home -> isAtLeast(home, version)).findFirst();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isAtLeast(Path home, int version) {
    try {
      Matcher found = VERSION.matcher(Files.readString(home.resolve("release")));
      return found.find() && Integer.parseInt(found.group(1)) >= version;
    } catch (IOException notAJdk) {
      return false;
    }
  }
}

package dev.weir.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The JDKs installed on this machine. */
public final class Jdks {
  private static final Path DEFAULT_DIRECTORY = Path.of("/usr/lib/jvm");
  private static final Pattern VERSION = Pattern.compile("(?m)^JAVA_VERSION=\"(\\d+)");

  private Jdks() {}

  /**
   * The home of a JDK of this version or a later one: the running one if it will do, else the one
   * that the property {@code jdk25.home} names, else one under /usr/lib/jvm.
   *
   * @return nothing only if that property is {@code none}, which asks for such tests to be left out
   * @throws IllegalStateException if there is no such JDK
   */
  public static Optional<Path> atLeast(int version) {
    if (Runtime.version().feature() >= version) {
      return Optional.of(Path.of(System.getProperty("java.home")));
    }
    String named = System.getProperty("jdk25.home");
    if ("none".equals(named)) {
      return Optional.empty();
    }
    for (Path home : named == null ? installed() : List.of(Path.of(named))) {
      if (isAtLeast(home, version)) {
        return Optional.of(home);
      }
    }
    throw new IllegalStateException(
        "this test needs a JDK %d or newer, and %s has none. Name one with -Djdk25.home=DIRECTORY,"
                .formatted(version, named == null ? DEFAULT_DIRECTORY : named)
            + " or leave such tests out with -Djdk25.home=none");
  }

  private static List<Path> installed() {
    if (!Files.isDirectory(DEFAULT_DIRECTORY)) {
      return List.of();
    }
    try (Stream<Path> homes = Files.list(DEFAULT_DIRECTORY)) {
      return homes.sorted().toList();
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

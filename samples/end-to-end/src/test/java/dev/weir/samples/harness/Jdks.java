package dev.weir.samples.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The JDKs installed on this machine. */
public final class Jdks {
  private static final Path USUAL_PLACE = Path.of("/usr/lib/jvm");

  private Jdks() {}

  /** The home that a property such as {@code jdk25.home} names, else one in the usual place. */
  public static Optional<Path> find(int version) {
    String named = System.getProperty("jdk" + version + ".home");
    if (named != null || !Files.isDirectory(USUAL_PLACE)) {
      return Optional.ofNullable(named).map(Path::of);
    }
    try (Stream<Path> homes = Files.list(USUAL_PLACE)) {
      return homes.sorted().filter(home -> isVersion(home, version)).findFirst();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isVersion(Path home, int version) {
    try (Stream<String> lines = Files.lines(home.resolve("release"))) {
      return lines.anyMatch(line -> line.matches("JAVA_VERSION=\"" + version + "\\b.*"));
    } catch (IOException notAJdk) {
      return false;
    }
  }
}

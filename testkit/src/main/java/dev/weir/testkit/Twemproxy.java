package dev.weir.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A twemproxy on loopback, with private servers behind it. */
public final class Twemproxy implements AutoCloseable {
  /** The setting that keeps the keys of one subject on one server. */
  public static final String HASH_TAGS = "hash_tag: \"{}\"";

  /** Debian puts it where only root's PATH leads. */
  private static final Path DEBIAN = Path.of("/usr/sbin/nutcracker");

  private final int port = Ports.free();
  private final List<RedisServer> servers;
  private final Child process;

  private Twemproxy(int count, String... settings) throws IOException {
    servers = Stream.generate(() -> RedisServer.start()).limit(count).toList();
    List<String> lines = new ArrayList<>(List.of("listen: 127.0.0.1:" + port, "redis: true"));
    lines.addAll(List.of(settings));
    lines.add("servers:");
    servers.forEach(server -> lines.add(" - 127.0.0.1:" + server.port() + ":1"));
    Path file = Files.createTempFile("weir-", ".yml");
    file.toFile().deleteOnExit();
    Files.writeString(file, "pool:\n  " + String.join("\n  ", lines) + "\n");
    String program = Files.exists(DEBIAN) ? DEBIAN.toString() : "nutcracker";
    String stats = String.valueOf(Ports.free());
    process =
        Child.start(
            List.of(program, "-c", file.toString(), "-a", "127.0.0.1", "-s", stats), Map.of());
    process.await("twemproxy listens", this::listens);
  }

  /** Starts so many servers and a proxy with extra settings, and waits until it is ready. */
  public static Twemproxy start(int servers, String... settings) {
    try {
      return new Twemproxy(servers, settings);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Its address as Weir takes it. */
  public String url() {
    return "redis://127.0.0.1:" + port;
  }

  /** The servers behind it. */
  public List<RedisServer> servers() {
    return servers;
  }

  @Override
  public void close() {
    process.close();
    servers.forEach(RedisServer::close);
  }

  private boolean listens() {
    try {
      new RedisConnection(port).close();
      return true;
    } catch (UncheckedIOException notYet) {
      return false;
    }
  }
}

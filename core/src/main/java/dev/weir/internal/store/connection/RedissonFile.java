package dev.weir.internal.store.connection;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** A client made from Redisson's own YAML. The file can name any class, so it must be trusted. */
public record RedissonFile(String name, String text) implements RedisSource {
  /** Checks that Redisson can read it. */
  public static RedissonFile of(String name, String text) {
    RedissonVersion.requireSupported();
    RedissonFile file = new RedissonFile(name, text);
    Config config = file.config();
    if (!config.isSingleConfig() && !file.text.matches("(?s).*ServersConfig\\b.*")) {
      throw new IllegalArgumentException(name + " names no server; add singleServerConfig");
    }
    return file;
  }

  @Override
  public RedissonClient open(Duration timeout) {
    return Redisson.create(config());
  }

  @Override
  public void close(RedissonClient client) {
    OwnClients.closeAndWait(client);
  }

  @Override
  public String toString() {
    return name;
  }

  private Config config() {
    // A bundled jar has Redisson under another name, and has no use for the file's codec.
    String usualPackage = String.join(".", "org", "redisson");
    String adapted =
        text.replaceAll("(?m)^codec:.*(\\R[ \t]+.*)*", "")
            .replaceAll("(?<=!<|!!)" + usualPackage + "(?=[.])", Redisson.class.getPackageName());
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(Config.class.getClassLoader());
    try {
      return OwnClients.trim(Config.fromYAML(adapted));
    } catch (Exception e) {
      // Redisson 3 throws an IOException. Its message and its causes quote the file, passwords
      // included.
      String line =
          e instanceof MarkedYAMLException marked && marked.getProblemMark() != null
              ? ", near line " + (marked.getProblemMark().getLine() + 1)
              : "";
      throw new IllegalArgumentException("Redisson cannot read " + name + line + unknownKey(e));
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  private static String unknownKey(Exception failure) {
    Matcher key =
        Pattern.compile("Unable to find property '(\\w+)'")
            .matcher(String.valueOf(failure.getMessage()));
    return key.find() ? ": it has no key " + key.group(1) : "";
  }
}

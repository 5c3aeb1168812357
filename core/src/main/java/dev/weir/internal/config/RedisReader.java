package dev.weir.internal.config;

import dev.weir.internal.config.yaml.FileText;
import dev.weir.internal.config.yaml.Mistakes;
import dev.weir.internal.config.yaml.Section;
import dev.weir.internal.config.yaml.Value;
import dev.weir.internal.store.connection.Authority;
import dev.weir.internal.store.connection.RedisAddress;
import dev.weir.internal.store.connection.RedisSource;
import dev.weir.internal.store.connection.RedissonFile;
import dev.weir.internal.store.connection.Servers;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Reads the keys of the {@code store} section that say how to reach Redis. */
final class RedisReader {
  static final List<String> SENTINEL_KEYS = List.of("master", "user", "password");

  private RedisReader() {}

  static Optional<RedisSource> read(Section store, Mistakes mistakes) {
    Optional<List<RedisAddress>> seeds = store.read("redis", RedisReader::seeds);
    Optional<Authority> ca = store.parse("tls-ca", path -> Authority.read(Path.of(path)));
    Section watch = new Section(store.value("sentinel"), SENTINEL_KEYS, mistakes);
    watch.require(!store.has("sentinel") || watch.has("master"), "master", "sentinel needs master");
    Optional<Servers.Sentinel> sentinel =
        watch.parse(
            "master",
            master -> new Servers.Sentinel(master, text(watch, "user"), text(watch, "password")));
    store.require(
        !(store.has("redisson") && store.has("redis")),
        "redisson",
        "give either redis or redisson");
    for (String part : List.of("tls-ca", "sentinel")) {
      store.require(store.has("redis") || !store.has(part), part, part + " goes with redis");
    }
    store.require(
        ca.isEmpty() || seeds.stream().allMatch(all -> all.get(0).tls()),
        "tls-ca",
        "tls-ca needs an address that starts with rediss://");
    return seeds
        .<RedisSource>map(all -> new Servers(all, sentinel, ca))
        .or(() -> store.parse("redisson", RedisReader::redissonFile));
  }

  private static List<RedisAddress> seeds(Value list) {
    List<RedisAddress> seeds =
        list.asList(RedisAddress::parseAll).stream().flatMap(List::stream).toList();
    if (seeds.isEmpty()) {
      throw list.mistake("the list has no address");
    }
    if (seeds.stream().map(RedisAddress::tls).distinct().count() > 1) {
      throw list.mistake("all or none of the addresses must start with rediss://");
    }
    return seeds;
  }

  private static String text(Section section, String key) {
    return section.parse(key, text -> text).orElse("");
  }

  private static RedisSource redissonFile(String path) {
    FileText file = FileText.read(Path.of(path));
    return RedissonFile.of(file.name(), file.text());
  }
}

package dev.weir.internal.servlet;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.config.Configuration;
import dev.weir.internal.config.Resolvers;
import dev.weir.internal.config.RulesFile;
import dev.weir.internal.config.StoreSettings;
import dev.weir.internal.config.yaml.ConfigErrors;
import dev.weir.internal.config.yaml.ConfigNode;
import dev.weir.internal.config.yaml.ConfigSection;
import dev.weir.internal.config.yaml.FileText;
import dev.weir.internal.config.yaml.RulesException;
import dev.weir.internal.config.yaml.Variables;
import dev.weir.internal.config.yaml.YamlTree;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A filter as its application declares it, and the rules that this amounts to.
 *
 * @param webResources opens a path within the web application, or gives null
 */
public record FilterConfigReader(
    String filterName,
    String contextPath,
    Map<String, String> initParams,
    Function<String, @Nullable InputStream> webResources,
    ClassLoader classLoader) {

  private static final List<String> PARAMS = List.of("config", "rate", "key", "algorithm", "redis");
  private static final String DEFAULT_FILE = "/WEB-INF/weir.yaml";
  private static final String CLASS_PATH = "classpath:";

  /** The rules, and the store settings that take precedence over theirs. */
  public record Settings(Configuration configuration, StoreSettings overrides) {}

  /** Reads the rules, or throws all their mistakes. */
  public Settings read(Map<String, String> environment) {
    ConfigErrors mistakes = new ConfigErrors();
    ConfigSection params = new ConfigSection(params(new Variables(environment)), PARAMS, mistakes);
    params.require(
        !(params.has("config") && params.has("rate")),
        "rate",
        "give either config or rate; with a rules file, put the limit in the file");
    for (String part : List.of("key", "algorithm")) {
      params.require(
          params.has("rate") || !params.has(part), part, part + " goes with init-param rate");
    }
    mistakes.throwIfAny();
    Configuration inParams = Configuration.ofApplication(contextPath, asFile(params));
    if (params.has("rate")) {
      warnIfAFileIsPassedOver();
      return new Settings(inParams, inParams.store());
    }
    Supplier<FileText> text =
        params.has("config") ? () -> params.value("config").as(this::named) : this::usual;
    return new Settings(new RulesFile(text, environment, Resolvers.NONE).read(), inParams.store());
  }

  /** For a filter that was handed its Weir, where a param could only be ignored. */
  public void requireNoParams() {
    if (!initParams.isEmpty()) {
      throw new RulesException(
          where(),
          "was given a Weir, so init-params %s would do nothing; put them in that Weir's rules file"
              .formatted(new TreeSet<>(initParams.keySet())));
    }
  }

  private ConfigNode params(Variables variables) {
    Map<String, ConfigNode> params = new HashMap<>();
    initParams.forEach(
        (name, text) -> {
          String where = "init-param " + name + " of " + where();
          String expanded = new ConfigNode.Text(where, text.strip()).as(variables::expand);
          params.put(name, YamlTree.setting(where, expanded));
        });
    return ConfigNode.of(where(), params);
  }

  /** The rules file that says the same as the init-params. */
  private ConfigNode asFile(ConfigSection params) {
    Map<String, ConfigNode> file = new HashMap<>();
    file.put("store", ConfigNode.of(where(), Map.of("redis", params.value("redis"))));
    if (params.has("rate")) {
      Map<String, ConfigNode> limit =
          new HashMap<>(Map.of("http", new ConfigNode.Text(where(), "/**")));
      List.of("rate", "key", "algorithm").forEach(key -> limit.put(key, params.value(key)));
      file.put("limits", ConfigNode.of(where(), Map.of(filterName, ConfigNode.of(where(), limit))));
    }
    return ConfigNode.of(where(), file);
  }

  private void warnIfAFileIsPassedOver() {
    try (InputStream file = webResources.apply(DEFAULT_FILE)) {
      if (file != null) {
        LOG.warn("Weir {} has the init-param rate, so it does not read {}", where(), DEFAULT_FILE);
      }
    } catch (IOException notClosed) {
      // The file is not needed.
    }
  }

  private FileText named(String location) {
    Optional<FileText> file =
        location.startsWith(CLASS_PATH)
            ? onClassPath(location.substring(CLASS_PATH.length()))
            : inApplication(location).or(() -> onDisk(location)).or(() -> onClassPath(location));
    return file.orElseThrow(
        () ->
            new IllegalArgumentException(
                "found no " + location + " in the application, on disk or on the class path"));
  }

  private FileText usual() {
    return inApplication(DEFAULT_FILE)
        .or(() -> onClassPath("weir.yaml"))
        .orElseThrow(
            () ->
                new RulesException(
                    where(),
                    "found no rules; add /WEB-INF/weir.yaml, or the init-param config or rate"));
  }

  private Optional<FileText> inApplication(String path) {
    return path.contains("..") || path.contains("\\")
        ? Optional.empty()
        : read(path, webResources.apply(path.startsWith("/") ? path : "/" + path));
  }

  private Optional<FileText> onClassPath(String name) {
    return read(name, classLoader.getResourceAsStream(name.replaceFirst("^/", "")));
  }

  private static Optional<FileText> onDisk(String path) {
    return Optional.of(Path.of(path)).filter(Files::exists).map(FileText::read);
  }

  private static Optional<FileText> read(String name, @Nullable InputStream stream) {
    try (InputStream in = stream) {
      return in == null ? Optional.empty() : Optional.of(FileText.read(name, in));
    } catch (IOException e) {
      throw new RulesException(name, "cannot be read: " + e.getMessage());
    }
  }

  private String where() {
    return "filter " + filterName;
  }
}

package dev.weir.internal.spring.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.PropertySourceLoader;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

/** Property sources, as Spring Boot's own loaders make them. */
final class Sources {
  private Sources() {}

  /** Takes the sources in rising precedence. */
  static ConfigurableEnvironment environment(PropertySource<?>... sources) {
    ConfigurableEnvironment environment = new AbstractEnvironment() {};
    for (PropertySource<?> source : sources) {
      environment.getPropertySources().addFirst(source);
    }
    return environment;
  }

  static PropertySource<?> yaml(String text) {
    return load(new YamlPropertySourceLoader(), "application.yml", text);
  }

  static PropertySource<?> properties(String... lines) {
    return load(
        new PropertiesPropertySourceLoader(), "application.properties", String.join("\n", lines));
  }

  static PropertySource<?> variables(Map<String, Object> variables) {
    return new SystemEnvironmentPropertySource("systemEnvironment", variables);
  }

  private static PropertySource<?> load(PropertySourceLoader loader, String name, String text) {
    try {
      return loader
          .load(name + text.hashCode(), new ByteArrayResource(text.getBytes(UTF_8), name))
          .get(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

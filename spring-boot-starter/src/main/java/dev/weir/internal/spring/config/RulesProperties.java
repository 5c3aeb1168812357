package dev.weir.internal.spring.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.core.env.CompositePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Collects the properties and environment variables that say what a rules file would. */
final class RulesProperties {
  private static final Pattern PROPERTY =
      Pattern.compile("(?is)weir\\.(?!(?:enabled|config|verbose)$)(.+?)(?:\\[(\\d{1,9})])?");
  private static final Pattern VARIABLE =
      Pattern.compile(
          "(?i)WEIR_((?:STORE|HTTP|ADMIN|OVERLOAD|LIMITS)_.+?|OVERLOAD)(?:_(\\d{1,9})_?)?");

  /** What Kubernetes sets for a service with a name such as {@code weir-admin}. */
  private static final Pattern SERVICE_LINK = Pattern.compile(".*_(SERVICE_HOST|PORT)(_.*)?");

  private final List<Property> all = new ArrayList<>();
  private final List<String> unknownVariables = new ArrayList<>();

  RulesProperties(ConfigurableEnvironment environment) {
    List<EnumerablePropertySource<?>> sources = new ArrayList<>();
    environment.getPropertySources().forEach(source -> addFirst(source, sources));
    List<List<String>> paths =
        sources.stream().flatMap(RulesProperties::properties).map(Property::path).toList();
    for (EnumerablePropertySource<?> source : sources) {
      properties(source).forEach(all::add);
      if (source instanceof SystemEnvironmentPropertySource) {
        Stream.of(source.getPropertyNames()).sorted().forEach(name -> add(source, name, paths));
      }
    }
  }

  /** Those of a source that takes precedence come later. */
  List<Property> all() {
    return all;
  }

  /** The variables that look like settings but are none. They may be meant for placeholders. */
  List<String> unknownVariables() {
    return unknownVariables;
  }

  private static void addFirst(PropertySource<?> source, List<EnumerablePropertySource<?>> to) {
    if (source instanceof CompositePropertySource composite) {
      composite.getPropertySources().forEach(part -> addFirst(part, to));
    } else if (source instanceof EnumerablePropertySource<?> enumerable) {
      to.add(0, enumerable);
    }
  }

  private static Stream<Property> properties(EnumerablePropertySource<?> source) {
    List<Property> found = new ArrayList<>();
    for (String name : source.getPropertyNames()) {
      Matcher parts = PROPERTY.matcher(name);
      if (parts.matches()) {
        try {
          List<String> path = PropertyNames.ofProperty(parts.group(1));
          if (index(parts) != Property.WHOLE) {
            PropertyNames.checkIndexed(path);
          }
          found.add(new Property(source, name, path, index(parts)));
        } catch (IllegalArgumentException mistake) {
          throw new InvalidLimitsException(name + ": " + mistake.getMessage());
        }
      }
    }
    return found.stream();
  }

  private void add(PropertySource<?> source, String variable, List<List<String>> paths) {
    Matcher parts = VARIABLE.matcher(variable);
    if (!parts.matches()) {
      return;
    }
    try {
      Optional<List<String>> path = PropertyNames.ofVariable(parts.group(1), paths);
      if (path.isPresent()) {
        all.add(new Property(source, variable, path.get(), index(parts)));
      } else if (!SERVICE_LINK.matcher(variable).matches()) {
        unknownVariables.add(variable);
      }
    } catch (IllegalArgumentException mistake) {
      throw new InvalidLimitsException(variable + ": " + mistake.getMessage());
    }
  }

  private static int index(Matcher name) {
    return name.group(2) == null ? Property.WHOLE : Integer.parseInt(name.group(2));
  }
}

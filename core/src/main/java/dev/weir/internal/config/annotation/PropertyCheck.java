package dev.weir.internal.config.annotation;

import dev.weir.internal.config.annotation.DeclaredType.Getter;
import dev.weir.internal.rules.key.Argument;
import dev.weir.internal.rules.key.Property;
import dev.weir.internal.support.Spelling;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Follows the properties of an {@code arg:} through declared types, as {@link Property} does
 * through values. A mistake keeps a method from running, so it finds one only where no value could
 * have the property.
 */
final class PropertyCheck {
  private static final Pattern PREFIX = Pattern.compile("^(?:get|is)(\\p{Lu})");
  private static final Set<String> OF_OBJECT = Set.of("getClass", "hashCode", "toString");
  private static final int HIDDEN = Modifier.PRIVATE | Modifier.PROTECTED | Modifier.STATIC;

  private PropertyCheck() {}

  /** What is wrong with the argument's properties, if the parameters' types tell. */
  static Optional<String> mistake(
      Argument argument, List<String> names, Supplier<List<DeclaredType>> parameters) {
    if (argument.properties().isEmpty()) {
      return Optional.empty();
    }
    try {
      List<DeclaredType> types = parameters.get();
      return follow(argument, types.get(argument.positionIn(names, types.size())));
    } catch (RuntimeException | LinkageError unknown) {
      // A class is missing, or there is no such parameter, which is a mistake of another kind.
      return Optional.empty();
    }
  }

  private static Optional<String> follow(Argument argument, DeclaredType parameter) {
    DeclaredType next = parameter;
    for (Property property : argument.properties()) {
      DeclaredType owner = withoutOptional(next);
      if (!owner.isFinal() || owner.name().equals(Optional.class.getName())) {
        break;
      }
      List<DeclaredType> hierarchy = withSupertypes(owner);
      if (isMap(hierarchy)) {
        break;
      }
      List<Getter> all = hierarchy.stream().flatMap(type -> type.getters().stream()).toList();
      List<Getter> matching =
          all.stream().filter(getter -> property.getterNames().contains(getter.name())).toList();
      if (matching.isEmpty()) {
        String unknown = Spelling.unknown("property", property.name(), suggestions(all));
        return Optional.of(argument + " cannot be read from " + owner.name() + ": " + unknown);
      }
      // Of phone() and getPhone(), a call may read either.
      if (matching.stream().map(Getter::name).distinct().count() > 1) {
        break;
      }
      next = matching.get(0).type();
    }
    return Optional.empty();
  }

  /** A raw {@code Optional} stays, since it may hold anything. */
  private static DeclaredType withoutOptional(DeclaredType type) {
    return type.name().equals(Optional.class.getName()) && !type.arguments().isEmpty()
        ? withoutOptional(type.arguments().get(0))
        : type;
  }

  private static List<DeclaredType> withSupertypes(DeclaredType type) {
    List<DeclaredType> nearestFirst = new ArrayList<>(List.of(type));
    for (int i = 0; i < nearestFirst.size(); i++) {
      nearestFirst.addAll(nearestFirst.get(i).supertypes());
    }
    return nearestFirst;
  }

  private static boolean isMap(List<DeclaredType> hierarchy) {
    return hierarchy.stream().anyMatch(type -> type.name().equals(Map.class.getName()));
  }

  private static List<String> suggestions(List<Getter> getters) {
    return getters.stream()
        .filter(getter -> (getter.modifiers() & HIDDEN) == 0 && !OF_OBJECT.contains(getter.name()))
        .map(getter -> PREFIX.matcher(getter.name()))
        .map(name -> name.replaceFirst(prefix -> prefix.group(1).toLowerCase(Locale.ROOT)))
        .distinct()
        .sorted()
        .toList();
  }
}

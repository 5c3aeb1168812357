package dev.weir.internal.agent.types;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Finds what a class inherits from. It reads supertypes as resources: a class that is loaded in the
 * middle of a transformation would miss its own.
 */
public final class Hierarchy {
  /** A method, and the class that declares it. */
  public record Declaration(Outline type, Outline.Member method) {}

  private final Map<ClassLoader, Map<String, Optional<Outline>>> outlines =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** The supertypes that pass a test, as do all on the way to them, with the nearest first. */
  public List<Outline> ancestors(ClassFile type, Predicate<String> worthReading) {
    return ancestors(type.supertypes(), type.loader(), worthReading);
  }

  /**
   * The superclass whose method stands in for an interface's, though it does not implement that
   * interface: {@code Base}, in {@code class Sub extends Base implements Api}.
   */
  public Optional<Outline> lender(ClassFile type, Declaration promised) {
    Outline.Member method = promised.method();
    List<String> superclass = type.supertypes().subList(0, 1);
    if (!method.isVirtual()
        || ancestors(superclass, type.loader(), name -> true).stream()
            .anyMatch(ancestor -> ancestor.name().equals(promised.type().name()))) {
      return Optional.empty();
    }
    Outline own = type.outline();
    String descriptor =
        own.bridges().getOrDefault(method.name() + method.descriptor(), method.descriptor());
    Optional<Outline> next = Optional.of(own);
    while (next.isPresent() && !next.get().supertypes().isEmpty()) {
      for (Outline.Member found : next.get().methods()) {
        if (found.name().equals(method.name()) && found.descriptor().equals(descriptor)) {
          return next.filter(it -> !it.equals(own) && !Modifier.isAbstract(found.access()));
        }
      }
      next = outline(next.get().supertypes().get(0), type.loader());
    }
    return Optional.empty();
  }

  private List<Outline> ancestors(
      List<String> supertypes, ClassLoader loader, Predicate<String> worthReading) {
    List<Outline> ancestors = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    Deque<String> names = new ArrayDeque<>(supertypes);
    while (!names.isEmpty()) {
      String name = names.remove();
      if (worthReading.test(name) && seen.add(name)) {
        outline(name, loader)
            .ifPresent(
                ancestor -> {
                  ancestors.add(ancestor);
                  names.addAll(ancestor.supertypes());
                });
      }
    }
    return ancestors;
  }

  /** A method, and then those that it overrides or implements, with the nearest first. */
  public static List<Declaration> declarations(
      Outline type, Outline.Member method, List<Outline> ancestors) {
    List<Declaration> declarations = new ArrayList<>(List.of(new Declaration(type, method)));
    if (!method.isVirtual()) {
      return declarations;
    }
    // Generics and covariant results change a descriptor. The bridges on the way tell from what.
    Set<String> descriptors = new HashSet<>(Set.of(method.descriptor()));
    addBridged(type, method.name(), descriptors);
    ancestors.forEach(ancestor -> addBridged(ancestor, method.name(), descriptors));
    for (Outline ancestor : ancestors) {
      for (Outline.Member inherited : ancestor.methods()) {
        if (inherited.isVirtual()
            && inherited.name().equals(method.name())
            && descriptors.contains(inherited.descriptor())) {
          declarations.add(new Declaration(ancestor, inherited));
        }
      }
    }
    return declarations;
  }

  private static void addBridged(Outline type, String name, Set<String> descriptors) {
    type.bridges()
        .forEach(
            (bridge, called) -> {
              if (bridge.startsWith(name + "(") && descriptors.contains(called)) {
                descriptors.add(bridge.substring(name.length()));
              }
            });
  }

  private Optional<Outline> outline(String name, ClassLoader loader) {
    Map<String, Optional<Outline>> known =
        outlines.computeIfAbsent(loader, key -> new ConcurrentHashMap<>());
    Optional<Outline> outline = known.get(name);
    if (outline == null) {
      // No lock is held here, since the loader may take its own.
      outline = read(name, loader).map(ClassFile::outline);
      known.put(name, outline);
    }
    return outline;
  }

  /** The class file of an internal name, if the loader can show it. */
  public static Optional<ClassFile> read(String name, ClassLoader loader) {
    try (InputStream in = loader.getResourceAsStream(name + ".class")) {
      return in == null
          ? Optional.empty()
          : Optional.of(new ClassFile(name, loader, in.readAllBytes()));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}

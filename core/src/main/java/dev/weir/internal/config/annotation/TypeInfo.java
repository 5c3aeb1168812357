package dev.weir.internal.config.annotation;

import java.util.List;
import java.util.Map;

/**
 * What it takes to find the limits in a class or an interface. It holds only text, so it keeps no
 * class loader alive.
 *
 * @param name as in {@link Class#getName}
 * @param variables the names of its type variables
 * @param supertypes its superclass, which is {@code Object} for an interface, then its interfaces
 * @param methods all but constructors and bridges
 */
public record TypeInfo(
    String name,
    List<String> variables,
    List<Supertype> supertypes,
    List<AnnotationInfo> annotations,
    List<MethodInfo> methods) {

  /** Drops the methods of an annotation type: a limit on that is for the code it annotates. */
  public TypeInfo {
    for (Supertype supertype : supertypes) {
      if (supertype.name().equals("java.lang.annotation.Annotation")) {
        methods = List.of();
      }
    }
  }

  /**
   * A direct supertype, as in {@code Store<String>}. A raw type has no arguments.
   *
   * @param outerArguments those of its outer classes, as in {@code Store<String>.Shelf}, by the
   *     names of their variables
   */
  public record Supertype(
      String name, List<TypeRef> arguments, Map<String, TypeRef> outerArguments) {}
}

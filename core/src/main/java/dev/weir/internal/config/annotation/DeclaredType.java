package dev.weir.internal.config.annotation;

import java.util.List;

/**
 * The type that a parameter or a getter declares, from class files or by reflection. A wildcard,
 * and a variable that has been given no type, stand for their upper bounds. It reads a class only
 * when it is asked, and throws if that class is missing.
 */
public interface DeclaredType {
  /**
   * A method that takes nothing, returns something, and is no bridge.
   *
   * @param modifiers as in the class file
   */
  record Getter(String name, int modifiers, DeclaredType type) {}

  /** As in {@link Class#getTypeName}. A primitive type is given as its box, as a key sees it. */
  String name();

  /** Whether it is a final class or an array, so that a value has no getters but its. */
  boolean isFinal();

  /** Its type arguments, of which a raw type has none. */
  List<DeclaredType> arguments();

  /** Its superclass, and then its interfaces. */
  List<DeclaredType> supertypes();

  /** The getters that it declares itself. */
  List<Getter> getters();
}

package dev.weir.internal.agent.types;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Type;

/**
 * What the agent needs to know of a class. It holds only text, so it keeps no class loader alive.
 *
 * @param name as in {@link Class#getName}
 * @param supertypes internal names
 * @param annotations the attributes of each {@code @RateLimit} on the class
 * @param methods all but constructors and what the compiler made up
 * @param bridges for each bridge method, by name and descriptor, the descriptor that it calls
 */
public record Outline(
    String name,
    List<String> supertypes,
    List<Map<String, String>> annotations,
    List<Member> methods,
    Map<String, String> bridges) {

  /** Whether the class or one of its methods has a {@code @RateLimit}. */
  public boolean isAnnotated() {
    return !annotations.isEmpty()
        || methods.stream().anyMatch(method -> !method.annotations().isEmpty());
  }

  /** A method, with the attributes of each {@code @RateLimit} on it. */
  public record Member(
      int access, String name, String descriptor, List<Map<String, String>> annotations) {
    private static final Set<String> OF_OBJECT =
        Set.of("toString()Ljava/lang/String;", "hashCode()I", "equals(Ljava/lang/Object;)Z");

    /**
     * Whether a limit on a whole class, or on a wildcard, takes it in. Logging and collections call
     * Object's methods at any time, so those are left out.
     */
    public boolean isOperation() {
      return Modifier.isPublic(access) && !OF_OBJECT.contains(name + descriptor);
    }

    /** Whether it can override another, or be overridden. */
    public boolean isVirtual() {
      return !Modifier.isStatic(access) && !Modifier.isPrivate(access);
    }

    /** The parameter types, as in {@code java.lang.String} and {@code int[]}. */
    public List<String> parameters() {
      return Arrays.stream(Type.getArgumentTypes(descriptor)).map(Type::getClassName).toList();
    }
  }
}

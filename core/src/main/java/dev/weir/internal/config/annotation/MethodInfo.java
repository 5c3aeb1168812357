package dev.weir.internal.config.annotation;

import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Set;

/**
 * A method of a {@link TypeInfo}.
 *
 * @param modifiers as in the class file
 * @param descriptor as in {@code (Ljava/lang/String;)V}
 * @param parameterNames none if they were not compiled in
 */
public record MethodInfo(
    int modifiers,
    String name,
    String descriptor,
    List<TypeRef> parameters,
    List<String> parameterNames,
    List<AnnotationInfo> annotations) {
  private static final int SYNTHETIC = 0x1000;
  private static final Set<String> OF_OBJECT =
      Set.of("toString()Ljava/lang/String;", "hashCode()I", "equals(Ljava/lang/Object;)Z");
  private static final Set<String> AROUND_HANDLERS =
      Set.of(
          "org.springframework.web.bind.annotation.InitBinder",
          "org.springframework.web.bind.annotation.ModelAttribute",
          "org.springframework.web.bind.annotation.ExceptionHandler");

  /**
   * Whether a limit on a whole class, or on a wildcard, takes it in. Logging and collections call
   * Object's methods at any time, so those are left out.
   */
  public boolean isOperation() {
    return Modifier.isPublic(modifiers) && !isSynthetic() && !OF_OBJECT.contains(name + descriptor);
  }

  /**
   * Whether Spring calls it before or after each of a controller's handlers. Under a limit on the
   * class, all handlers would share this method's budget.
   */
  public boolean servesHandlers() {
    List<String> types = annotations.stream().map(AnnotationInfo::type).toList();
    return types.stream().anyMatch(AROUND_HANDLERS::contains)
        && types.stream().noneMatch(type -> type.endsWith("Mapping"));
  }

  /** Whether it can override another, or be overridden. */
  public boolean isVirtual() {
    return !Modifier.isStatic(modifiers) && !Modifier.isPrivate(modifiers) && !isSynthetic();
  }

  /** Whether it has no body for want of an implementation. */
  public boolean isAbstract() {
    return Modifier.isAbstract(modifiers);
  }

  /** Whether the compiler made it up, or hides it from Java. */
  public boolean isSynthetic() {
    return (modifiers & SYNTHETIC) != 0;
  }

  /** The parameter types, as in {@code java.lang.String} and {@code int[]}. */
  public List<String> parameterTypes() {
    return parameters.stream().map(TypeRef::erasure).toList();
  }
}

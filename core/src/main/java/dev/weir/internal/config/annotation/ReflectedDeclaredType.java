package dev.weir.internal.config.annotation;

import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A declared type, by reflection.
 *
 * @param bindings what the type variables stand for where it is written
 */
record ReflectedDeclaredType(Type type, Map<Type, DeclaredType> bindings) implements DeclaredType {
  static DeclaredType of(Type type, Map<Type, DeclaredType> bindings) {
    if (type instanceof WildcardType wildcard) {
      return of(wildcard.getUpperBounds()[0], bindings);
    }
    if (type instanceof TypeVariable<?> variable) {
      DeclaredType bound = bindings.get(variable);
      return bound == null ? of(ReflectedTypes.erasure(variable), Map.of()) : bound;
    }
    return new ReflectedDeclaredType(type, bindings);
  }

  @Override
  public String name() {
    return boxed().getTypeName();
  }

  @Override
  public boolean isFinal() {
    return Modifier.isFinal(boxed().getModifiers());
  }

  @Override
  public List<DeclaredType> arguments() {
    return type instanceof ParameterizedType generic
        ? Stream.of(generic.getActualTypeArguments()).map(each -> of(each, bindings)).toList()
        : List.of();
  }

  @Override
  public List<DeclaredType> supertypes() {
    Map<Type, DeclaredType> own = ownBindings();
    return ReflectedTypes.supertypes(boxed()).map(supertype -> of(supertype, own)).toList();
  }

  @Override
  public List<Getter> getters() {
    Map<Type, DeclaredType> own = ownBindings();
    return Stream.of(boxed().getDeclaredMethods())
        .filter(it -> it.getParameterCount() == 0 && it.getReturnType() != void.class)
        .filter(it -> !it.isBridge())
        .map(it -> new Getter(it.getName(), it.getModifiers(), of(it.getGenericReturnType(), own)))
        .toList();
  }

  private Class<?> boxed() {
    return MethodType.methodType(ReflectedTypes.erasure(type)).wrap().returnType();
  }

  private Map<Type, DeclaredType> ownBindings() {
    Map<Type, DeclaredType> own = new HashMap<>();
    List<DeclaredType> arguments = arguments();
    for (int i = 0; i < arguments.size(); i++) {
      own.put(boxed().getTypeParameters()[i], arguments.get(i));
    }
    return own;
  }
}

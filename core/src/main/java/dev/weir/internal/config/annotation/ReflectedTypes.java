package dev.weir.internal.config.annotation;

import dev.weir.internal.rules.Rules;
import java.lang.annotation.Annotation;
import java.lang.annotation.Repeatable;
import java.lang.invoke.MethodType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Describes loaded classes by reflection. It is for one thread. */
public final class ReflectedTypes implements TypeSource {
  /** Each class that a description has named, so that no class loader needs to be asked. */
  private final Map<String, Class<?>> named = new HashMap<>();

  private final Map<String, TypeInfo> described = new HashMap<>();

  private ReflectedTypes() {}

  /** The limits that a call to the method meets, on an instance of the target class. */
  public static LimitedMethod limits(Method method, Class<?> target, Rules rules) {
    if (!method.getDeclaringClass().isAssignableFrom(target)) {
      throw new IllegalArgumentException(target.getName() + " has no method " + method);
    }
    if (!LimitedClasses.mayInclude(target, rules)) {
      return new LimitedMethod("", method.getName(), List.of(), List.of());
    }
    ReflectedTypes types = new ReflectedTypes();
    TypeHierarchy hierarchy = new TypeHierarchy(types.describe(target), types);
    Declaration called = types.declaration(unbridged(method));
    Declaration own = hierarchy.implementation(called).orElse(called);
    List<Declaration> proxied = Proxy.isProxyClass(target) ? hierarchy.proxied(own) : List.of();
    if (!proxied.isEmpty()) {
      return hierarchy.limits(proxied, rules);
    }
    // What the implementing class inherits comes first, so that its subclasses agree on the names.
    List<Declaration> declarations =
        Stream.concat(
                new TypeHierarchy(own.type(), types).declarations(own).stream(),
                hierarchy.declarations(own).stream())
            .distinct()
            .toList();
    return hierarchy.limits(declarations, rules);
  }

  /** The parameters of the method that such a call reaches, which may be narrower than its own. */
  public static List<DeclaredType> parameters(Method method, Class<?> target) {
    ReflectedTypes types = new ReflectedTypes();
    Declaration called = types.declaration(unbridged(method));
    // A proxy's methods have no generic types.
    Declaration own =
        Proxy.isProxyClass(target)
            ? called
            : new TypeHierarchy(types.describe(target), types)
                .implementation(called)
                .orElse(called);
    return Stream.ofNullable(types.named.get(own.type().name()))
        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
        .filter(each -> types.describe(each).equals(own.method()))
        .flatMap(each -> Stream.of(each.getGenericParameterTypes()))
        .map(type -> ReflectedDeclaredType.of(type, Map.of()))
        .toList();
  }

  @Override
  public Optional<TypeInfo> find(String name) {
    return Optional.ofNullable(named.get(name)).map(this::describe);
  }

  /** A bridge stands for the inherited method that has its parameters. */
  private static Method unbridged(Method method) {
    List<Class<?>> queue = new ArrayList<>(List.of(method.getDeclaringClass()));
    for (int i = 0; method.isBridge() && i < queue.size(); i++) {
      for (Method other : queue.get(i).getDeclaredMethods()) {
        if (!other.isBridge()
            && other.getName().equals(method.getName())
            && List.of(other.getParameterTypes()).equals(List.of(method.getParameterTypes()))) {
          return other;
        }
      }
      supertypes(queue.get(i)).forEach(supertype -> queue.add(erasure(supertype)));
    }
    return method;
  }

  private Declaration declaration(Method method) {
    return new Declaration(describe(method.getDeclaringClass()), describe(method));
  }

  private TypeInfo describe(Class<?> type) {
    return described.computeIfAbsent(
        name(type),
        name ->
            new TypeInfo(
                name,
                Stream.of(type.getTypeParameters()).map(TypeVariable::getName).toList(),
                supertypes(type).map(this::supertype).toList(),
                annotations(type),
                Stream.of(type.getDeclaredMethods())
                    .filter(method -> !method.isBridge())
                    .map(this::describe)
                    .toList()));
  }

  private MethodInfo describe(Method method) {
    return new MethodInfo(
        method.getModifiers(),
        method.getName(),
        MethodType.methodType(method.getReturnType(), method.getParameterTypes())
            .toMethodDescriptorString(),
        references(method.getGenericParameterTypes()),
        Stream.of(method.getParameters())
            .filter(Parameter::isNamePresent)
            .map(Parameter::getName)
            .toList(),
        annotations(method));
  }

  static Stream<Type> supertypes(Class<?> type) {
    return Stream.concat(
        Stream.ofNullable(type.isInterface() ? Object.class : type.getGenericSuperclass()),
        Stream.of(type.getGenericInterfaces()));
  }

  private TypeInfo.Supertype supertype(Type type) {
    if (!(type instanceof ParameterizedType generic)) {
      return new TypeInfo.Supertype(name(erasure(type)), List.of(), Map.of());
    }
    Map<String, TypeRef> outerArguments = new HashMap<>();
    Type owner = generic.getOwnerType();
    while (owner instanceof ParameterizedType outer) {
      List<TypeRef> arguments = references(outer.getActualTypeArguments());
      for (int i = 0; i < arguments.size(); i++) {
        outerArguments.putIfAbsent(
            erasure(outer).getTypeParameters()[i].getName(), arguments.get(i));
      }
      owner = outer.getOwnerType();
    }
    return new TypeInfo.Supertype(
        name(erasure(type)), references(generic.getActualTypeArguments()), outerArguments);
  }

  private List<AnnotationInfo> annotations(AnnotatedElement element) {
    return declaredAnnotations(element)
        .map(annotation -> new AnnotationInfo(name(annotation.annotationType()), read(annotation)))
        .toList();
  }

  /** The element's annotations, with the repeated ones in place of their containers. */
  static Stream<Annotation> declaredAnnotations(AnnotatedElement element) {
    return Stream.of(element.getDeclaredAnnotations())
        .flatMap(annotation -> repeated(element, annotation));
  }

  /** The annotations that one holds, if it is their container, or else that one. */
  private static Stream<Annotation> repeated(AnnotatedElement element, Annotation annotation) {
    for (Method attribute : annotation.annotationType().getDeclaredMethods()) {
      Class<?> held = attribute.getReturnType().getComponentType();
      Repeatable repeatable = held == null ? null : held.getAnnotation(Repeatable.class);
      if (held != null && repeatable != null && repeatable.value().isInstance(annotation)) {
        return Stream.of(element.getDeclaredAnnotationsByType(held.asSubclass(Annotation.class)));
      }
    }
    return Stream.of(annotation);
  }

  private static Map<String, String> read(Annotation annotation) {
    Map<String, String> attributes = new HashMap<>();
    if (annotation.annotationType().getName().equals(AnnotationInfo.RATE_LIMIT)) {
      for (Method attribute : annotation.annotationType().getDeclaredMethods()) {
        try {
          Object value = attribute.invoke(annotation);
          if (!value.equals(attribute.getDefaultValue())) {
            attributes.put(attribute.getName(), value.toString());
          }
        } catch (ReflectiveOperationException e) {
          throw new IllegalArgumentException("cannot read " + annotation, e);
        }
      }
    }
    return attributes;
  }

  private String name(Class<?> type) {
    named.put(type.getName(), type);
    return type.getName();
  }

  private static List<TypeRef> references(Type[] types) {
    return Stream.of(types)
        .map(type -> new TypeRef(erasure(type).getTypeName(), variable(type).orElse(null)))
        .toList();
  }

  private static Optional<String> variable(Type type) {
    if (type instanceof TypeVariable<?> variable) {
      return variable.getGenericDeclaration() instanceof Class
          ? Optional.of(variable.getName())
          : variable(variable.getBounds()[0]);
    }
    return type instanceof GenericArrayType array
        ? variable(array.getGenericComponentType())
        : Optional.empty();
  }

  static Class<?> erasure(Type type) {
    if (type instanceof ParameterizedType generic) {
      return erasure(generic.getRawType());
    } else if (type instanceof GenericArrayType array) {
      return erasure(array.getGenericComponentType()).arrayType();
    } else if (type instanceof TypeVariable<?> variable) {
      return erasure(variable.getBounds()[0]);
    } else if (type instanceof WildcardType wildcard) {
      return erasure(wildcard.getUpperBounds()[0]);
    }
    return (Class<?>) type;
  }
}

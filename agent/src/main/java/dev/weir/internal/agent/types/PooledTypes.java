package dev.weir.internal.agent.types;

import dev.weir.internal.config.annotation.AnnotationInfo;
import dev.weir.internal.config.annotation.Declaration;
import dev.weir.internal.config.annotation.DeclaredType;
import dev.weir.internal.config.annotation.MethodInfo;
import dev.weir.internal.config.annotation.TypeHierarchy;
import dev.weir.internal.config.annotation.TypeInfo;
import dev.weir.internal.config.annotation.TypeRef;
import dev.weir.internal.config.annotation.TypeSource;
import java.lang.annotation.Repeatable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.bytebuddy.description.annotation.AnnotationDescription;
import net.bytebuddy.description.annotation.AnnotationValue;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.method.ParameterDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.description.type.TypeDescription.Generic;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/** Describes classes from their files, through Byte Buddy's {@link TypePool}. */
public final class PooledTypes {
  /**
   * The defaults that have changed. An application may have the annotation of an earlier release.
   */
  private static final Map<String, String> DEFAULTS =
      Map.of("algorithm", "ROLLING_WINDOW", "key", "");

  private final LoaderCache<Optional<TypeInfo>> described = new LoaderCache<>();

  /** The class and all that it inherits from. */
  public TypeHierarchy hierarchy(ClassFile type) {
    String name = type.name().replace('/', '.');
    TypePool pool = pool(type);
    Map<String, Optional<TypeInfo>> known = described.of(type.loader());
    TypeSource source =
        other -> {
          Optional<TypeInfo> info = known.get(other);
          if (info == null) {
            TypePool.Resolution file = pool.describe(other);
            info = file.isResolved() ? Optional.of(describe(file.resolve())) : Optional.empty();
            known.put(other, info);
          }
          return info;
        };
    return new TypeHierarchy(describe(pool.describe(name).resolve()), source);
  }

  /** The parameters of a method in the class's hierarchy. */
  public List<DeclaredType> parameters(ClassFile type, Declaration declared) {
    MethodInfo method = declared.method();
    return pool(type).describe(declared.type().name()).resolve().getDeclaredMethods().stream()
        .filter(it -> it.getName().equals(method.name()))
        .filter(it -> it.getDescriptor().equals(method.descriptor()))
        .flatMap(it -> it.getParameters().asTypeList().stream())
        .map(PooledDeclaredType::of)
        .toList();
  }

  private static TypePool pool(ClassFile type) {
    return TypePools.of(
        new ClassFileLocator.Compound(
            ClassFileLocator.Simple.of(type.name().replace('/', '.'), type.bytes()),
            ClassFileLocator.ForClassLoader.of(type.loader()),
            // An application need not bring the annotation's own class.
            ClassFileLocator.ForClassLoader.of(PooledTypes.class.getClassLoader())));
  }

  private static TypeInfo describe(TypeDescription type) {
    List<TypeInfo.Supertype> supertypes = new ArrayList<>();
    Generic superclass = type.getSuperClass();
    if (superclass != null) {
      supertypes.add(supertype(superclass));
    } else if (type.isInterface()) {
      supertypes.add(new TypeInfo.Supertype(Object.class.getName(), List.of(), Map.of()));
    }
    for (Generic implemented : type.getInterfaces()) {
      supertypes.add(supertype(implemented));
    }
    List<MethodInfo> methods = new ArrayList<>();
    for (MethodDescription method : type.getDeclaredMethods()) {
      if (method.isMethod() && !method.isBridge()) {
        methods.add(
            new MethodInfo(
                method.getModifiers(),
                method.getName(),
                method.getDescriptor(),
                references(method.getParameters().asTypeList()),
                names(method.getParameters()),
                annotations(method.getDeclaredAnnotations())));
      }
    }
    return new TypeInfo(
        type.getName(),
        type.getTypeVariables().stream().map(Generic::getSymbol).toList(),
        supertypes,
        annotations(type.getDeclaredAnnotations()),
        methods);
  }

  private static TypeInfo.Supertype supertype(Generic type) {
    String name = type.asErasure().getName();
    if (!type.getSort().isParameterized()) {
      return new TypeInfo.Supertype(name, List.of(), Map.of());
    }
    Map<String, TypeRef> outerArguments = new HashMap<>();
    Generic outer = type.getOwnerType();
    while (outer != null && outer.getSort().isParameterized()) {
      List<TypeRef> arguments = references(outer.getTypeArguments());
      List<Generic> variables = outer.asErasure().getTypeVariables();
      for (int i = 0; i < Math.min(arguments.size(), variables.size()); i++) {
        outerArguments.putIfAbsent(variables.get(i).getSymbol(), arguments.get(i));
      }
      outer = outer.getOwnerType();
    }
    return new TypeInfo.Supertype(name, references(type.getTypeArguments()), outerArguments);
  }

  private static List<String> names(List<? extends ParameterDescription> parameters) {
    List<String> names = new ArrayList<>();
    for (ParameterDescription parameter : parameters) {
      if (parameter.isNamed()) {
        names.add(parameter.getName());
      }
    }
    return names;
  }

  private static List<TypeRef> references(List<Generic> types) {
    List<TypeRef> references = new ArrayList<>();
    for (Generic type : types) {
      references.add(new TypeRef(type.asErasure().getActualName(), variable(type)));
    }
    return references;
  }

  private static @Nullable String variable(Generic type) {
    if (type.getSort().isTypeVariable()) {
      return type.getTypeVariableSource() instanceof TypeDescription
          ? type.getSymbol()
          : variable(type.getUpperBounds().get(0));
    }
    return type.getSort().isGenericArray() ? variable(type.getComponentType()) : null;
  }

  private static List<AnnotationInfo> annotations(List<AnnotationDescription> written) {
    List<AnnotationInfo> annotations = new ArrayList<>(0);
    for (AnnotationDescription annotation : written) {
      for (AnnotationDescription each : repeated(annotation)) {
        annotations.add(new AnnotationInfo(each.getAnnotationType().getName(), read(each)));
      }
    }
    return annotations;
  }

  /** The annotations that one holds, if it is their container, or else that one. */
  private static List<AnnotationDescription> repeated(AnnotationDescription annotation) {
    for (MethodDescription.InDefinedShape attribute :
        annotation.getAnnotationType().getDeclaredMethods()) {
      if (attribute.getName().equals("value")
          && attribute.getReturnType().isArray()
          && annotation.getValue(attribute).getState().isResolved()
          && annotation.getValue(attribute).resolve() instanceof AnnotationDescription[] held
          && held.length > 0
          && held[0]
              .getAnnotationType()
              .getDeclaredAnnotations()
              .isAnnotationPresent(Repeatable.class)) {
        return List.of(held);
      }
    }
    return List.of(annotation);
  }

  @SuppressWarnings("ReferenceEquality") // a value that was left out is the default itself
  private static Map<String, String> read(AnnotationDescription annotation) {
    Map<String, String> attributes = new HashMap<>();
    TypeDescription type = annotation.getAnnotationType();
    if (type.getName().equals(AnnotationInfo.RATE_LIMIT)) {
      for (MethodDescription.InDefinedShape attribute : type.getDeclaredMethods()) {
        AnnotationValue<?, ?> given = annotation.getValue(attribute);
        String value = given.resolve().toString();
        AnnotationValue<?, ?> unset = attribute.getDefaultValue();
        if (unset == null
            || (given != unset
                && !value.equals(
                    DEFAULTS.getOrDefault(attribute.getName(), unset.resolve().toString())))) {
          attributes.put(attribute.getName(), value);
        }
      }
    }
    return attributes;
  }
}

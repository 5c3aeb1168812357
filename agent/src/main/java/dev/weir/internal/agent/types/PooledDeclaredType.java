package dev.weir.internal.agent.types;

import dev.weir.internal.config.annotation.DeclaredType;
import java.util.List;
import java.util.stream.Stream;
import net.bytebuddy.description.type.TypeDescription.Generic;

/** A declared type, from class files. Byte Buddy fills in the type variables of its members. */
record PooledDeclaredType(Generic type) implements DeclaredType {
  static DeclaredType of(Generic type) {
    if (type.getSort().isWildcard()) {
      return of(type.getUpperBounds().get(0));
    }
    return new PooledDeclaredType(
        type.getSort().isParameterized() ? type : type.asErasure().asBoxed().asGenericType());
  }

  @Override
  public String name() {
    return type.asErasure().getActualName();
  }

  @Override
  public boolean isFinal() {
    return type.isArray() || type.asErasure().isFinal();
  }

  @Override
  public List<DeclaredType> arguments() {
    return type.getSort().isParameterized()
        ? type.getTypeArguments().stream().map(PooledDeclaredType::of).toList()
        : List.of();
  }

  @Override
  public List<DeclaredType> supertypes() {
    return Stream.concat(Stream.ofNullable(type.getSuperClass()), type.getInterfaces().stream())
        .map(PooledDeclaredType::of)
        .toList();
  }

  @Override
  public List<Getter> getters() {
    return type.getDeclaredMethods().stream()
        .filter(it -> it.isMethod() && !it.isBridge() && it.getParameters().isEmpty())
        .filter(it -> !it.getDescriptor().equals("()V"))
        .map(it -> new Getter(it.getName(), it.getModifiers(), of(it.getReturnType())))
        .toList();
  }
}

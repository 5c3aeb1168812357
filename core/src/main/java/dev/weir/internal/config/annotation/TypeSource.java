package dev.weir.internal.config.annotation;

import java.util.Optional;

/** Describes the types that a class refers to: from class files, or by reflection. */
public interface TypeSource {
  /** The type whose {@link Class#getName} this is, or nothing if it cannot be found. */
  Optional<TypeInfo> find(String name);
}

package dev.weir.internal.support;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Something that is made on first use, so that a Weir which never needs it does not load its
 * classes.
 */
public final class Lazy<T> implements Supplier<T> {
  private final Supplier<T> factory;
  private volatile @Nullable T value;

  /** Takes what is to make it. */
  public Lazy(Supplier<T> factory) {
    this.factory = factory;
  }

  @Override
  public T get() {
    T made = value;
    return made == null ? make() : made;
  }

  /** It, if it has been made. */
  public Optional<T> ifMade() {
    return Optional.ofNullable(value);
  }

  private synchronized T make() {
    if (value == null) {
      value = factory.get();
    }
    return value;
  }
}

package dev.weir.internal.agent.http;

import dev.weir.adapter.Call;
import dev.weir.adapter.Guard;
import dev.weir.adapter.Refusal;
import dev.weir.annotation.RateLimitExceededException;
import dev.weir.internal.agent.types.ClassFile;
import dev.weir.internal.support.Causes;
import java.lang.reflect.Constructor;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes and recognises the exception, of which each application may have its own copy. */
public final class Refusals {
  static final String NAME = RateLimitExceededException.class.getName();
  private static final String NOTE = "dev.weir.refusal";

  /** Kept with the limited class, so that an undeployed application is not held here. */
  private static final ClassValue<Optional<Constructor<?>>> CONSTRUCTORS =
      new ClassValue<>() {
        @Override
        protected Optional<Constructor<?>> computeValue(Class<?> limited) {
          try {
            return Optional.of(
                Class.forName(NAME, true, limited.getClassLoader())
                    .getConstructor(String.class, Duration.class));
          } catch (ReflectiveOperationException | LinkageError absent) {
            return Optional.empty();
          }
        }
      };

  private static final ClassValue<Boolean> KNOWN =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          ClassLoader loader = type.getClassLoader();
          if (loader == null) {
            return false;
          }
          ClassFile.Constant exception = new ClassFile.Constant(NAME.replace('.', '/'));
          return get(type.getSuperclass())
              || ClassFile.read(type.getName().replace('.', '/'), loader)
                  .filter(file -> file.mentions(exception))
                  .isPresent();
        }
      };

  private Refusals() {}

  /**
   * The exception for a refused call, of the class that the application would catch.
   *
   * @param self the call's receiver, or the class of a static method
   */
  public static RuntimeException exception(Object self, Refusal refusal, @Nullable Call request) {
    RuntimeException exception = make(self, refusal.limit(), refusal.retryAfter().orElse(null));
    if (request != null) {
      // The request keeps what the exception cannot say, such as the status.
      request.setAttribute(NOTE, Map.entry(exception, refusal));
    }
    return exception;
  }

  private static RuntimeException make(Object self, String name, @Nullable Duration retryAfter) {
    Optional<Constructor<?>> own = CONSTRUCTORS.get(classOf(self));
    try {
      return own.isPresent()
          ? (RuntimeException) own.get().newInstance(name, retryAfter)
          : new RateLimitExceededException(name, retryAfter);
    } catch (ReflectiveOperationException e) {
      return new RateLimitExceededException(name, retryAfter);
    }
  }

  /** The refusal that something is, or is caused by. */
  static @Nullable Throwable within(@Nullable Object thrown) {
    return Causes.of(thrown instanceof Throwable throwable ? throwable : null).stream()
        .filter(cause -> cause.getClass().getName().equals(NAME))
        .findFirst()
        .orElse(null);
  }

  /** Whether a handler's code refers to the exception, and so was written with it in mind. */
  static boolean areKnownTo(Object handler) {
    return KNOWN.get(classOf(handler));
  }

  /** What was noted for the exception or, for one from another thread, what it says itself. */
  static Refusal read(Throwable exception, Call request, Guard guard) {
    if (request.attribute(NOTE) instanceof Map.Entry<?, ?> note
        && note.getKey().equals(exception)
        && note.getValue() instanceof Refusal refusal) {
      return refusal;
    }
    try {
      Class<?> type = exception.getClass();
      Duration retryAfter = (Duration) type.getMethod("retryAfter").invoke(exception);
      return guard.refusal(
          request,
          (String) type.getMethod("limitName").invoke(exception),
          (Boolean) type.getMethod("retryable").invoke(exception) ? retryAfter : null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the application has a foreign " + NAME, e);
    }
  }

  /** The advice of a static method is given the class in place of a receiver. */
  private static Class<?> classOf(Object self) {
    return self instanceof Class<?> type ? type : self.getClass();
  }
}

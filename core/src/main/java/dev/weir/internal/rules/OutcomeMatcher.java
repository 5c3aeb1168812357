package dev.weir.internal.rules;

import dev.weir.internal.support.Causes;
import dev.weir.internal.support.Glob;
import dev.weir.internal.support.Quoting;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A kind of outcome that a limit counts. */
public sealed interface OutcomeMatcher {
  /** Whether the outcome is of this kind. */
  boolean includes(Outcome outcome);

  /**
   * Reads {@code 401}, {@code 4xx}, {@code redirect:/login?error}, {@code success} or {@code
   * exception[:Class]}.
   */
  static OutcomeMatcher parse(String written) {
    String[] parts = written.strip().split(" *: *", 2);
    String kind = parts[0].toLowerCase(Locale.ROOT);
    if (parts.length == 1 && kind.matches("[1-5](\\d\\d|xx)")) {
      int least = Integer.parseInt(kind.replace('x', '0'));
      return new Statuses(least, kind.endsWith("x") ? least + 99 : least);
    }
    if (kind.equals("success") && parts.length == 1) {
      return new Success();
    }
    if (kind.equals("redirect") && parts.length == 2 && parts[1].matches("[/*].*")) {
      return new Redirect(new Glob("*" + parts[1]));
    }
    if (kind.equals("exception") && (parts.length == 1 || parts[1].matches("[\\p{L}\\d_$.]+"))) {
      return new Thrown(parts.length == 1 ? "Throwable" : parts[1].replace('$', '.'));
    }
    throw new IllegalArgumentException(
        Quoting.quote(written)
            + " is not an outcome; write 401, 4xx, redirect:/login?error, success, exception or"
            + " exception:ClassName");
  }

  /** Whether it tells anything about a method, which has no status. */
  default boolean needsNoResponse() {
    return this instanceof Thrown || this instanceof Success;
  }

  /** Whether too little is known of the outcome to say that it is not of this kind. */
  default boolean cannotRuleOut(Outcome outcome) {
    return outcome.abandoned() && (needsNoResponse() || outcome.status() == 0);
  }

  /** An end without an exception, and without a status of 400 or more. */
  record Success() implements OutcomeMatcher {
    @Override
    public boolean includes(Outcome outcome) {
      return !outcome.abandoned() && outcome.thrown() == null && outcome.status() < 400;
    }
  }

  /** A range of statuses. */
  record Statuses(int least, int most) implements OutcomeMatcher {
    @Override
    public boolean includes(Outcome outcome) {
      return outcome.status() >= least && outcome.status() <= most;
    }
  }

  /** A redirect whose path and query end in the pattern, so that any host and context will do. */
  record Redirect(Glob target) implements OutcomeMatcher {
    @Override
    public boolean includes(Outcome outcome) {
      String location = outcome.location();
      if (outcome.status() / 100 != 3 || location == null) {
        return false;
      }
      // A container adds the session to the path for a client without cookies.
      String plain = "/" + location.replaceFirst("^([^?;]*);[^?]*", "$1");
      return target.matches(plain);
    }
  }

  /** An exception of the class or a subclass, or caused by one. Its package may be left out. */
  record Thrown(String className) implements OutcomeMatcher {

    @Override
    public boolean includes(Outcome outcome) {
      return Causes.of(outcome.thrown()).stream().anyMatch(cause -> names(cause.getClass()));
    }

    private boolean names(@Nullable Class<?> type) {
      return type != null
          && (("." + type.getName().replace('$', '.')).endsWith("." + className)
              || names(type.getSuperclass()));
    }
  }
}

package dev.weir.internal.redis;

/** Why a command got no answer. Every request meets one in an outage, so it has no stack trace. */
public final class Unanswered extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Unanswered(String reason) {
    super(reason, null, false, false);
  }

  /** Names the root of a failure in Redisson, without the keys and arguments that it appends. */
  static Unanswered because(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String message = root.getMessage() == null ? root.toString() : root.getMessage();
    return new Unanswered(
        message.split("(?i)[.,]? *(channel|command|params|node source):| Try to ", 2)[0]);
  }
}

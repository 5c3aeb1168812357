package dev.weir.internal.store.redis;

/** Why a command got no answer. Every request meets one in an outage, so it has no stack trace. */
public final class RedisUnavailableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The kinds of reason. */
  public enum Kind {
    /** Redis cannot be reached, is silent, or turned the command down. */
    OUTAGE,
    /** Redis is answering, but more is asked of it than it can answer in time. */
    OVERLOAD,
    /** So many commands are waiting for Redis that no more are taken. */
    QUEUE_FULL,
    /** The keys are on their way from one node of a cluster to another. */
    MIGRATION
  }

  private final Kind kind;
  private final boolean sent;

  RedisUnavailableException(Kind kind, boolean sent, String reason) {
    super(reason, null, false, false);
    this.kind = kind;
    this.sent = sent;
  }

  /** What kind of reason it is. */
  public Kind kind() {
    return kind;
  }

  /** Whether a key holds something that Weir did not write. */
  public boolean isAboutForeignValue() {
    return String.valueOf(getMessage()).matches("(?s).*(FOREIGN|WRONGTYPE).*");
  }

  /** Whether Redis may have run the command, or may still. */
  public boolean mayHaveRun() {
    return sent;
  }
}

package dev.weir;

/**
 * Redis did not answer an operation that has no meaning without it. Decisions never throw it. It is
 * safe for any number of threads.
 */
public final class StoreUnavailableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean mayHaveHappened;

  /** Makes one that says what failed and why. */
  public StoreUnavailableException(String message, boolean mayHaveHappened) {
    super(message + (mayHaveHappened ? "; it may have happened" : "; it has not happened"));
    this.mayHaveHappened = mayHaveHappened;
  }

  /** False if the operation certainly had no effect, and will have none. */
  public boolean mayHaveHappened() {
    return mayHaveHappened;
  }
}

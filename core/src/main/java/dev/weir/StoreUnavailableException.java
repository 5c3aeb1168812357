package dev.weir;

/** Redis did not answer an operation that has no meaning without it. Decisions never throw it. */
public final class StoreUnavailableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Makes one that says what failed and why. */
  public StoreUnavailableException(String message) {
    super(message);
  }
}

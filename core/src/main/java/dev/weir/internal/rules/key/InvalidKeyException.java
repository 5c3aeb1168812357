package dev.weir.internal.rules.key;

/** A caller's key cannot be determined, and to guess would let the caller escape the count. */
public final class InvalidKeyException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;
  private String limit = "";

  /** Makes one whose message is for the client, and holds none of the request's text. */
  public InvalidKeyException(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  /** Notes the limit that was reading the caller, and gives this. */
  public InvalidKeyException in(String limitName) {
    limit = limitName;
    return this;
  }

  /** The name of that limit. */
  public String limit() {
    return limit;
  }

  /** The HTTP status to answer with. */
  public int status() {
    return status;
  }
}

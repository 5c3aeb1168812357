package dev.weir.internal.engine.top;

/**
 * How much of its limit a key had used at one of its requests.
 *
 * @param at that request's time, in epoch milliseconds
 * @param until when the key was to have nothing in use
 */
public record Share(long used, long limit, long at, long until) {
  /** That of a key whose usage is not known. */
  public static final Share UNKNOWN = new Share(0, 0, 0, 0);

  /** Whichever of the two was seen later. */
  public Share orLater(Share other) {
    return other.at > at || (other.at == at && other.used > used) ? other : this;
  }
}

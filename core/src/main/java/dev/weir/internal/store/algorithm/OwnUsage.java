package dev.weir.internal.store.algorithm;

/**
 * How much of a key's usage in Redis came from this server. An outage divides what the key has left
 * in that proportion. Only a state that follows Redis has one.
 */
public final class OwnUsage {
  /** What Redis last had in use. */
  private double total;

  private double own;

  /** What may be from before this server started, and so says nothing of where traffic goes. */
  private double earlier;

  /** When the usage that Redis told of has run out. */
  private long expires;

  private long chargedAt;
  private boolean watched;

  /** Whether the last answer was to a charge, which other servers' may have followed at once. */
  private boolean justCharged;

  private boolean chargedLocally;
  private double lastWeight = 1;

  /** What rounding has kept the weighted charges from adding to the count. */
  private double remainder;

  /**
   * Takes in an answer from Redis. All usage fades in proportion, whatever the algorithm.
   *
   * @param known what the local count had in use before the answer
   * @param charged what this server was charged, or less than zero what it was refunded
   * @param used what Redis has in use after that
   * @param leased whether a fall is taken for the return of other servers' blocks, and so is not
   *     ours
   * @param inherited whether some of that may be from before this server started
   */
  public synchronized void follow(
      long known,
      long charged,
      long used,
      boolean leased,
      boolean inherited,
      long now,
      long until) {
    double kept = total == 0 ? 0 : known / total;
    double confirmed = used == 0 ? 0 : Math.min(1, (double) used / Math.max(1, known + charged));
    own = Math.min((double) used, Math.max(0, own * kept + charged) * (leased ? 1 : confirmed));
    earlier = kept == 0 && inherited ? Math.max(0, used - own) : earlier * kept * confirmed;
    chargedAt = charged > 0 ? now : chargedAt;
    justCharged = charged > 0;
    total = used;
    expires = until;
  }

  /**
   * Whether Redis may lack charges of this server's, since it has not confirmed a write after them.
   */
  public synchronized boolean isAhead() {
    return chargedLocally;
  }

  /** Notes that Redis has confirmed a write, and so knows all that it is going to. */
  public synchronized void confirm() {
    chargedLocally = false;
  }

  /** The same for slots, which do not fade: each server frees its own. */
  public synchronized void followSlots(long taken, long used, long until) {
    own = Math.min((double) used, Math.max(0, own + taken));
    justCharged = true;
    total = used;
    expires = until;
  }

  /**
   * For how many requests in the whole fleet one request here stands: 1 for a key that has used
   * only this server, and 4 for one that was spread over four.
   *
   * <p>The servers cannot correct each other in an outage, so this holds only for the usage that
   * Redis told of. After that each server takes an equal part, and the parts add up to the limit.
   */
  public synchronized double weight(int servers, long cost, long now) {
    // Of the earlier usage, one round of requests is what the others took before our turn came.
    double mine = own + Math.max(0, earlier - (double) servers * cost) / servers;
    if (now >= expires || mine < 0.5) {
      return servers;
    }
    // Since our last charge the others have had half a round, unless the key never goes to them.
    double unseen = justCharged ? (servers - 1) * (double) cost / 2 : 0;
    boolean onlyHere = total - own < 0.5;
    return Math.max(1, (total + (onlyHere ? unseen * Math.min(1, cost / mine) : unseen)) / mine);
  }

  /** When Redis last charged the key for this server. */
  public synchronized long chargedAt() {
    return chargedAt;
  }

  /**
   * Says, once, that this server has had so many permits of the key, and is to keep an eye on it.
   */
  public synchronized boolean startWatch(int permits) {
    boolean starting = !watched && own > permits - 0.5;
    watched |= starting;
    return starting;
  }

  /** Says whether nothing of this server's is in use any more, which ends the watch. */
  public synchronized boolean endWatchIfOver(long now) {
    watched = now < expires && own >= 0.5;
    return !watched;
  }

  /** A cost times its weight, rounded so that a run of them comes out right. */
  public synchronized long weigh(long cost, double weight, boolean refund) {
    double exact = cost * weight;
    double rounded = refund ? Math.ceil(exact - remainder) : Math.floor(exact + remainder);
    return Math.max(cost, Math.min(Bounds.MAX_USED, (long) rounded));
  }

  /** Notes a charge that was made without Redis, or a refund if both amounts are negative. */
  public synchronized void counted(long cost, double weight, long weighted) {
    remainder = Math.max(0, Math.min(1, remainder + cost * weight - weighted));
    lastWeight = weight;
    chargedLocally = true;
  }

  /** The most that this server can have admitted without Redis, of what its count has in use. */
  public synchronized long unweigh(long used) {
    return (long) Math.ceil(used / lastWeight);
  }
}

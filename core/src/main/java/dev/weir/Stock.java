package dev.weir;

import dev.weir.internal.counting.StockStore;
import dev.weir.internal.counting.StockStore.Answer;
import dev.weir.internal.counting.StockStore.Item;
import dev.weir.internal.store.Keys;
import dev.weir.internal.store.algorithm.Bounds;
import dev.weir.internal.support.Quoting;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;

/**
 * A finite quantity for each key, such as the units of a sale or a customer's prepaid credits. It
 * never falls below zero, and holds up to 10^12. It is safe for any number of threads.
 *
 * <p>It never falls back to local state: if Redis gives no answer, each method throws {@link
 * StoreUnavailableException}. All but {@code add} are then safe to repeat. Each method but {@code
 * initialize} throws {@link NoSuchElementException} for a key that has not been initialised. Each
 * throws {@link IllegalArgumentException} for units that are out of range, and {@link
 * IllegalStateException} if Redis holds something else under the key.
 */
public final class Stock {
  private static final long ID_MEMORY_MILLIS = Duration.ofHours(24).toMillis();
  private static final int MAX_BASKET = 100;

  private final StockStore stocks;
  private final String name;
  private final String id;

  Stock(StockStore stocks, String name, String id) {
    this.stocks = stocks;
    this.name = name;
    this.id = id;
  }

  /** Starts a key with some units, or none, and says whether it did: it never overwrites. */
  public boolean initialize(String key, long units) {
    return initialize(key, units, 0);
  }

  /** Like {@link #initialize(String, long)}, for a key that is to vanish after a time. */
  public boolean initialize(String key, long units, Duration timeToLive) {
    return initialize(key, units, Bounds.millis("timeToLive", timeToLive));
  }

  /**
   * Adds units, and gives how many there are now.
   *
   * @throws ArithmeticException if the key would hold more than 10^12
   */
  public long add(String key, long units) {
    return checked(stocks.add(id, item(key, units)), List.of(key)).number();
  }

  /** The units that are left. */
  public long remaining(String key) {
    return checked(stocks.remaining(id, stored(key)), List.of(key)).number();
  }

  /**
   * Takes units if there are that many. For 24 hours, to repeat a take under its id gives true and
   * takes nothing more, or gives false if it has been given back.
   *
   * @throws IllegalArgumentException if the id has taken another amount of this key
   */
  public boolean tryTake(String key, long units, String takeId) {
    return tryTake(Map.of(key, units), takeId);
  }

  /** Like {@link #tryTake(String, long, String)}, for up to 100 keys together or not at all. */
  public boolean tryTake(Map<String, Long> basket, String takeId) {
    if (basket.isEmpty() || basket.size() > MAX_BASKET) {
      throw new IllegalArgumentException(
          "a basket has from 1 to 100 keys, but this has " + basket.size());
    }
    List<String> keys = List.copyOf(basket.keySet());
    List<Item> items =
        keys.stream().map(key -> item(key, Objects.requireNonNull(basket.get(key), key))).toList();
    return isYes(checked(stocks.take(id, items, checkId(takeId), ID_MEMORY_MILLIS), keys));
  }

  /** Returns what an id took of one key, within 24 hours. It gives false if there is nothing to. */
  public boolean giveBack(String key, String takeId) {
    return isYes(
        checked(stocks.giveBack(id, stored(key), checkId(takeId), ID_MEMORY_MILLIS), List.of(key)));
  }

  private boolean initialize(String key, long units, long ttl) {
    if (units < 0 || units > Bounds.MAX_COUNT) {
      throw new IllegalArgumentException(
          "units must be from 0 to 1,000,000,000,000, but is " + units);
    }
    return isYes(stocks.initialize(id, new Item(stored(key), units), ttl));
  }

  private Answer checked(Answer answer, List<String> keys) {
    return switch (answer.status()) {
      case YES, NO -> answer;
      case UNKNOWN ->
          throw new NoSuchElementException(about(answer, keys) + " has not been initialised");
      case OTHER_AMOUNT ->
          throw new IllegalArgumentException(
              "this id has taken another amount of " + about(answer, keys));
      case TOO_MANY ->
          throw new ArithmeticException(about(answer, keys) + " would hold more than 10^12");
    };
  }

  private String about(Answer answer, List<String> keys) {
    return "key "
        + Quoting.quote(keys.get((int) answer.number()))
        + " of stock "
        + Quoting.quote(name);
  }

  private static boolean isYes(Answer answer) {
    return answer.status() == StockStore.Status.YES;
  }

  private static Item item(String key, long units) {
    return new Item(stored(key), Bounds.count("units", units));
  }

  private static String stored(String key) {
    return Keys.of(Objects.requireNonNull(key, "key"));
  }

  private static String checkId(String takeId) {
    if (takeId.isBlank()) {
      throw new IllegalArgumentException("a take's id must not be blank");
    }
    return takeId;
  }
}

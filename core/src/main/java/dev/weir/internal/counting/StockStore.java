package dev.weir.internal.counting;

import java.util.List;

/** Where stocks are kept. A stock is known by its id, and keys are as the stores know them. */
public interface StockStore {
  /** How an operation ended. The names are known to stock.lua. */
  enum Status {
    YES,
    NO,
    /** The item at the index has not been initialised. */
    UNKNOWN,
    /** The item at the index was taken under the same id, in another amount. */
    OTHER_AMOUNT,
    TOO_MANY
  }

  /** A status, with the units that are left or the index of the item that it is about. */
  record Answer(Status status, long number) {}

  /** So many units of one key. */
  record Item(String key, long units) {}

  /** Starts a key unless it exists, to last for so many milliseconds or, given zero, for ever. */
  Answer initialize(String stock, Item item, long ttl);

  /** Gives the units that are left. */
  Answer remaining(String stock, String key);

  /** Adds units, and gives those that are left. */
  Answer add(String stock, Item item);

  /** Takes all the items or none, and remembers the id for so many milliseconds. */
  Answer take(String stock, List<Item> items, String id, long memory);

  /** Undoes a take of one key, once. */
  Answer giveBack(String stock, String key, String id, long memory);
}

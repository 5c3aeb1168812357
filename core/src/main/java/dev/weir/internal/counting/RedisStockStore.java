package dev.weir.internal.counting;

import dev.weir.internal.engine.RedisOperations;
import dev.weir.internal.store.redis.Operation;
import java.util.ArrayList;
import java.util.List;

/** Stocks in Redis, through stock.lua. */
public record RedisStockStore(RedisOperations redis) implements StockStore {
  @Override
  public Answer initialize(String stock, Item item, long ttl) {
    return call("initialize", List.of(units(stock, item.key())), List.of(item.units(), ttl));
  }

  @Override
  public Answer remaining(String stock, String key) {
    return call("remaining", List.of(units(stock, key)), List.of());
  }

  @Override
  public Answer add(String stock, Item item) {
    return call("add", List.of(units(stock, item.key())), List.of(item.units()));
  }

  @Override
  public Answer take(String stock, List<Item> items, String id, long memory) {
    List<String> keys = new ArrayList<>();
    List<Long> numbers = new ArrayList<>(List.of(memory));
    for (Item item : items) {
      keys.addAll(unitsAndTake(stock, item.key(), id));
      numbers.add(item.units());
    }
    return call("take", keys, numbers);
  }

  @Override
  public Answer giveBack(String stock, String key, String id, long memory) {
    return call("giveBack", unitsAndTake(stock, key, id), List.of(memory));
  }

  private String units(String stock, String key) {
    return redis.keys().member(stock, key);
  }

  private List<String> unitsAndTake(String stock, String key, String id) {
    String units = units(stock, key);
    return List.of(units, units + ":take:" + redis.keys().subject(id));
  }

  private Answer call(String function, List<String> keys, List<Long> numbers) {
    List<String> results =
        redis.call(
            new Operation("stock", function, keys, numbers.stream().map(String::valueOf).toList()));
    return new Answer(
        Status.valueOf(results.get(0)), results.size() > 1 ? Long.parseLong(results.get(1)) : 0);
  }
}

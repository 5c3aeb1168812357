package dev.weir.samples.flashsale;

import dev.weir.Counter;
import dev.weir.Decision;
import dev.weir.Limit;
import dev.weir.RateLimiter;
import dev.weir.Sequence;
import dev.weir.Stock;
import dev.weir.Weir;
import java.time.Duration;
import java.util.Map;

/** Sells 100 kayaks, at most two to a buyer. All of its state is in Weir's store. */
final class Sale {
  private static final String ITEM = "kayak";
  private static final long UNITS = 100;
  private static final long UNITS_PER_BUYER = 2;

  sealed interface Outcome {}

  record Sold(long orderId) implements Outcome {}

  record Refused(String reason) implements Outcome {}

  record TooFast(Duration retryAfter) implements Outcome {}

  private final RateLimiter attempts;
  private final Stock stock;
  private final Sequence orderIds;
  private final Counter views;

  Sale(Weir weir) {
    attempts = weir.limiter("attempts", Limit.rollingWindow(10, Duration.ofMinutes(1)));
    stock = weir.stock("sale");
    orderIds = weir.sequence("orders");
    views = weir.counter("views").buffered(Duration.ofSeconds(1));

    // This never overwrites, so an instance that starts late does not refill the shelf.
    stock.initialize(ITEM, UNITS);
  }

  /** Counts a view, and describes the sale. */
  String view() {
    views.add(ITEM, 1);
    return stock.remaining(ITEM) + " left, " + views.get(ITEM) + " views";
  }

  /** Buys one unit. To repeat a purchase, on any instance, takes no second unit. */
  Outcome buy(String buyer, String purchase) {
    Decision attempt = attempts.tryAcquire(buyer);
    if (!attempt.allowed()) {
      return new TooFast(attempt.retryAfter());
    }

    // A buyer's allowance is stock too, so one step takes both it and the unit, or neither.
    String allowance = "allowance/" + buyer;
    stock.initialize(allowance, UNITS_PER_BUYER);
    if (!stock.tryTake(Map.of(ITEM, 1L, allowance, 1L), buyer + "/" + purchase)) {
      return new Refused(stock.remaining(ITEM) == 0 ? "sold out" : "you have had your share");
    }

    // A repeat draws a new id. A shop would save the order under the take's id, and keep the first.
    return new Sold(orderIds.next());
  }
}

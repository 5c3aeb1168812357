package dev.weir;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Bench.Store;
import dev.weir.internal.engine.Decider;
import dev.weir.internal.store.redis.HandSetRedis;
import dev.weir.internal.support.Resources;
import dev.weir.testkit.CommandCounts;
import dev.weir.testkit.RedisConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** What calls in flight cost Redis, and how they count beside those of an older release. */
class ConcurrencyInRedisTest {
  private static final int MAX = 20;
  private static final String KEY = "weir:v1:{9_n6hKBxND29r91K816YAQ}:export:concurrency:15000";

  /**
   * A server of release 0.1.0, with its own Lua. It releases the slot of a stamp unless that is 0,
   * takes one if it is told to and fewer than so many are taken, and gives that slot's stamp or 0.
   */
  private static final String RELEASED_SERVER =
      lua("hand-set-clock")
          + """
          local modules = { clock = tonumber(redis.call('GET', 'now')) }
          modules.exact = (function() %s end)()
          local function use(name) return modules[name] end
          local window = (function() %s end)()
          local quota, stamp, max = { period = 15000 }, tonumber(ARGV[1]), tonumber(ARGV[2])
          local function load()
            local tally = window.load(KEYS[1], quota)
            tally.key = KEYS[1]
            return tally
          end
          if stamp > 0 then window.refund(load(), quota, 1, stamp) end
          local tally = load()
          if tally.used >= max then return 0 end
          window.charge(tally, quota, 1)
          window.save(tally, quota)
          return modules.clock + window.timeUntilIdle(tally, quota)
          """
              .formatted(lua("exact"), lua("released-sliding-window"));

  private final Bench bench = new Bench(Store.REDIS);
  private final RedisConnection redis = HandSetRedis.connection();
  private final Decider engine = Bench.decider(bench.engine(), bench::now);

  @Test
  void aReleaseCostsAFewCommandsHoweverManyCallsCameAfterIt() {
    RateLimiter limiter = Bench.limiter(engine, "export", Limit.concurrency(1_000));
    List<Decision> calls = new ArrayList<>();
    for (int i = 0; i < 1_000; i++) {
      calls.add(limiter.tryAcquire("alice"));
      bench.advance(ofMillis(14));
    }

    assertThat(redis.call("ZCARD", KEY).number()).isBetween(1L, 16L);
    assertThat(CommandCounts.during(redis, calls.get(0)::release).get("zadd")).isBetween(1L, 16L);
    assertThat(limiter.peek("alice").remaining()).isOne();
  }

  @Test
  void oldAndNewServersTogetherAdmitExactlyTheMax() {
    RateLimiter limiter = Bench.limiter(engine, "export", Limit.concurrency(MAX));
    List<Decision> onNew = new ArrayList<>();
    List<Long> onOld = new ArrayList<>();
    Random random = new Random(1);
    int refusals = 0;
    for (int step = 0; step < 600; step++) {
      bench.advance(ofMillis(random.nextInt(300)));
      engine.renewSlots();
      onOld.replaceAll(
          stamp -> stamp - bench.now() <= 10_000 ? old(stamp, Integer.MAX_VALUE) : stamp);
      int free = MAX - onNew.size() - onOld.size();
      assertThat(limiter.peek("alice").remaining()).isEqualTo(free);
      int choice = random.nextInt(10);
      if (choice < 6) {
        boolean allowed = choice < 3 ? takeOnNew(limiter, onNew) : takeOnOld(onOld);
        assertThat(allowed).isEqualTo(free > 0);
        refusals += allowed ? 0 : 1;
      } else if (choice < 8 && !onNew.isEmpty()) {
        onNew.remove(random.nextInt(onNew.size())).release();
      } else if (!onOld.isEmpty()) {
        old(onOld.remove(random.nextInt(onOld.size())), 0);
      }
    }
    assertThat(refusals).isPositive();
  }

  private static boolean takeOnNew(RateLimiter limiter, List<Decision> calls) {
    Decision call = limiter.tryAcquire("alice");
    return call.allowed() && calls.add(call);
  }

  private boolean takeOnOld(List<Long> stamps) {
    long stamp = old(0, MAX);
    return stamp > 0 && stamps.add(stamp);
  }

  private long old(long releasedStamp, int max) {
    return redis.call("EVAL", RELEASED_SERVER, 1, KEY, releasedStamp, max).number();
  }

  private static String lua(String name) {
    return Resources.text(HandSetRedis.class, name + ".lua");
  }
}
